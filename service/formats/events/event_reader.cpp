#include "service/formats/events/event_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

namespace feynjit {
namespace {

/// Taken for a comment, such a cell in the first column would drop its event without a word.
bool is_spreadsheet_error(std::string_view text) {
  constexpr std::array errors = {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"};
  return std::ranges::any_of(errors, [text](const char* error) { return text.starts_with(error); });
}

/// The text before a comment sign, and the text after it.
std::pair<std::string_view, std::string_view> split_comment(std::string_view line) {
  const std::size_t sign = std::min(line.find('#'), line.find('!'));
  if (sign == std::string_view::npos || is_spreadsheet_error(line.substr(sign))) return {line, {}};
  return {line.substr(0, sign), line.substr(sign + 1)};
}

bool is_mostly_numbers(std::span<const std::string_view> fields) {
  const auto numbers =
      std::ranges::count_if(fields, [](auto field) { return parse_field(field).has_value(); });
  return 2 * static_cast<std::size_t>(numbers) > fields.size();
}

/// A line above the first event that is no plain header.
struct Heading {
  std::vector<std::string> fields;
  Location where;
};

/// The layout of a table whose first row, at `where`, came before any plain header.
TableLayout infer_layout(std::size_t width, const Heading& comment, const Heading& title,
                         std::optional<std::size_t> legs, const Location& where) {
  std::vector<std::string_view> names(comment.fields.begin(), comment.fields.end());
  // Taken for no header, "# columns: E1 ... weight" would make alpha_s of the weight.
  if (names.size() > width && names[names.size() - width - 1].ends_with(':'))
    names.erase(names.begin(), names.end() - static_cast<std::ptrdiff_t>(width));
  if (names.size() == width) return layout_from_header(names, legs, comment.where);
  if (title.fields.size() == width && width >= 4) {
    // Skipping it could lose an event, or the order of the columns.
    throw UserError(title.where,
                    "this line is neither numbers nor a header of the form E1 px1 py1 pz1 E2 ... alpha_s");
  }
  return layout_without_header(width, legs, where);
}

}  // namespace

EventReader::EventReader(const std::filesystem::path& file, std::optional<std::size_t> legs) : lines_(file) {
  find_layout(legs);
  layout_line_ = lines_.where().line;
  if (!layout_.unknown.empty()) {
    spdlog::warn("{}ignoring the unknown columns '{}'", Location{name()}.prefix(),
                 fmt::join(layout_.unknown, "', '"));
  }
}

void EventReader::find_layout(std::optional<std::size_t> legs) {
  Heading commented_header;
  Heading title;
  Heading too_short;
  while (const auto line = lines_.next()) {
    const auto [text, comment] = split_comment(*line);
    split_fields(text, fields_);
    if (fields_.empty()) {
      // numpy.savetxt writes the header as a comment.
      split_fields(comment, fields_);
      if (is_header(fields_)) commented_header = {{fields_.begin(), fields_.end()}, lines_.where()};
    } else if (is_header(fields_)) {
      layout_ = layout_from_header(fields_, legs, lines_.where());
      return;
    } else if (is_mostly_numbers(fields_) && fields_.size() < 4) {
      // Above a header, this is a title such as the number of events. Else it may be what is left of an
      // event.
      if (too_short.fields.empty()) too_short = {{fields_.begin(), fields_.end()}, lines_.where()};
    } else if (is_mostly_numbers(fields_)) {
      if (!too_short.fields.empty()) break;
      layout_ = infer_layout(fields_.size(), commented_header, title, legs, lines_.where());
      row_is_waiting_ = true;
      return;
    } else {
      title = {{fields_.begin(), fields_.end()}, lines_.where()};
    }
  }
  if (!too_short.fields.empty()) {
    throw UserError(too_short.where,
                    "the row is too short for an event; if it is a title, put '#' before it, or a header "
                    "E1 px1 py1 pz1 E2 ... after it");
  }
  throw UserError({name()},
                  "no event table here: expected a header E1 px1 py1 pz1 E2 ... and a row for each event");
}

bool EventReader::next_row() {
  if (std::exchange(row_is_waiting_, false)) return true;
  while (const auto line = lines_.next()) {
    const std::size_t cells = split_fields(split_comment(*line).first, fields_);
    // Tables that were joined end to end repeat their header.
    if (fields_.empty() || std::ranges::equal(fields_, layout_.names)) continue;
    // A last column of remarks is mostly empty.
    fields_.resize(std::max(fields_.size(), std::min(cells, layout_.names.size())));
    return true;
  }
  return false;
}

double EventReader::number_in(std::size_t column) {
  const std::string_view field = fields_[column];
  const std::optional<double> number = parse_field(field);
  if (!number) {
    if (field.empty()) throw UserError(lines_.where(), "column {} is empty", layout_.names[column]);
    throw UserError(lines_.where(), "'{:.40}' in column {} is not a number", field, layout_.names[column]);
  }
  numbers_.push_back(field);
  return *number;
}

std::int32_t EventReader::whole_number_in(std::size_t column, std::int32_t least) {
  const double number = number_in(column);
  if (number != std::floor(number) || number < least || number > std::numeric_limits<std::int32_t>::max()) {
    throw UserError(lines_.where(), "event {}: {} {} is not a whole number from {} up", events_read_ + 1,
                    layout_.names[column], number, least);
  }
  return static_cast<std::int32_t>(number);
}

void EventReader::append_row(EventChunk& chunk) {
  if (fields_.size() != layout_.names.size()) {
    throw UserError(lines_.where(), "the row is too {}: it has {} columns, but line {} has {} ({} to {})",
                    fields_.size() < layout_.names.size() ? "short" : "long", fields_.size(), layout_line_,
                    layout_.names.size(), layout_.names.front(), layout_.names.back());
  }
  numbers_.clear();
  for (const std::size_t column : layout_.momenta) chunk.momenta.push_back(number_in(column));
  if (layout_.alpha_s) chunk.alpha_s.push_back(number_in(*layout_.alpha_s));
  if (layout_.random_helicity) chunk.random_helicity.push_back(number_in(*layout_.random_helicity));
  if (layout_.random_colour) chunk.random_colour.push_back(number_in(*layout_.random_colour));
  if (layout_.random_diagram) chunk.random_diagram.push_back(number_in(*layout_.random_diagram));
  marks_.check(numbers_, lines_.where());
  if (layout_.subprocess) chunk.subprocess.push_back(whole_number_in(*layout_.subprocess, 1) - 1);
  if (layout_.channel) chunk.channel.push_back(whole_number_in(*layout_.channel, 0));
  if (layout_.helicity) chunk.helicity.push_back(whole_number_in(*layout_.helicity, 0));
  chunk.lines.push_back(lines_.where().line);
}

bool EventReader::read(EventChunk& chunk, std::size_t limit) {
  // Assigning keeps the vectors' memory.
  static const EventChunk empty;
  chunk = empty;
  chunk.first = events_read_;
  for (; chunk.count < limit && next_row(); ++chunk.count, ++events_read_) append_row(chunk);
  return chunk.count > 0;
}

}  // namespace feynjit
