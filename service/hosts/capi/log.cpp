#include "service/hosts/capi/log.h"

#include <atomic>
#include <mutex>
#include <string>
#include <utility>

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include "service/hosts/capi/guard.h"

namespace feynjit::capi {
namespace {

thread_local bool is_in_sink = false;
thread_local bool is_callers_thread = false;
thread_local std::string warnings;

/// Our own threads never ask for their warnings, so those go to the next caller that does.
struct {
  std::mutex mutex;
  std::string lines;
  std::atomic<bool> has_any = false;
} unclaimed;

void append_once(std::string& lines, const std::string& text) {
  // Most callers never ask for them.
  constexpr std::size_t most_bytes = 1 << 16;
  if (lines.size() < most_bytes && lines.find(text + '\n') == std::string::npos) lines += text + '\n';
}

void keep_warning(const std::string& text) {
  if (is_callers_thread) return append_once(warnings, text);
  const std::lock_guard lock(unclaimed.mutex);
  append_once(unclaimed.lines, text);
  unclaimed.has_any = true;
}

class CallersSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  void redirect(fj_log_sink function, std::int32_t level, void* context) {
    const std::lock_guard lock(mutex_);
    function_ = function;
    level_ = level;
    context_ = context;
  }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    std::int32_t level = message.level == spdlog::level::info ? FJ_LOG_INFO : FJ_LOG_DEBUG;
    if (message.level >= spdlog::level::warn) level = FJ_LOG_WARNING;
    const std::string text(message.payload.begin(), message.payload.end());
    if (level == FJ_LOG_WARNING) keep_warning(text);
    if (function_ == nullptr || level < level_) return;
    is_in_sink = true;
    try {
      function_(level, text.c_str(), context_);
    } catch (...) {  // NOLINT(bugprone-empty-catch): only the message is lost
    }
    is_in_sink = false;
  }
  void flush_() override {}

  fj_log_sink function_ = nullptr;
  std::int32_t level_ = FJ_LOG_WARNING;
  void* context_ = nullptr;
};

/// This copy of spdlog is private to the library, so a host's own is not touched.
CallersSink& sink() {
  static CallersSink& instance = []() -> CallersSink& {
    const auto made = std::make_shared<CallersSink>();
    const auto logger = std::make_shared<spdlog::logger>("", made);
    logger->set_level(spdlog::level::debug);
    logger->set_error_handler([](const std::string&) {});
    spdlog::set_default_logger(logger);
    return *made;
  }();
  return instance;
}

}  // namespace

void prepare_log() {
  if (is_in_sink) throw UserError({}, "the log sink must not call the library");
  is_callers_thread = true;
  sink();
}

}  // namespace feynjit::capi

using namespace feynjit::capi;

fj_status fj_set_log_sink(fj_log_sink sink, int32_t level, void* context) {
  return guarded([&] { feynjit::capi::sink().redirect(sink, level, context); });
}

const char* fj_take_warnings(void) {
  thread_local std::string taken;
  taken = std::exchange(warnings, {});
  if (unclaimed.has_any) {
    const std::lock_guard lock(unclaimed.mutex);
    try {
      taken += unclaimed.lines;
      unclaimed.lines.clear();
      unclaimed.has_any = false;
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): they wait for the next call
    }
  }
  return taken.c_str();
}
