#include "ir/support/files.h"

#include <algorithm>

#include "ir/support/input_file.h"
#include "ir/support/read_log.h"
#include "ir/support/text.h"

namespace feynjit {

std::string read_text_file(const std::filesystem::path& file, std::size_t most_mebibytes) {
  InputFile input(file);
  std::string text;
  while (text.size() <= most_mebibytes << 20 && input.append_to(text)) {
  }
  check_text_size(text, input.name(), most_mebibytes);
  if (!input.fault().empty()) throw UserError({input.name()}, "{}", input.fault());
  log_read(input.name(), text);
  text.shrink_to_fit();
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
    for (const std::string_view blank : {std::string_view("\xC2\xA0"), byte_order_mark})
      if (plain.ends_with(blank)) plain.replace(plain.size() - blank.size(), blank.size(), " ");
  }
  return plain;
}

}  // namespace feynjit
