// A batch in which each event names its subprocess.
#include <map>

#include "service/engine/engine.h"
#include "service/engine/gpu_batches.h"
#include "service/engine/input_faults.h"
#include "service/engine/selection.h"

namespace feynjit {
namespace {

std::size_t width_of(const SubprocessInfo& info) { return 4 * (info.incoming.size() + info.outgoing.size()); }

}  // namespace

Extents Process::common_extents(OutputSet outputs) {
  for (const OutputInfo& info : output_table()) {
    if (!outputs.has(info.id) || !info.differs_between_subprocesses()) continue;
    throw UserError(
        {},
        "the output `{}` needs events of one subprocess, since each has its own orders, diagrams, "
        "helicities and flows",
        info.name);
  }
  const Extents first = extents(0, outputs);
  for (const OutputInfo& info : output_table()) {
    if (!outputs.has(info.id) || info.extents.empty()) continue;
    for (std::size_t other = 1; other < subprocesses().size(); ++other) {
      const Extents theirs = extents(other, {info.id});
      if (info.width(theirs) == info.width(first)) continue;
      const Extent extent = info.extents[0];
      throw UserError({}, "the output `{}` needs events of one subprocess, since {} has {} {} and {} has {}",
                      info.name, subprocesses()[0].name, first.length(extent),
                      extent == Extent::legs ? "legs" : "spin states", subprocesses()[other].name,
                      theirs.length(extent));
    }
  }
  return first;
}

void Process::evaluate(std::span<const std::uint32_t> subprocess_of_event, const Events& events,
                       const Results& results) {
  const OutputSet outputs(results);
  const Extents of_all = common_extents(outputs);
  if (subprocess_of_event.size() != events.count) throw UserError({}, "each event needs its subprocess");
  if (events.count > 0 && events.momenta == nullptr) throw UserError({}, "a batch needs momenta");
  Events rows = events;
  std::size_t components = 0;
  for (const SubprocessInfo& info : subprocesses()) components = std::max(components, width_of(info));
  if (events.event_stride == 0) rows.event_stride = components;
  if (events.memory == Memory::device) {
    return engine_->first_card().batches().evaluate_mixed(
        subprocess_of_event.data(), subprocesses().size(), components, rows, results, of_all,
        [this](std::size_t subprocess, const Events& some, const Results& theirs) {
          evaluate(subprocess, some, theirs);
        });
  }
  std::map<std::uint32_t, std::vector<std::size_t>> members;
  for (std::size_t event = 0; event < events.count; ++event) {
    if (subprocess_of_event[event] >= subprocesses().size()) {
      throw UserError({}, "event {} names subprocess {}, and the card has {}; both count from 0", event,
                      subprocess_of_event[event], subprocesses().size());
    }
    members[subprocess_of_event[event]].push_back(event);
  }
  // The status lets an error name the event by its place in the whole batch.
  std::vector<EventStatus> status(results.status == nullptr ? events.count : 0);
  Results with_status = results;
  if (results.status == nullptr) with_status.status = status.data();
  for (const auto& member : members) {
    evaluate_selection(
        member.second, rows, with_status, extents(member.first, outputs),
        [&](const Events& some, const Results& theirs) { evaluate(member.first, some, theirs); });
  }
  for (std::size_t event = 0; event < status.size(); ++event) {
    if (status[event] == EventStatus::ok || status[event] == EventStatus::not_finite) continue;
    if (status[event] == EventStatus::bad_input || status[event] == EventStatus::bad_momenta) {
      refuse_mistaken_input(*this, subprocess_of_event[event], rows, event);
      continue;
    }
    throw UserError(
        {},
        "event {}: its subprocess has no such channel or helicity, or a random number lies outside [0, 1]",
        event + events.first_number);
  }
}

}  // namespace feynjit
