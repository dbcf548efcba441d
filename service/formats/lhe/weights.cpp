#include "service/formats/lhe/weights.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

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

/// Where an element can take more content.
struct Gap {
  std::size_t begin = 0, end = 0;  ///< of the text that gives way
  std::string before, after;       ///< what goes round the content
};

Gap gap_before(std::string_view text, std::size_t position) {
  const std::size_t begin = before_indentation(text, position);
  return {begin, begin};
}

/// `last` is the element's closing tag, or its only one.
Gap gap_in(std::string_view text, const Tag& last) {
  if (!last.is_empty) return gap_before(text, last.begin);
  return {last.begin, last.end, fmt::format("{}>", trim(text.substr(last.begin, last.end - last.begin - 2))),
          fmt::format("</{}>", last.name)};
}

/// Appends the text from `copied` to the gap, so that content can follow on a new line.
void open_gap(std::string& output, std::string_view text, std::size_t copied, const Gap& gap,
              std::string_view line_end) {
  output.append(text, copied, gap.begin - copied).append(gap.before);
  if (!output.ends_with('\n') && !output.ends_with('\r')) output += line_end;
}

std::string with_lines(const Header& header, const Gap& gap, std::string_view lines) {
  std::string output;
  open_gap(output, header.text, 0, gap, header.line_end());
  for (const std::string_view line : split_lines(lines)) output.append(line).append(header.line_end());
  return output.append(gap.after).append(header.text, gap.end);
}

bool ends(const Tag& tag, std::string_view name) { return tag.is(name) && (tag.is_closing || tag.is_empty); }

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
  const auto last_end = [&tags](std::string_view name) {
    return std::find_if(tags.rbegin(), tags.rend(), [name](const Tag& tag) { return ends(tag, name); });
  };
  // Many readers take the order of the declarations for that of the values. So only a group at the very end
  // can grow, and another one needs a name of its own.
  const auto list_end = last_end("initrwgt");
  if (list_end != tags.rend() && !list_end->is_empty && !groups.empty() &&
      groups.back().starts_with(usual_group) && list_end + 1 != tags.rend() &&
      ends(list_end[1], "weightgroup")) {
    return with_lines(header, gap_in(header.text, list_end[1]), lines);
  }
  std::string group(usual_group);
  for (int copy = 2; std::ranges::count(groups, group) > 0; ++copy)
    group = fmt::format("{}_{}", usual_group, copy);
  lines = wrapped("weightgroup",
                  fmt::format(" name='{}' weight_name_strategy='includeIdInWeightName'", group), lines);
  if (list_end != tags.rend()) return with_lines(header, gap_in(header.text, *list_end), lines);

  lines = wrapped("initrwgt", "", lines);
  if (const auto banner_end = last_end("header"); banner_end != tags.rend())
    return with_lines(header, gap_in(header.text, *banner_end), lines);

  const auto init = std::ranges::find_if(tags, [](const Tag& tag) { return tag.opens("init"); });
  return with_lines(header, gap_before(header.text, init != tags.end() ? init->begin : header.text.size()),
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
    std::size_t position = event.weights_end;
    const Gap gap =
        has_block ? gap_in(chunk.text, *next_tag(chunk.text, position)) : gap_before(chunk.text, event.end);
    open_gap(text, chunk.text, std::exchange(copied, gap.end), gap, line_end);
    if (!has_block) text.append("<rwgt>").append(line_end);
    for (const WeightInfo& weight : weights) {
      text.append("<wgt id='").append(weight.id).append("'> ");
      append_value(text, *value++);
      text.append(" </wgt>").append(line_end);
    }
    if (!has_block) text.append("</rwgt>").append(line_end);
    text += gap.after;
  }
  text.append(chunk.text, copied);
}

}  // namespace feynjit::lhe
