#include "service/net/server/log.h"

#include <utility>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace feynjit::server {
namespace {

constexpr std::size_t most_warnings = 100, longest_line = 2000;

thread_local Warnings* collector = nullptr;

class EscapingSink final : public spdlog::sinks::sink {
 public:
  explicit EscapingSink(spdlog::level::level_enum shown) : shown_(shown) {}

  void log(const spdlog::details::log_msg& message) override {
    const std::string_view text(message.payload.data(), std::min(message.payload.size(), longest_line));
    if (message.level == spdlog::level::warn && collector != nullptr &&
        collector->lines.size() < most_warnings)
      collector->lines.emplace_back(text);
    if (message.level < shown_) return;
    const std::string line = escaped(text);
    spdlog::details::log_msg safe = message;
    safe.payload = line;
    output_.log(safe);
  }

  void flush() override { output_.flush(); }
  void set_pattern(const std::string& pattern) override { output_.set_pattern(pattern); }
  void set_formatter(std::unique_ptr<spdlog::formatter> formatter) override {
    output_.set_formatter(std::move(formatter));
  }

 private:
  spdlog::level::level_enum shown_;
  spdlog::sinks::stderr_sink_mt output_;
};

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    const bool is_plain = c >= ' ' && c <= '~' && c != '\\';
    safe += is_plain ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
  }
  return safe;
}

void take_over_log() {
  const spdlog::level::level_enum shown = spdlog::get_level();
  auto logger = std::make_shared<spdlog::logger>("", std::make_shared<EscapingSink>(shown));
  logger->set_pattern("%Y-%m-%dT%H:%M:%S.%e%z %l: %v");
  logger->set_level(std::min(shown, spdlog::level::warn));
  spdlog::set_default_logger(std::move(logger));
}

Warnings::Warnings() : outer_(std::exchange(collector, this)) {}
Warnings::~Warnings() { collector = outer_; }

}  // namespace feynjit::server
