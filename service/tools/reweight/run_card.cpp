#include "service/tools/reweight/run_card.h"

#include <algorithm>
#include <map>
#include <string_view>

#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit::reweight {
namespace {

/// Lines are "VALUE = NAME ! comment". As in MadGraph, the last line for a name holds.
std::map<std::string, RunCard::Entry> entries_of(std::string_view text, const std::string& file) {
  check_text_size(text, file, largest_param_card);
  std::map<std::string, RunCard::Entry> entries;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string plain = lower_case(with_plain_spaces(line.substr(0, line.find_first_of("#!"))));
    const std::vector<std::string_view> sides = split(plain, '=');
    if (sides.size() != 2) continue;
    const std::string name(trim(sides[1]));
    entries[name] = {name, std::string(trim(sides[0])), {file, number}};
  }
  return entries;
}

double number_of(const RunCard::Entry& entry) {
  if (const auto value = parse_double(entry.value)) return *value;
  throw UserError(entry.where, "the run card's {} is '{}', and must be a number", entry.name, entry.value);
}

/// "1, 2" or "[3, 4]", with legs counted from 1.
std::vector<int> legs_of(const RunCard::Entry& entry) {
  std::string list = entry.value;
  std::ranges::replace_if(list, [](char c) { return c == '[' || c == ']' || c == ','; }, ' ');
  std::vector<int> legs;
  for (const std::string_view word : split_words(list)) {
    const int leg = parse_int(word).value_or(0);
    if (leg < 1) {
      throw UserError(entry.where, "the run card's {} is '{}', and must list legs, as in [3, 4]", entry.name,
                      entry.value);
    }
    legs.push_back(leg - 1);
  }
  std::ranges::sort(legs);
  return legs == std::vector{0, 1} ? std::vector<int>() : legs;
}

}  // namespace

RunCard::RunCard(const lhe::Header& header) {
  const auto text = header.card("mgruncard");
  if (!text) return;
  // A banner leaves this entry out while it has its default.
  small_width_treatment = 1e-6;
  for (const auto& [name, entry] : entries_of(*text, header.file)) {
    if (name == "bwcutoff") bwcutoff = number_of(entry);
    if (name == "small_width_treatment") small_width_treatment = number_of(entry);
    if (name == "me_frame") frame_legs = legs_of(entry);
    if ((name == "polbeam1" || name == "polbeam2") && number_of(entry) != 0) polarisation = entry;
    // The effective vector boson approximation has a parton density for each helicity.
    if (name.starts_with("pdlabel") && entry.value.find("eva") != std::string::npos) polarisation = entry;
  }
}

}  // namespace feynjit::reweight
