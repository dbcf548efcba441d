// What the tests of the library share.
#pragma once

#include <algorithm>

#include "feynjit/feynjit.hpp"
#include "tests/support/testing.h"

namespace feynjit::testing {

inline void expect_refusal(fj_status status, std::string_view text) {
  const std::string message = fj_last_error();
  CHECK(status == FJ_USER_ERROR);
  CHECK_MESSAGE(message.find(text) != std::string::npos, message);
}

inline fj_results values_to(std::vector<double>& values) {
  return {.size = sizeof(fj_results), .values = values.data()};
}

/// The library's messages while this lives.
struct Log {
  explicit Log(int level = FJ_LOG_DEBUG) {
    const auto keep = [](std::int32_t, const char* message, void* log) {
      static_cast<Log*>(log)->lines.emplace_back(message);
    };
    check(fj_set_log_sink(keep, level, this));
  }
  ~Log() { fj_set_log_sink(nullptr, 0, nullptr); }

  [[nodiscard]] long count(std::string_view text) const {
    return std::ranges::count_if(lines,
                                 [text](const std::string& line) { return line.find(text) != line.npos; });
  }

  std::vector<std::string> lines;
};

}  // namespace feynjit::testing
