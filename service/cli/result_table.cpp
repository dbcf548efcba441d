#include "service/cli/result_table.h"

#include <array>
#include <charconv>

#include <spdlog/spdlog.h>

#include "service/cli/words.h"

namespace feynjit::cli {
namespace {

/// 17 significant digits, which identify a double. At a fixed precision, to_chars is faster than fmt.
void append(std::string& text, double number) {
  std::array<char, 32> digits{};
  const auto written = std::to_chars(digits.begin(), digits.end(), number, std::chars_format::scientific, 16);
  text.append(digits.data(), written.ptr);
  text += ' ';
}

void append(std::string& text, std::int32_t number) { text += std::to_string(number) + ' '; }

template <class Number>
void append(std::string& text, std::span<const Number> numbers) {
  for (const Number number : numbers) append(text, number);
}

/// An input of the event, or what stands in for a column that its table lacks.
template <class Number>
Number input(const std::vector<Number>& column, std::size_t event, Number absent) {
  return column.empty() ? absent : column[event];
}

std::size_t announce_orders(const std::vector<std::string>& orders) {
  for (std::size_t i = 0; i < orders.size(); ++i)
    spdlog::info("orders, column {} of {}: {}", i + 1, orders.size(), orders[i]);
  return orders.size();
}

}  // namespace

ResultTable::ResultTable(const Request& request, Process& process, std::optional<std::size_t> subprocess)
    : columns_(request.columns), process_(process), subprocess_(subprocess) {
  for (const Column column : columns_) size_column(column);
}

std::size_t ResultTable::only_subprocess(Column column) const {
  if (subprocess_) return *subprocess_;
  throw UserError({},
                  "--columns {0} needs events of one subprocess, since each has its own {0}; pick one with "
                  "--subprocess",
                  column_words().word_for(column));
}

void ResultTable::size_column(Column column) {
  switch (column) {
    case Column::orders:
      orders_.width = announce_orders(process_.summary(only_subprocess(column)).squared_orders);
      break;
    case Column::error:
      errors_.width = 1;
      break;
    case Column::weighted:
      weighted_.width = 1;
      break;
    case Column::helicity:
      helicity_.width = 1;
      break;
    case Column::colour:
    case Column::tags:
      colour_.width = 1;
      break;
    case Column::diagram:
      diagram_.width = 1;
      break;
    case Column::at_helicity:
      at_helicity_.width = 1;
      break;
    case Column::shares:
      shares_.width = process_.subprocesses()[only_subprocess(column)].diagrams;
      break;
    case Column::helicity_values:
      helicity_values_.width = process_.numbering(only_subprocess(column)).helicities.size();
      break;
    case Column::amplitudes: {
      const Numbering& numbering = process_.numbering(only_subprocess(column));
      amplitudes_.width = 2 * numbering.helicities.size() * numbering.flows.size();
      break;
    }
    default:
      break;
  }
}

Detail ResultTable::detail() const {
  if (weighted_.width + diagram_.width + shares_.width > 0) return Detail::diagrams;
  const std::size_t by_helicity =
      helicity_.width + colour_.width + at_helicity_.width + helicity_values_.width + amplitudes_.width;
  return by_helicity > 0 ? Detail::helicities : Detail::value;
}

std::size_t ResultTable::row_numbers() const {
  return orders_.width + shares_.width + helicity_values_.width + amplitudes_.width;
}

Results ResultTable::make_room(std::size_t events) {
  status_.resize(events);
  return {.values = values_.make_room(events),
          .status = status_.data(),
          .orders = orders_.make_room(events),
          .errors = errors_.make_room(events),
          .weighted = weighted_.make_room(events),
          .at_helicity = at_helicity_.make_room(events),
          .helicity = helicity_.make_room(events),
          .colour = colour_.make_room(events),
          .diagram = diagram_.make_room(events),
          .shares = {shares_.make_room(events)},
          .helicity_values = {helicity_values_.make_room(events)},
          .amplitudes = {amplitudes_.make_room(events)}};
}

void ResultTable::append_tags(const EventChunk& chunk, std::size_t event) {
  const auto& flows = process_.numbering(subprocess_ ? *subprocess_ : chunk.subprocess[event]).flows;
  const std::int32_t flow = colour_.numbers[event];
  for (std::size_t leg = 0; leg < chunk.momenta.size() / chunk.count / 4; ++leg) {
    const ColourTags tags = flow > 0 ? flows.at(flow - 1).at(leg) : ColourTags{};
    append(text_, tags.colour);
    append(text_, tags.anticolour);
  }
}

void ResultTable::append_column(Column column, const EventChunk& chunk, std::size_t event) {
  constexpr double no_random_number = 0.5;
  const std::size_t components = chunk.momenta.size() / chunk.count;
  switch (column) {
    case Column::value:
      return append(text_, values_.row(event));
    case Column::status:
      return append(text_, static_cast<std::int32_t>(status_[event]));
    case Column::orders:
      return append(text_, orders_.row(event));
    case Column::error:
      return append(text_, errors_.row(event));
    case Column::weighted:
      return append(text_, weighted_.row(event));
    case Column::helicity:
      return append(text_, helicity_.row(event));
    case Column::colour:
      return append(text_, colour_.row(event));
    case Column::tags:
      return append_tags(chunk, event);
    case Column::diagram:
      return append(text_, diagram_.row(event));
    case Column::at_helicity:
      return append(text_, at_helicity_.row(event));
    case Column::shares:
      return append(text_, shares_.row(event));
    case Column::helicity_values:
      return append(text_, helicity_values_.row(event));
    case Column::amplitudes:
      return append(text_, amplitudes_.row(event));
    case Column::momenta:
      return append(text_, std::span(chunk.momenta).subspan(event * components, components));
    case Column::alpha_s:
      return append(text_, chunk.alpha_s.empty() ? process_.parameters().alpha_s() : chunk.alpha_s[event]);
    case Column::channel:
      return append(text_, input(chunk.channel, event, 0));
    case Column::given_helicity:
      return append(text_, input(chunk.helicity, event, 0));
    case Column::random_helicity:
      return append(text_, input(chunk.random_helicity, event, no_random_number));
    case Column::random_colour:
      return append(text_, input(chunk.random_colour, event, no_random_number));
    case Column::random_diagram:
      return append(text_, input(chunk.random_diagram, event, no_random_number));
  }
}

std::string_view ResultTable::text(const EventChunk& chunk) {
  text_.clear();
  for (std::size_t event = 0; event < chunk.count; ++event) {
    for (const Column column : columns_) append_column(column, chunk, event);
    if (text_.ends_with(' ')) text_.pop_back();
    text_ += '\n';
  }
  return text_;
}

}  // namespace feynjit::cli
