#include "ir/support/files.h"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "ir/support/read_log.h"

namespace feynjit {

std::string read_text_file(const std::filesystem::path& file, std::size_t most_mebibytes) {
  const Location where{file.string()};
  std::ifstream stream(file, std::ios::binary);
  std::string text;
  std::string buffer(std::size_t{1} << 16, '\0');
  while (stream && text.size() <= most_mebibytes << 20) {
    stream.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
    const std::string_view piece(buffer.data(), static_cast<std::size_t>(stream.gcount()));
    if (piece.find('\0') != std::string_view::npos)
      throw UserError(where, "this is not plain text; if it is compressed or UTF-16, save it as UTF-8");
    text += piece;
  }
  check_text_size(text, where.file, most_mebibytes);
  if (!stream.eof())
    throw UserError(where, "cannot read the file: {}", std::generic_category().message(errno));
  log_read(where.file, text);
  return text;
}

void check_text_size(std::string_view text, const std::string& name, std::size_t most_mebibytes) {
  constexpr std::ptrdiff_t most_lines = 4'000'000;
  if (text.size() > most_mebibytes << 20)
    throw UserError({name}, "the text is larger than the limit of {} MiB", most_mebibytes);
  if (std::ssize(text) > most_lines &&
      std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')) > most_lines)
    throw UserError({name}, "the text is longer than the limit of {} lines", most_lines);
}

void check_line_length(std::string_view line, const Location& where) {
  if (line.size() > longest_line)
    throw UserError(where, "the line is longer than the limit of {} bytes", longest_line);
}

std::string with_plain_spaces(std::string_view line) {
  std::string plain;
  for (const char c : line) {
    plain += c;
    for (const std::string_view blank : {"\xC2\xA0", "\xEF\xBB\xBF"})
      if (plain.ends_with(blank)) plain.replace(plain.size() - blank.size(), blank.size(), " ");
  }
  return plain;
}

}  // namespace feynjit
