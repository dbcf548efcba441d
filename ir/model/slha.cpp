#include "ir/model/slha.h"

#include <fmt/format.h>

#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

double to_number(const SlhaCard::Entry& entry, const Parameter& parameter) {
  const std::optional<double> value = parse_input_value(entry.text, entry.where);
  if (value && (*value != automatic_width || parameter.may_be_automatic())) return *value;
  std::string_view advice = "write one finite number";
  if (entry.text.find(',') != std::string::npos) advice = "write one number, with a decimal point";
  if (lower_case(entry.text).starts_with("scan"))
    advice = "scans are not supported, so give each point its own card";
  if (value) advice = "only a width can be computed";
  throw UserError(entry.where, "{} is given as '{}'; {}", describe_entry(parameter), entry.text, advice);
}

}  // namespace

std::optional<double> parse_input_value(std::string_view text, const Location& where) {
  const std::string word = lower_case(text);
  if (word == "auto") return automatic_width;
  if (word == "auto@nlo")
    throw UserError(where, "'{}' needs loops; write Auto for the width at tree level, or a number", text);
  return parse_double(text);
}

bool SlhaCard::Entry::is_automatic() const { return lower_case(text).starts_with("auto"); }

SlhaCard::SlhaCard(std::string_view text, std::string name) : name_(std::move(name)) {
  check_text_size(text, name_, largest_param_card);
  std::string block;  // empty among branching ratios and cross sections
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string plain = with_plain_spaces(line.substr(0, line.find('#')));
    std::vector<std::string_view> words = split_words(plain);
    if (words.empty()) continue;
    const std::string keyword = lower_case(words[0]);
    if (keyword == "block") {
      if (words.size() < 2) throw UserError({name_, number}, "this block has no name");
      block = lower_case(words[1]);
      const std::string rest = lower_case(fmt::to_string(fmt::join(words.begin() + 2, words.end(), "")));
      if (rest.starts_with("q="))
        entries_[{block, {block_scale_code}}].push_back({rest.substr(2), {name_, number}});
    } else if (keyword == "decay") {
      words.erase(words.begin());
      add(keyword, words, number);
      block.clear();
    } else if (keyword == "xsection") {
      block.clear();
    } else if (!block.empty()) {
      add(block, words, number);
    }
  }
}

void SlhaCard::add(const std::string& block, const std::vector<std::string_view>& words, int line) {
  std::vector<int> codes;
  auto word = words.begin();
  for (; words.end() - word > 1; ++word) {
    const auto code = parse_int(*word);
    if (!code) break;
    codes.push_back(*code);
  }
  entries_[{block, codes}].push_back({fmt::format("{}", fmt::join(word, words.end(), " ")), {name_, line}});
}

const std::vector<SlhaCard::Entry>& SlhaCard::entries(const Parameter& parameter) const {
  static const std::vector<Entry> none;
  auto found = entries_.find({parameter.block, parameter.codes});
  // The accord's ALPHA block has no code, which the UFO format cannot express.
  if (found == entries_.end() && parameter.block == "fralpha") found = entries_.find({"alpha", {}});
  return found == entries_.end() ? none : found->second;
}

std::optional<double> SlhaCard::number(const Parameter& parameter) const {
  const std::vector<Entry>& given = entries(parameter);
  if (given.empty()) return std::nullopt;
  const double value = to_number(given[0], parameter);
  for (const Entry& entry : given)
    if (to_number(entry, parameter) != value)
      throw UserError(entry.where, "{} is given twice: as {} here, and as {} on line {}; remove one",
                      describe_entry(parameter), entry.text, given[0].text, given[0].where.line);
  return value;
}

void SlhaCard::report_missing(const std::vector<const Parameter*>& missing) const {
  std::vector<std::string> names;
  for (const Parameter* parameter : missing)
    if (parameter->codes != std::vector{block_scale_code}) names.push_back(describe_entry(*parameter));
  if (names.empty()) return;
  // Points into the first one's block, if the card has it.
  Location where{name_, 1};
  const auto neighbour = entries_.lower_bound({missing[0]->block, {}});
  if (neighbour != entries_.end() && neighbour->first.first == missing[0]->block)
    where = neighbour->second[0].where;
  throw UserError(where, "the card lacks {}; `feynjit info --write-param-card` writes a complete one",
                  fmt::join(names, ", "));
}

std::string describe_entry(const Parameter& parameter) {
  if (parameter.codes == std::vector{block_scale_code})
    return fmt::format("{} (the Q of {})", parameter.name, parameter.block);
  return fmt::format("{} ({} {})", parameter.name, parameter.block, fmt::join(parameter.codes, " "));
}

}  // namespace feynjit
