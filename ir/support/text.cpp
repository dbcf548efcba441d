#include "ir/support/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace feynjit {
namespace {

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Insertions, deletions, replacements and swaps of neighbours each count one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& best = table[i][j];
      best = i + j;
      if (i == 0 || j == 0) continue;
      const std::size_t replace = table[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      best = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        best = std::min(best, table[i - 2][j - 2] + 1);
    }
  }
  return table[a.size()][b.size()];
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result)
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  return result;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (;;) {
    const std::size_t end = text.find(separator);
    pieces.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text.substr(words.back().size())))
    words.emplace_back(text.begin(), std::ranges::find_if(text, is_space));
  return words;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.emplace_back(text.begin(),
                       std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
    text.remove_prefix(lines.back().size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  }
  return lines;
}

std::optional<int> parse_int(std::string_view text) {
  const auto value = parse_whole<int>(text);
  // The least has no opposite, and codes are often negated.
  return value == std::numeric_limits<int>::min() ? std::nullopt : value;
}

std::optional<std::uint64_t> parse_count(std::string_view text) { return parse_whole<std::uint64_t>(text); }

std::optional<double> parse_double(std::string_view text) {
  std::string spelling = lower_case(text);
  std::ranges::replace(spelling, 'd', 'e');
  const auto value = parse_whole<double>(spelling);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr std::size_t longest_word = 100;
  if (word.size() > longest_word) return {};
  const std::string wanted = lower_case(word);
  const std::size_t allowed = word.size() < 3 ? 1 : 2;
  const std::string* best = nullptr;
  std::size_t best_score = 2 * (allowed + 1);
  for (const std::string& candidate : candidates) {
    if (candidate.size() > word.size() + allowed) continue;
    const std::string spelling = lower_case(candidate);
    // People seldom get the first letter wrong, so that breaks ties.
    const std::size_t score = (2 * edit_distance(wanted, spelling)) + (wanted[0] == spelling[0] ? 0 : 1);
    if (score >= best_score) continue;
    best_score = score;
    best = &candidate;
  }
  return best != nullptr ? "; did you mean '" + *best + "'?" : "";
}

}  // namespace feynjit
