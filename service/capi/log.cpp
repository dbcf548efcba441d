#include "service/capi/log.h"

#include <mutex>
#include <string>
#include <utility>

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include "service/capi/guard.h"

namespace feynjit::capi {
namespace {

thread_local bool is_in_sink = false;
thread_local std::string warnings;

void keep_warning(const std::string& text) {
  // Most callers never ask for them.
  constexpr std::size_t most_bytes = 1 << 16;
  if (warnings.size() < most_bytes && warnings.find(text + '\n') == std::string::npos)
    warnings += text + '\n';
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
  return taken.c_str();
}
