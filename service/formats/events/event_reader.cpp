#include "service/formats/events/event_reader.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

/// A table without a header does not say what its last column is, so that must look like a strong coupling.
constexpr double least_unnamed_alpha_s = 0.01, beyond_unnamed_alpha_s = 1;

/// Of a cell with line breaks, in bytes. It is four times a spreadsheet's limit on characters.
constexpr std::size_t longest_cell = std::size_t{1} << 17U;

/// Cheap, since every row is asked.
bool begins_as_number(std::string_view cell) {
  return !cell.empty() && (is_digit(cell.front()) || cell.front() == '-' || cell.front() == '+');
}

/// The header's separator, unless the row makes no sense with it: numpy.savetxt takes its header as typed.
Dialect dialect_of_row(std::string_view row, const std::optional<Heading>& header) {
  Dialect best = header ? header->dialect : Dialect();
  Fields fields;
  std::size_t most = 0;
  if (header) {
    fields.split(row, best);
    most = fields.numbers();
    const bool has_its_width = best.separator != ' ' && fields.count == header->names.size();
    if (most >= header->known() || has_its_width) return best;
  }
  Dialect tried = best;
  for (const char separator : separators) {
    tried.separator = separator;
    fields.split(row, tried);
    if (fields.numbers() <= most) continue;
    most = fields.numbers();
    best = tried;
  }
  return best;
}

/// A line above the first row that is no header.
struct Title {
  std::string text;
  Location where;
};

/// Such a line may give another order in words that we do not know, or be what is left of an event.
void require_no_hidden_header(const Title& title, const Title& comment, const Dialect& dialect,
                              std::size_t width) {
  Fields fields;
  fields.split(title.text, dialect);
  if (fields.cells.size() == width || lower_case(title.text).find("px1") != std::string::npos) {
    throw UserError(title.where,
                    "this line is neither numbers nor a header of the form E1 px1 py1 pz1 E2 ... alpha_s");
  }
  if (lower_case(comment.text).find("px") == std::string::npos) return;
  for (const char separator : {dialect.separator, ' '}) {
    fields.split(comment.text, {separator});
    if (fields.cells.size() != width) continue;
    for (std::size_t column = 0; column < width; ++column) {
      const std::string_view name = fields.cells[column];
      if (lower_case(name) == lower_case(component_names.at(column % 4)) || is_known_column(name)) continue;
      throw UserError(comment.where,
                      "this comment names the columns, but '{}' is not understood; write E1 px1 py1 pz1 E2 "
                      "... alpha_s, in the order of the columns",
                      name);
    }
  }
}

}  // namespace

EventReader::EventReader(const std::filesystem::path& file, std::optional<std::size_t> legs,
                         std::vector<std::string> parameters)
    : lines_(file), legs_(legs), parameters_(std::move(parameters)) {
  row_is_waiting_ = start_table(next_line());
  if (!layout_.unknown.empty()) {
    spdlog::warn("{}ignoring the unknown columns '{}'", Location{name()}.prefix(),
                 fmt::join(layout_.unknown, "', '"));
  }
}

std::optional<std::string_view> EventReader::next_line() {
  const std::optional<std::string_view> line = lines_.next();
  if (!line || (line->find('\xC2') == std::string_view::npos && !line->starts_with('\xEF'))) return line;
  return edited_line_ = with_plain_spaces(*line);
}

void EventReader::set_layout(TableLayout layout, const Location& where) {
  if (layout_line_ != 0 && !layout.has_inputs_of(layout_)) {
    throw UserError(where, "this header has other inputs than line {}; give each table by itself",
                    layout_line_);
  }
  find_parameters(layout, parameters_, where);
  layout_ = std::move(layout);
  layout_line_ = where.line;
  // A comment does no harm to the last column, and may hold separators.
  dialect_.is_text.clear();
  for (const std::string& name : std::span(layout_.names).first(layout_.names.size() - 1))
    dialect_.is_text.push_back(!is_known_column(name) &&
                               std::ranges::count(layout_.parameters, dialect_.is_text.size()) == 0);
}

