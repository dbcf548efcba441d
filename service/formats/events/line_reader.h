// Reads a text file of any size, line by line, in flat memory.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "ir/support/error.h"
#include "ir/support/input_file.h"

namespace feynjit {

class LineReader {
 public:
  /// The file may be gzip, and "-" is standard input.
  explicit LineReader(const std::filesystem::path& file) : input_(file), where_{input_.name()} {}

  /// The next line, without its end (LF, CRLF or CR). Valid until the next call.
  std::optional<std::string_view> next();
  /// The place of the line last returned.
  [[nodiscard]] const Location& where() const { return where_; }

 private:
  /// Drops the lines already returned and appends a block. False at the end of the file.
  bool refill();

  InputFile input_;
  Location where_;
  std::string buffer_;
  std::size_t start_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace feynjit
