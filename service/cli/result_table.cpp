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

ResultLayout layout_for(const std::vector<Column>& columns, Process& process,
                        std::optional<std::size_t> subprocess) {
  OutputSet outputs = outputs_for(columns).completed();
  outputs.add(Output::status);
  for (const OutputInfo& info : output_table()) {
    if (subprocess || !outputs.has(info.id) || !info.differs_between_subprocesses()) continue;
    throw UserError({},
                    "--columns {0} needs events of one subprocess, since each has its own {0}; pick one with "
                    "--subprocess",
                    info.name);
  }
  return {outputs, subprocess ? process.extents(*subprocess, outputs) : process.common_extents(outputs)};
}

}  // namespace

ResultTable::ResultTable(const Request& request, Process& process, std::optional<std::size_t> subprocess)
    : columns_(request.columns),
      process_(process),
      subprocess_(subprocess),
      buffers_(layout_for(columns_, process, subprocess)) {
  if (buffers_.layout().outputs.runs_over(Extent::terms))
    spdlog::info("the polynomial is in {}", fmt::join(process.options().wrt, ", "));
  if (!request.has_column(Column::orders)) return;
  const std::vector<std::string> orders = process.summary(subprocess.value_or(0)).squared_orders;
  for (std::size_t i = 0; i < orders.size(); ++i)
    spdlog::info("orders, column {} of {}: {}", i + 1, orders.size(), orders[i]);
}

Results ResultTable::make_room(std::size_t events) {
  count_ = events;
  return buffers_.make_room(events);
}

void ResultTable::append_output(Output output, std::size_t event) {
  const OutputInfo& info = info_of(output);
  const char* data = rows_of(buffers_.results(), output).data;
  const std::size_t width = info.width(buffers_.layout().extents);
  for (std::size_t k = event * width; k < (event + 1) * width; ++k) {
    if (info.entry == Entry::float64) {
      append(text_, reinterpret_cast<const double*>(data)[k]);
    } else {
      append(text_, info.entry == Entry::int32 ? reinterpret_cast<const std::int32_t*>(data)[k]
                                               : std::int32_t{data[k]});
    }
  }
}

void ResultTable::append_tags(const EventChunk& chunk, std::size_t event) {
  const auto& flows = process_.numbering(subprocess_ ? *subprocess_ : chunk.subprocess[event]).flows;
  const std::int32_t flow = buffers_.results().colour[event];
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
    case Column::tags:
      return append_tags(chunk, event);
    case Column::subprocess:
      return append(text_,
                    static_cast<std::int32_t>(subprocess_ ? *subprocess_ : chunk.subprocess[event]) + 1);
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
    default:
      return append_output(static_cast<Output>(column), event);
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
