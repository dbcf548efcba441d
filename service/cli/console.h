// The command's two streams: results on standard output; logs and progress on standard error.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <string>
#include <string_view>
#include <thread>

#include "service/cli/request.h"
#include "service/tools/tune/stopwatch.h"

namespace feynjit::cli {

/// Throws SystemError unless all of `text` was written, as on a full disk or a closed pipe.
void write_to_standard_output(std::string_view text);

/// Sends spdlog to standard error. If that is a terminal, keeps a line there with the current step and the
/// elapsed time.
class Console {
 public:
  explicit Console(Verbosity verbosity, bool has_steps = true);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Names the work that now begins. Any thread may call it.
  void step(std::string_view text);
  /// Writes results, without mixing them with the progress line.
  void print(std::string_view text);

 private:
  void tick(const std::stop_token& stop);
  void erase_progress();

  Stopwatch elapsed_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::string step_;
  bool is_drawn_ = false;
  std::jthread ticker_;
};

}  // namespace feynjit::cli
