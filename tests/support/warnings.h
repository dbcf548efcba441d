// Collects what the library logs.
#pragma once

#include <algorithm>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>

#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

namespace feynjit::testing {

/// Takes the place of the default logger until the end of the scope.
class Warnings {
 public:
  Warnings() : previous_(spdlog::default_logger()) {
    spdlog::set_default_logger(
        std::make_shared<spdlog::logger>("test", std::make_shared<spdlog::sinks::ostream_sink_mt>(log_)));
    spdlog::default_logger()->set_pattern("%v");
  }
  ~Warnings() { spdlog::set_default_logger(previous_); }
  Warnings(const Warnings&) = delete;
  Warnings& operator=(const Warnings&) = delete;

  /// A line for each message.
  [[nodiscard]] std::string text() const { return log_.str(); }
  [[nodiscard]] long count() const { return std::ranges::count(log_.view(), '\n'); }
  [[nodiscard]] bool mention(std::string_view words) const {
    return log_.view().find(words) != std::string_view::npos;
  }

 private:
  std::ostringstream log_;
  std::shared_ptr<spdlog::logger> previous_;
};

}  // namespace feynjit::testing
