#include "service/formats/lhe/header.h"

#include <algorithm>

#include "ir/support/text.h"

namespace feynjit::lhe {

std::vector<Tag> Header::tags() const {
  std::vector<Tag> found;
  std::size_t position = 0;
  while (const auto tag = next_tag(text, position)) found.push_back(*tag);
  return found;
}

std::string_view Header::line_end() const {
  const std::size_t end = text.find_first_of("\r\n");
  if (end == std::string::npos || text[end] == '\n') return "\n";
  return text.compare(end, 2, "\r\n") == 0 ? "\r\n" : "\r";
}

std::optional<std::string> Header::card(std::string_view name) const {
  const std::vector<Tag> all = tags();
  const auto start =
      std::ranges::find_if(all, [name](const Tag& tag) { return tag.opens(name) && !tag.is_empty; });
  const auto end = std::find_if(start, all.end(), [name](const Tag& tag) { return tag.closes(name); });
  if (end == all.end()) return std::nullopt;
  const std::string_view whole = text;
  const std::string content = decode(whole.substr(start->end, end->begin - start->end));
  if (trim(content).empty()) return std::nullopt;
  const auto lines_before = std::ranges::count(whole.substr(0, start->end), line_end().back());
  return std::string(static_cast<std::size_t>(lines_before), '\n') + content;
}

}  // namespace feynjit::lhe