bool EventReader::start_table(std::optional<std::string_view> line) {
  const bool is_first_table = layout_line_ == 0;
  std::optional<Heading> header, remark;
  Title title, comment;
  std::optional<Location> too_short;
  for (; line; line = next_line()) {
    const bool has_plain_header = header && !header->is_comment;
    if (std::optional<Heading> found = find_heading(*line, lines_.where())) {
      const bool is_remark = found->is_comment && (has_plain_header || !found->is_complete(legs_));
      (is_remark ? remark : header) = std::move(found);
      continue;
    }
    if (const auto text = whole_line_comment(*line)) {
      if (lower_case(*text).find("px") != std::string::npos) comment = {std::string(*text), lines_.where()};
      if (has_plain_header) {
        dialect_ = header->dialect;
        set_layout(header->layout(0, legs_), header->where);
        require_no_hidden_row(*line);
      }
      continue;
    }
    if (trim(*line).empty()) continue;
    if (header || is_first_table) dialect_ = dialect_of_row(*line, header);
    fields_.split(*line, dialect_);
    if (fields_.cells.empty()) continue;
    if (has_plain_header || !is_first_table) break;
    if (header && fields_.numbers() >= 4) break;
    if (2 * fields_.numbers() <= fields_.cells.size()) {
      title = {std::string(*line), lines_.where()};
    } else if (fields_.cells.size() >= 4) {
      break;
    } else if (!too_short) {
      // Above a header, this is a title such as the number of events. Else it may be what is left of an
      // event.
      too_short = lines_.where();
    }
  }

  if (header && too_short && too_short->line < header->where.line) too_short.reset();
  if (header && !too_short) {
    const std::size_t width = fields_.count == header->names.size() ? fields_.count : fields_.cells.size();
    if (line && title.where.line > header->where.line) require_no_hidden_header(title, {}, dialect_, width);
    set_layout(header->layout(line ? width : 0, legs_), header->where);
  } else if (too_short) {
    throw UserError(*too_short,
                    "the row is too short for an event; if it is a title, put '#' before it, or a header "
                    "E1 px1 py1 pz1 E2 ... after it");
  } else if (is_first_table) {
    if (!line) {
      throw UserError(
          {name()}, "no event table here: expected a header E1 px1 py1 pz1 E2 ... and a row for each event");
    }
    require_no_hidden_header(title, comment, dialect_, fields_.cells.size());
    set_layout(layout_without_header(fields_.cells.size(), legs_, lines_.where()), lines_.where());
  }
  // A header below a comment has the last word.
  if (remark && (!header || remark->where.line > header->where.line)) remark->require_order_of(layout_);
  if (!line) return false;
  fields_.split(*line, dialect_);
  complete_row(*line);
  return true;
}

void EventReader::complete_row(std::string_view line) {
  if (fields_.has_open_quote) {
    const Location start = lines_.where();
    // Two stray quotes would make text of the events between them.
    const auto is_event = [this](std::string_view part) {
      Fields fields;
      fields.split(part, {.separator = dialect_.separator, .quote = '\0', .is_text = dialect_.is_text});
      return fields.numbers() >= layout_.momenta.size();
    };
    int events = is_event(line) ? 1 : 0;
    for (joined_lines_ = line; fields_.has_open_quote;) {
      const std::optional<std::string_view> more = next_line();
      if (more && is_event(*more)) ++events;
      if (!more || events > 1 || joined_lines_.size() > longest_cell)
        throw UserError(start, "a quote opens a cell, and none closes it");
      joined_lines_.append(" ").append(*more);
      if (more->find(dialect_.quote) != std::string_view::npos) fields_.split(joined_lines_, dialect_);
    }
  }
  // A last column of remarks is mostly empty.
  fields_.cells.resize(std::max(fields_.cells.size(), std::min(fields_.count, layout_.names.size())));
}

void EventReader::require_no_hidden_row(std::string_view comment) {
  const bool has_label =
      !dialect_.is_text.empty() && dialect_.is_text.front() && !layout_.names.front().empty();
  if (!has_label || dialect_.separator == ' ' || whole_line_comment(comment)->starts_with(' ')) return;
  fields_.split(comment, dialect_);
  if (fields_.numbers() < layout_.momenta.size()) return;
  throw UserError(
      lines_.where(),
      "'{:.40}' may be a label or begin a comment; put a label in quotes, or a blank after a comment's sign",
      fields_.cells.front());
}

bool EventReader::next_row() {
  if (std::exchange(row_is_waiting_, false)) return true;
  while (const auto line = next_line()) {
    const bool is_comment = whole_line_comment(*line).has_value();
    if (!is_comment) fields_.split(*line, dialect_);
    const std::size_t first = layout_.momenta.front();
    const bool looks_like_row =
        !is_comment && first < fields_.cells.size() && begins_as_number(fields_.cells[first]);
    // Tables that were joined end to end each bring their header.
    if (!looks_like_row && find_heading(*line, lines_.where())) return start_table(line);
    if (is_comment) {
      require_no_hidden_row(*line);
    } else if (!fields_.cells.empty()) {
      complete_row(*line);
      return true;
    }
  }
  return false;
}

double EventReader::number_in(std::size_t column) {
  const std::string_view field = fields_.cells[column];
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
  if (fields_.cells.size() != layout_.names.size()) {
    throw UserError(lines_.where(), "the row is too {}: it has {} columns, but line {} has {} ({} to {})",
                    fields_.cells.size() < layout_.names.size() ? "short" : "long", fields_.cells.size(),
                    layout_line_, layout_.names.size(), layout_.names.front(), layout_.names.back());
  }
  numbers_.clear();
  for (const std::size_t column : layout_.momenta) chunk.momenta.push_back(number_in(column));
  if (layout_.alpha_s) {
    const double alpha_s = chunk.alpha_s.emplace_back(number_in(*layout_.alpha_s));
    if (!layout_.has_header && (alpha_s < least_unnamed_alpha_s || alpha_s >= beyond_unnamed_alpha_s)) {
      throw UserError(
          lines_.where(),
          "event {}: without a header the last column is alpha_s, but {} looks like a weight or a scale; "
          "name the columns in a first line, E1 px1 py1 pz1 E2 ... and then 'weight' or 'alpha_s'",
          events_read_ + 1, alpha_s);
    }
  }
  if (layout_.random_helicity) chunk.random_helicity.push_back(number_in(*layout_.random_helicity));
  if (layout_.random_colour) chunk.random_colour.push_back(number_in(*layout_.random_colour));
  if (layout_.random_diagram) chunk.random_diagram.push_back(number_in(*layout_.random_diagram));
  for (const std::size_t column : layout_.parameters) chunk.parameters.push_back(number_in(column));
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
