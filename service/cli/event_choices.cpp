#include "service/cli/event_choices.h"

#include <algorithm>
#include <cmath>

#include "kernels/runtime/rambo.h"
#include "service/cli/words.h"

namespace feynjit::cli {
namespace {

bool has_any(const Request& request, std::initializer_list<Column> columns) {
  return std::ranges::find_first_of(request.columns, columns) != request.columns.end();
}

bool implies(const Request& request, Output output) {
  return outputs_for(request.columns).completed().has(output);
}

template <class Number>
const Number* array_if(bool is_needed, const std::vector<Number>& column) {
  return is_needed && !column.empty() ? column.data() : nullptr;
}

std::size_t index_below(std::size_t count, double random) {
  return std::min(count - 1, static_cast<std::size_t>(random * static_cast<double>(count)));
}

}  // namespace

EventChoices::EventChoices(const Request& request)
    : seed_(request.seed),
      picks_diagram_(has_any(request, {Column::diagram, Column::diagram_at_helicity})),
      channel_(has_any(
          request, {Column::weighted, Column::colour, Column::tags, Column::diagram, Column::channel,
                    Column::weighted_at_helicity, Column::colour_at_helicity, Column::diagram_at_helicity})),
      helicity_(implies(request, Output::at_helicity) || has_any(request, {Column::given_helicity})),
      random_helicity_(implies(request, Output::sampled) ||
                       has_any(request, {Column::helicity, Column::random_helicity})),
      random_colour_(has_any(
          request, {Column::colour, Column::colour_at_helicity, Column::tags, Column::random_colour})),
      random_diagram_(picks_diagram_ || has_any(request, {Column::random_diagram})) {}

void EventChoices::check_table(const EventReader& table) const {
  const TableLayout& layout = table.layout();
  const auto refuse = [&table](bool is_missing, const char* name, const char* content) {
    if (is_missing) {
      throw UserError({table.name()}, "the table has no column '{}', which --columns needs: {}", name,
                      content);
    }
  };
  constexpr const char* uniform = "a random number from 0 to 1 for each event";
  refuse(helicity_ && !layout.helicity, "helicity", "the number of each event's own");
  refuse(channel_ && !picks_diagram_ && !layout.channel, "channel",
         "the number of each event's diagram; or add `diagram` to --columns, which picks one");
  refuse(random_helicity_ && !layout.random_helicity, "rnd_helicity", uniform);
  refuse(random_colour_ && !layout.random_colour, "rnd_colour", uniform);
  refuse(random_diagram_ && !layout.random_diagram && !(picks_diagram_ && layout.channel), "rnd_diagram",
         uniform);
}

void EventChoices::check_event(const EventChunk& chunk, std::size_t event, const EventPlace& place) const {
  if (picks_diagram_ && chunk.random_diagram.empty() && chunk.channel[event] == 0) {
    throw UserError(place.location(),
                    "event {}: it has no channel, and the table has no column 'rnd_diagram' to pick one",
                    place.number);
  }
}

void EventChoices::draw(EventChunk& chunk, Process& process, std::size_t subprocess) const {
  // A channel would take the place of the pick.
  const bool draws_channel = channel_ && !picks_diagram_;
  const Numbering* numbering = draws_channel ? &process.numbering(subprocess) : nullptr;
  const std::size_t helicities = helicity_ ? process.helicities(subprocess).size() : 0;
  chunk.channel.resize(draws_channel && !numbering->channels.empty() ? chunk.count : 0);
  chunk.helicity.resize(helicity_ ? chunk.count : 0);
  for (auto* column : {&chunk.random_helicity, &chunk.random_colour, &chunk.random_diagram})
    column->resize(chunk.count);
  for (std::size_t event = 0; event < chunk.count; ++event) {
    // Not the stream of the momenta, with which the choices must not correlate.
    auto stream = runtime::RamboStream::of_event(runtime::RamboStream::mix(~seed_), chunk.first + event);
    for (auto* column : {&chunk.random_helicity, &chunk.random_colour, &chunk.random_diagram})
      (*column)[event] = stream.uniform();
    const double for_channel = stream.uniform(), for_helicity = stream.uniform();
    if (!chunk.channel.empty()) {
      const Channel& channel = numbering->channels[index_below(numbering->channels.size(), for_channel)];
      chunk.channel[event] = static_cast<std::int32_t>(channel.diagram);
    }
    if (helicity_)
      chunk.helicity[event] = static_cast<std::int32_t>(index_below(helicities, for_helicity) + 1);
  }
}

void EventChoices::hand_over(const EventChunk& chunk, Events& events) const {
  events.channel = array_if(channel_, chunk.channel);
  events.helicity = array_if(helicity_, chunk.helicity);
  events.random_helicity = array_if(random_helicity_, chunk.random_helicity);
  events.random_colour = array_if(random_colour_, chunk.random_colour);
  events.random_diagram = array_if(random_diagram_, chunk.random_diagram);
}

std::string EventChoices::fault(EventStatus status, const EventChunk& chunk, std::size_t event,
                                const Numbering& numbering) const {
  if (status == EventStatus::bad_channel) {
    return fmt::format(
        "{} is not one of the {} diagrams that are channels, which `feynjit info --list-numbering` shows",
        chunk.channel.at(event), numbering.channels.size());
  }
  if (status == EventStatus::bad_helicity)
    return fmt::format("helicity {} is not a number from 1 to {}", chunk.helicity.at(event),
                       numbering.helicities.size());
  Events given;
  hand_over(chunk, given);
  for (const auto& [name, column] : {std::pair{"rnd_helicity", given.random_helicity},
                                     {"rnd_colour", given.random_colour},
                                     {"rnd_diagram", given.random_diagram}}) {
    if (column != nullptr && (column[event] < 0 || column[event] > 1 || std::isnan(column[event])))
      return fmt::format("{} is {}, and must lie between 0 and 1", name, column[event]);
  }
  throw InternalError(__FILE__, __LINE__, "the status blames an input that is wrong");
}

}  // namespace feynjit::cli
