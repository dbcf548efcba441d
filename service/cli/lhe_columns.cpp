#include "service/cli/lhe_columns.h"

#include "ir/support/text.h"
#include "service/cli/setup.h"
#include "service/cli/subprocess_choice.h"
#include "service/cli/words.h"
#include "service/engine/input_faults.h"
#include "service/engine/process_numbering.h"

namespace feynjit::cli {
namespace {

Options with_bwcutoff_of(const reweight::RunSettings& run, Options options) {
  options.bwcutoff = run.bwcutoff.value_or(options.bwcutoff);
  return options;
}

/// An event's own helicity is that in the partonic frame.
std::optional<reweight::Frame> frame_for_columns(const Request& request) {
  const bool reads_helicity = outputs_for(request.columns).completed().has(Output::at_helicity);
  return request.frame || !reads_helicity ? request.frame : reweight::Frame::partonic;
}

}  // namespace

LheColumns::LheColumns(const Request& request, const ProcessCard& card, const Parameters& parameters,
                       Options options, const reweight::RunSettings& run)
    : request_(request),
      process_(card, with_bwcutoff_of(run, std::move(options))),
      arranger_(card, process_, frame_for_columns(request), run.frame_legs),
      choices_(request) {
  if (request.helicity == reweight::Helicity::event) {
    throw UserError({},
                    "--helicity event goes with the value alone; beside other columns, `at_helicity` is the "
                    "value for each event's own helicities");
  }
  process_.set_parameters(parameters);
  if (request.subprocess || request.numbering) only_subprocess_ = choose_one(request, process_);
  if (request.numbering) use_numbering(process_, only_subprocess_.value_or(0), *request.numbering);
}

void LheColumns::require_one_way(const Batches& batches, const lhe::Chunk& chunk) const {
  std::vector<bool> has_row(chunk.events.size());
  for (const auto& [subprocess, batch] : batches) {
    if (only_subprocess_ && subprocess != *only_subprocess_) {
      const EventPlace place = chunk.place(batch.events[0]);
      throw UserError(place.location(),
                      "event {}: it is one of {}, but --subprocess picks {}; drop the option", place.number,
                      process_.subprocesses()[subprocess].name,
                      process_.subprocesses()[*only_subprocess_].name);
    }
    for (const std::int64_t event : batch.events) {
      if (has_row[event]) {
        throw UserError(chunk.place(event).location(),
                        "event {}: it fits the process in several ways, which its process number and mothers "
                        "don't tell apart; without --columns, their values are added",
                        chunk.place(event).number);
      }
      has_row[event] = true;
    }
  }
}

void LheColumns::compile_what_is_new(const Batches& batches) {
  std::vector<std::size_t> fresh;
  for (const auto& entry : batches) {
    if (tables_.try_emplace(entry.first, request_, process_, entry.first).second)
      fresh.push_back(entry.first);
  }
  if (fresh.size() > 1) process_.compile(fresh, tables_.at(fresh[0]).needs());
  for (const std::size_t subprocess : fresh)
    compile_to_run(process_, subprocess, tables_.at(subprocess).needs());
}

EventChunk LheColumns::rows_for(std::size_t subprocess, reweight::ArrangedEvents& batch,
                                std::uint64_t first) {
  EventChunk rows{.count = batch.events.size(),
                  .momenta = std::move(batch.momenta),
                  .alpha_s = std::move(batch.alpha_s),
                  .helicity = std::move(batch.helicity)};
  // A file has neither channels nor random numbers. They are those of the random event with the same number.
  EventChunk drawn{.count = 1};
  for (const std::int64_t event : batch.events) {
    drawn.first = first + event;
    choices_.draw(drawn, process_, subprocess);
    rows.channel.insert(rows.channel.end(), drawn.channel.begin(), drawn.channel.end());
    rows.random_helicity.push_back(drawn.random_helicity[0]);
    rows.random_colour.push_back(drawn.random_colour[0]);
    rows.random_diagram.push_back(drawn.random_diagram[0]);
  }
  return rows;
}

std::string LheColumns::fault(EventStatus status, std::size_t subprocess, const Events& events,
                              std::size_t row) const {
  const std::string& name = process_.subprocesses()[subprocess].name;
  if (status == EventStatus::bad_helicity)
    return fmt::format("its helicities are unknown, or none that {} can have", name);
  if (status == EventStatus::not_finite)
    return "the value is not finite, as on the pole of a propagator without a width";
  return fmt::format("in {}, {}", name,
                     mistaken_input(process_, subprocess, events, row).value_or("the momenta do not fit"));
}

std::string LheColumns::text(const lhe::Chunk& chunk, std::span<const lhe::Event> events) {
  Batches batches = arranger_.arrange(events, [&chunk](std::size_t index) { return chunk.place(index); });
  require_one_way(batches, chunk);
  compile_what_is_new(batches);
  std::vector<std::string_view> lines(events.size());
  std::map<std::size_t, std::string> faults;  // the first of each batch
  for (auto& [subprocess, batch] : batches) {
    const EventChunk rows = rows_for(subprocess, batch, chunk.first);
    Events given{.count = rows.count, .momenta = rows.momenta.data(), .alpha_s = rows.alpha_s.data()};
    choices_.hand_over(rows, given);
    ResultTable& table = tables_.at(subprocess);
    process_.evaluate(subprocess, given, table.make_room(rows.count));
    const std::span<const EventStatus> status = table.status();
    const auto bad = std::ranges::find_if(status, [](EventStatus one) { return one != EventStatus::ok; });
    if (bad != status.end() && !request_.has_column(Column::status)) {
      const auto row = static_cast<std::size_t>(bad - status.begin());
      faults[batch.events[row]] = fault(*bad, subprocess, given, row);
    }
    const std::vector<std::string_view> own = split_lines(table.text(rows));
    for (std::size_t row = 0; row < rows.count; ++row) lines[batch.events[row]] = own.at(row);
  }
  if (!faults.empty()) {
    const EventPlace place = chunk.place(faults.begin()->first);
    throw UserError(place.location(), "event {}: {}; add `status` to --columns to mark such events and go on",
                    place.number, faults.begin()->second);
  }
  return lines.empty() ? "" : fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace feynjit::cli
