// The three ways to fail. The library throws; printing and exiting are left to the command.
#pragma once

#include <stdexcept>
#include <string>

#include <fmt/core.h>

namespace feynjit {

/// A place in the user's input. Line 0 stands for the whole file, and an empty file for no place at all.
struct Location {
  std::string file;
  int line = 0;

  /// "FILE:LINE: ", ready to stand before a message.
  [[nodiscard]] std::string prefix() const {
    if (file.empty()) return {};
    return line > 0 ? fmt::format("{}:{}: ", file, line) : file + ": ";
  }
};

/// A fault in the user's input, or a request for something unsupported: exit status 2.
class UserError : public std::runtime_error {
 public:
  template <class... Args>
  UserError(const Location& where, fmt::format_string<Args...> cause, Args&&... args)
      : std::runtime_error(where.prefix() + fmt::format(cause, std::forward<Args>(args)...)) {}
};

/// The machine lacks something that the job needs (a library, a device, memory): exit status 1.
class SystemError : public std::runtime_error {
 public:
  template <class... Args>
  explicit SystemError(fmt::format_string<Args...> cause, Args&&... args)
      : std::runtime_error(fmt::format(cause, std::forward<Args>(args)...)) {}
};

/// A bug of ours. Bad input should never reach one.
class InternalError : public std::logic_error {
 public:
  InternalError(const char* file, int line, const char* condition)
      : std::logic_error(fmt::format("internal error at {}:{}: {}", file, line, condition)) {}
};

}  // namespace feynjit

#define FJ_CHECK(condition) \
  ((condition) ? void() : throw ::feynjit::InternalError(__FILE__, __LINE__, #condition))
