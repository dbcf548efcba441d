#include "service/lhe/weights.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "ir/support/text.h"

namespace feynjit::lhe {
namespace {

constexpr std::string_view usual_group = "mg_reweighting";

/// New lines go before the indentation of the tag that they precede.
std::size_t before_indentation(std::string_view text, std::size_t position) {
  while (position > 0 && (text[position - 1] == ' ' || text[position - 1] == '\t')) --position;
  return position;
}

std::string wrapped(std::string_view name, std::string_view attributes, std::string_view content) {
  return fmt::format("<{0}{1}>\n{2}</{0}>\n", name, attributes, content);
}

std::string with_lines_at(const Header& header, std::size_t position, std::string_view lines) {
  std::string inserted;
  for (const std::string_view line : split_lines(lines)) inserted.append(line).append(header.line_end());
  return std::string(header.text).insert(before_indentation(header.text, position), inserted);
}

/// As "%+13.7e".
void append_value(std::string& text, double value) {
  constexpr int decimals = 7;
  std::array<char, 24> digits{};
  if (!std::signbit(value)) text += '+';
  text.append(
      digits.data(),
      std::to_chars(digits.begin(), digits.end(), value, std::chars_format::scientific, decimals).ptr);
}

}  // namespace

std::vector<std::string> weight_ids(const Header& header) {
  std::vector<std::string> ids;
  for (const Tag& tag : header.tags()) {
    if (tag.opens("weight")) ids.emplace_back(attribute(header.text, tag, "id"));
  }
  return ids;
}

std::string declare_weights(const Header& header, std::span<const WeightInfo> weights) {
  std::string lines;
  for (const WeightInfo& weight : weights)
    lines += fmt::format("<weight id='{}'>{}</weight>\n", weight.id, encode(weight.description));

  const std::vector<Tag> tags = header.tags();
  std::vector<std::string_view> groups;
  for (const Tag& tag : tags) {
    if (tag.opens("weightgroup")) groups.push_back(attribute(header.text, tag, "name"));
  }
  // Many readers take the order of the declarations for that of the values. So only a group at the very end
  // can grow, and another one needs a name of its own.
  const auto list_end = std::ranges::find_if(tags, [](const Tag& tag) { return tag.closes("initrwgt"); });
  if (list_end != tags.end() && !groups.empty() && groups.back().starts_with(usual_group) &&
      list_end[-1].closes("weightgroup")) {
    return with_lines_at(header, list_end[-1].begin, lines);
  }
  std::string group(usual_group);
  for (int copy = 2; std::ranges::count(groups, group) > 0; ++copy)
    group = fmt::format("{}_{}", usual_group, copy);
  lines = wrapped("weightgroup",
                  fmt::format(" name='{}' weight_name_strategy='includeIdInWeightName'", group), lines);
  if (list_end != tags.end()) return with_lines_at(header, list_end->begin, lines);

  lines = wrapped("initrwgt", "", lines);
  const auto banner_end = std::ranges::find_if(tags, [](const Tag& tag) { return tag.closes("header"); });
  if (banner_end != tags.end()) return with_lines_at(header, banner_end->begin, lines);

  const auto init = std::ranges::find_if(tags, [](const Tag& tag) { return tag.opens("init"); });
  return with_lines_at(header, init != tags.end() ? init->begin : header.text.size(),
                       wrapped("header", "", lines));
}

void insert_weights(const Chunk& chunk, std::span<const WeightInfo> weights, std::span<const double> values,
                    std::string_view line_end, std::string& text) {
  FJ_CHECK(values.size() == chunk.events.size() * weights.size());
  text.clear();
  std::size_t copied = 0;
  auto value = values.begin();
  for (const EventText& event : chunk.events) {
    const bool has_block = event.weights_end != 0;
    const std::size_t position = before_indentation(chunk.text, has_block ? event.weights_end : event.end);
    text.append(chunk.text, copied, position - copied);
    copied = position;
    if (text.back() != '\n' && text.back() != '\r') text += line_end;
    if (!has_block) text.append("<rwgt>").append(line_end);
    for (const WeightInfo& weight : weights) {
      text.append("<wgt id='").append(weight.id).append("'> ");
      append_value(text, *value++);
      text.append(" </wgt>").append(line_end);
    }
    if (!has_block) text.append("</rwgt>").append(line_end);
  }
  text.append(chunk.text, copied);
}

}  // namespace feynjit::lhe
