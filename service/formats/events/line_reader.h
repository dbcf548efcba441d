// Reads a text file of any size, line by line, in flat memory.
#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "ir/support/error.h"

namespace feynjit {

class LineReader {
 public:
  /// "-" is standard input.
  explicit LineReader(const std::filesystem::path& file);

  /// The next line, without its end (LF, CRLF or CR) or a byte-order mark. Valid until the next call.
  std::optional<std::string_view> next();
  /// The place of the line last returned.
  [[nodiscard]] const Location& where() const { return where_; }

 private:
  /// Drops the lines already returned and appends a block. False at the end of the file.
  bool refill();

  Location where_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace feynjit
