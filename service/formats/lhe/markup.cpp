#include "service/formats/lhe/markup.h"

#include <algorithm>
#include <array>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <utility>

#include "ir/support/text.h"

namespace feynjit::lhe {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view data_start = "<![CDATA[", data_end = "]]>";
constexpr std::string_view comment_start = "<!--", comment_end = "-->";
constexpr std::array<std::pair<char, std::string_view>, 3> entities = {
    {{'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}}};

/// The character that stands between '&' and ';', as in "gt", "#62" or "#x3E", if it is one of ASCII.
std::optional<char> referenced(std::string_view name) {
  if (name == "quot") return '"';
  if (name == "apos") return '\'';
  for (const auto& [character, spelling] : entities) {
    if (spelling.substr(1, spelling.size() - 2) == name) return character;
  }
  if (!name.starts_with('#')) return std::nullopt;
  const bool is_hex = name.starts_with("#x");
  name.remove_prefix(is_hex ? 2 : 1);
  signed char code = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), code, is_hex ? 16 : 10);
  if (error != std::errc() || end != name.end() || code <= 0) return std::nullopt;
  return static_cast<char>(code);
}

/// An '&' that opens no reference is itself.
char take_character(std::string_view& content) {
  constexpr std::size_t longest_reference = 8;
  const std::size_t end = content.starts_with('&') ? content.substr(0, longest_reference).find(';') : none;
  const std::optional<char> meant = end == none ? std::nullopt : referenced(content.substr(1, end - 1));
  const char character = meant.value_or(content.front());
  content.remove_prefix(meant ? end + 1 : 1);
  return character;
}

Tag make_tag(std::string_view text, std::size_t begin, std::size_t end) {
  const bool is_closing = text[begin + 1] == '/';
  const bool is_empty = !is_closing && text[end - 2] == '/';
  const std::size_t first = begin + (is_closing ? 2 : 1);
  std::size_t last = first;
  while (last + (is_empty ? 2 : 1) < end && !is_space(text[last])) ++last;
  return {text.substr(first, last - first), begin, end, is_closing, is_empty};
}

}  // namespace

bool Tag::is(std::string_view wanted) const {
  constexpr char lower_case_bit = 0x20;
  return std::ranges::equal(name, wanted, [](char a, char b) { return (a | lower_case_bit) == b; });
}

std::optional<Tag> next_tag(std::string_view text, std::size_t& position) {
  while ((position = std::min(text.find('<', position), text.size())) < text.size()) {
    const std::string_view rest = text.substr(position);
    if (const bool is_comment = rest.starts_with(comment_start); is_comment || rest.starts_with(data_start)) {
      const std::size_t end = text.find(is_comment ? comment_end : data_end, position);
      if (end == none) break;
      position = end;
      continue;
    }
    std::size_t end = position + 1;
    while (end < text.size() && text[end] != '>' && text[end] != '<') ++end;
    if (end == text.size()) break;
    const std::size_t begin = std::exchange(position, end);
    if (text[end] == '>') return make_tag(text, begin, ++position);
  }
  return std::nullopt;
}

std::string_view attribute(std::string_view text, const Tag& tag, std::string_view name) {
  std::string_view rest = text.substr(tag.begin, tag.end - tag.begin);
  for (std::size_t quote = 0; (quote = rest.find_first_of("'\"")) != none;) {
    const std::size_t end = rest.find(rest[quote], quote + 1);
    if (end == none) break;
    const auto words = split_words(rest.substr(0, std::min(quote, rest.rfind('=', quote))));
    if (!words.empty() && words.back() == name) return trim(rest.substr(quote + 1, end - quote - 1));
    rest.remove_prefix(end + 1);
  }
  return {};
}

std::string decode(std::string_view content) {
  std::string plain;
  while (!content.empty()) {
    if (content.starts_with(data_start)) {
      content.remove_prefix(data_start.size());
      const std::size_t length = std::min(content.find(data_end), content.size());
      plain += content.substr(0, length);
      content.remove_prefix(std::min(length + data_end.size(), content.size()));
    } else {
      plain += take_character(content);
    }
  }
  return plain;
}

std::string encode(std::string_view plain) {
  std::string content;
  for (const char c : plain) {
    const auto* entity = std::ranges::find(entities, c, &std::pair<char, std::string_view>::first);
    content += entity == entities.end() ? std::string_view(&c, 1) : entity->second;
  }
  return content;
}

std::optional<std::size_t> find_unwritable(std::string_view plain) {
  namespace utf = boost::locale::utf;
  for (const char *next = plain.data(), *end = next + plain.size(); next != end;) {
    const auto position = static_cast<std::size_t>(next - plain.data());
    const utf::code_point code = utf::utf_traits<char>::decode(next, end);
    const bool is_control = code < ' ' && code != '\t' && code != '\n' && code != '\r';
    if (is_control || code == 0xFFFE || code == 0xFFFF || !utf::is_valid_codepoint(code)) return position;
  }
  return std::nullopt;
}

}  // namespace feynjit::lhe
