#include "service/cli/console.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include <sys/ioctl.h>
#include <unistd.h>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

namespace feynjit::cli {
namespace {

constexpr const char* erase_line = "\r\033[K";
constexpr std::chrono::milliseconds tick_interval{250};

spdlog::level::level_enum log_level(Verbosity verbosity) {
  if (verbosity == Verbosity::quiet) return spdlog::level::err;
  return verbosity == Verbosity::verbose ? spdlog::level::debug : spdlog::level::info;
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void write_to_standard_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw SystemError("cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

Console::Console(Verbosity verbosity, bool has_steps) {
  const bool shows_progress = has_steps && verbosity != Verbosity::quiet && isatty(STDERR_FILENO) != 0;
  auto logger = std::make_shared<spdlog::logger>("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_pattern(fmt::format("{}%l: %v", shows_progress ? erase_line : ""));
  logger->set_level(log_level(verbosity));
  spdlog::set_default_logger(std::move(logger));
  if (shows_progress) ticker_ = std::jthread([this](const std::stop_token& stop) { tick(stop); });
}

Console::~Console() {
  ticker_ = {};
  erase_progress();
}

void Console::step(std::string_view text) {
  spdlog::debug("{:.3f} s: {}", elapsed_.seconds(), text);
  const std::scoped_lock lock(mutex_);
  step_ = text;
}

void Console::print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (isatty(STDOUT_FILENO) != 0) erase_progress();
  write_to_standard_output(text);
}

void Console::tick(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!wake_.wait_for(lock, stop, tick_interval, [&stop] { return stop.stop_requested(); })) {
    // A line that wraps could not be erased.
    const std::string line =
        fmt::format("[{:.1f} s] {}", elapsed_.seconds(), step_).substr(0, terminal_width() - 1);
    is_drawn_ = std::fputs((erase_line + line).c_str(), stderr) >= 0;
  }
}

void Console::erase_progress() {
  if (is_drawn_) is_drawn_ = std::fputs(erase_line, stderr) < 0;
}

}  // namespace feynjit::cli
