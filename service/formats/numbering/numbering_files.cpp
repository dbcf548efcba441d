#include "service/formats/numbering/numbering_files.h"

#include <algorithm>
#include <limits>
#include <set>

#include <fmt/format.h>

#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

constexpr std::string_view version_words = "feynjit numbering, version";
constexpr int version = 1;

struct Row {
  std::string_view text;
  Location where;

  [[nodiscard]] int integer(std::string_view word, std::string_view what) const {
    const auto value = parse_int(word);
    if (!value) throw UserError(where, "'{:.40}' is not {}", word, what);
    return *value;
  }

  [[nodiscard]] std::uint32_t number(std::string_view word, std::string_view what, std::size_t most) const {
    const auto value = parse_count(word);
    if (!value || *value < 1 || *value > most)
      throw UserError(where, "'{:.40}' is not the number of {}, from 1 to {}", word, what, most);
    return static_cast<std::uint32_t>(*value);
  }

  [[nodiscard]] std::vector<std::string_view> entry_for_each(std::size_t legs) const {
    std::vector<std::string_view> words = split_words(text);
    if (words.size() != legs)
      throw UserError(where, "the row has {} entries, but the first of helicities.txt has {}", words.size(),
                      legs);
    return words;
  }

  /// The two sides of the only `separator` in `word`, which should look like `form`.
  [[nodiscard]] std::pair<std::string_view, std::string_view> halves(std::string_view word, char separator,
                                                                     std::string_view form) const {
    const std::vector<std::string_view> parts = split(word, separator);
    if (parts.size() != 2) throw UserError(where, "'{:.60}' does not have the form {}", word, form);
    return {parts[0], parts[1]};
  }
};

void check_version(std::string_view comment, const Location& where) {
  if (!comment.starts_with(version_words)) return;
  const std::string_view found = trim(comment.substr(version_words.size()));
  if (parse_int(found) != version)
    throw UserError(where, "the file has version {} of the format, and this feynjit reads {}", found,
                    version);
}

std::vector<Row> rows_of(std::string_view text, const std::filesystem::path& file) {
  std::vector<Row> rows;
  Location where{file.string()};
  for (const std::string_view line : split_lines(text)) {
    ++where.line;
    check_line_length(line, where);
    const std::size_t sign = line.find('#');
    if (sign != std::string_view::npos) check_version(trim(line.substr(sign + 1)), where);
    if (const std::string_view row = trim(line.substr(0, sign)); !row.empty()) rows.push_back({row, where});
  }
  return rows;
}

std::vector<int> parse_helicities(const Row& row, std::size_t legs) {
  std::vector<int> helicities;
  for (const std::string_view word : row.entry_for_each(legs))
    helicities.push_back(row.integer(word, "a helicity, which is a whole number: -1 or 1 for a fermion"));
  return helicities;
}

std::vector<ColourTags> parse_flow(const Row& row, std::size_t legs) {
  std::vector<ColourTags> flow;
  for (const std::string_view word : row.entry_for_each(legs)) {
    const auto [colour, anticolour] = row.halves(word, ',', "colour,anticolour");
    flow.push_back({row.integer(colour, "a colour tag"), row.integer(anticolour, "a colour tag")});
  }
  return flow;
}

Propagator parse_propagator(const Row& row, std::string_view word, std::size_t legs) {
  const auto [side, code] = row.halves(word, ':', "LEG,LEG,...:PDG");
  LegSet set = 0;
  for (const std::string_view leg : split(side, ','))
    set |= only(static_cast<int>(row.number(leg, "a leg", legs)) - 1);
  if (contains(set, 0)) set ^= first_legs(static_cast<int>(legs));
  return {set, std::abs(row.integer(code, "a PDG code"))};
}

template <class Value>
void make_set(std::vector<Value>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

Channel parse_channel(const Row& row, std::size_t legs, std::size_t flows) {
  const auto [diagram, allowed] = row.halves(row.text, '|', "NUMBER PROPAGATORS | FLOWS");
  const std::vector<std::string_view> words = split_words(diagram);
  Channel channel;
  channel.where = row.where;
  channel.diagram =
      row.number(words.empty() ? "" : words.front(), "a diagram", std::numeric_limits<std::int32_t>::max());
  for (const std::string_view word : std::span(words).subspan(1))
    channel.propagators.push_back(parse_propagator(row, word, legs));
  for (const std::string_view word : split_words(allowed))
    channel.flows.push_back(row.number(word, "a row of flows.txt", flows));
  make_set(channel.propagators);
  make_set(channel.flows);
  return channel;
}

}  // namespace

std::string format_propagators(const Channel& channel) {
  std::vector<std::string> words;
  for (const Propagator& propagator : channel.propagators) {
    std::vector<int> legs = members(propagator.legs);
    for (int& leg : legs) ++leg;
    words.push_back(fmt::format("{}:{}", fmt::join(legs, ","), propagator.pdg));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

NumberingTexts format_numbering(const Numbering& numbering) {
  NumberingTexts texts;
  texts.fill(fmt::format("# {} {}\n", version_words, version));
  auto& [helicities, flows, diagrams] = texts;
  for (const auto& row : numbering.helicities) helicities += fmt::format("{}\n", fmt::join(row, " "));
  for (const auto& flow : numbering.flows) {
    for (const ColourTags& tags : flow) flows += fmt::format("{},{} ", tags.colour, tags.anticolour);
    flows.back() = '\n';
  }
  for (const Channel& channel : numbering.channels)
    diagrams += fmt::format("{} {} | {}\n", channel.diagram, format_propagators(channel),
                            fmt::join(channel.flows, " "));
  return texts;
}

Numbering parse_numbering(const NumberingTexts& texts, const std::filesystem::path& folder) {
  std::array<std::vector<Row>, numbering_file_names.size()> files;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const std::filesystem::path path = folder / numbering_file_names.at(file);
    files.at(file) = rows_of(texts.at(file), path);
    if (files.at(file).empty()) throw UserError({path.string()}, "the file has no rows");
  }
  const auto& [helicities, flows, diagrams] = files;
  const std::size_t legs = split_words(helicities.front().text).size();
  if (legs > max_legs)
    throw UserError(helicities.front().where, "the row has {} legs, and {} is the most", legs, max_legs);

  Numbering numbering;
  numbering.where = {folder.string()};
  for (const Row& row : helicities) numbering.helicities.push_back(parse_helicities(row, legs));
  for (const Row& row : flows) numbering.flows.push_back(parse_flow(row, legs));
  std::set<std::uint32_t> seen;
  for (const Row& row : diagrams) {
    const Channel& channel = numbering.channels.emplace_back(parse_channel(row, legs, flows.size()));
    if (!seen.insert(channel.diagram).second)
      throw UserError(row.where, "diagram {} has a row already", channel.diagram);
  }
  return numbering;
}

Numbering read_numbering_files(const std::filesystem::path& folder) {
  NumberingTexts texts;
  std::ranges::transform(numbering_file_names, texts.begin(),
                         [&folder](std::string_view name) { return read_text_file(folder / name); });
  return parse_numbering(texts, folder);
}

}  // namespace feynjit
