#include "service/hosts/capi/batches.h"

#include "service/engine/frontend/phase_space.h"

namespace feynjit::capi {
namespace {

static_assert(static_cast<int>(EventStatus::bad_input) == FJ_EVENT_BAD_INPUT &&
              static_cast<int>(EventStatus::not_finite) == FJ_EVENT_NOT_FINITE &&
              static_cast<int>(EventStatus::bad_channel) == FJ_EVENT_BAD_CHANNEL &&
              static_cast<int>(EventStatus::bad_random_number) == FJ_EVENT_BAD_RANDOM_NUMBER &&
              static_cast<int>(EventStatus::bad_helicity) == FJ_EVENT_BAD_HELICITY &&
              static_cast<int>(EventStatus::bad_momenta) == FJ_EVENT_BAD_MOMENTA);

Memory memory_of(std::uint64_t flags, std::uint64_t other_known_flags) {
  if ((flags & ~(other_known_flags | FJ_DEVICE_MEMORY)) != 0)
    throw UserError({}, "the flags {:#x} hold one that does not apply here", flags);
  return (flags & FJ_DEVICE_MEMORY) != 0 ? Memory::device : Memory::host;
}

std::size_t or_else(std::size_t stride, std::size_t usual) { return stride != 0 ? stride : usual; }

ResultRows view(const fj_rows& rows) { return {rows.data, rows.event_stride, or_else(rows.entry_stride, 1)}; }

Results view(const fj_results& results) {
  return {.values = results.values,
          .status = reinterpret_cast<EventStatus*>(results.status),
          .orders = results.orders,
          .errors = results.errors,
          .weighted = results.weighted,
          .at_helicity = results.at_helicity,
          .helicity = results.helicity,
          .colour = results.colour,
          .diagram = results.diagram,
          .shares = view(results.shares),
          .helicity_values = view(results.helicity_values),
          .amplitudes = view(results.amplitudes)};
}

Events view(const fj_events& events, std::size_t legs) {
  return {.count = events.count,
          .momenta = events.momenta,
          .event_stride = or_else(events.event_stride, 4 * legs),
          .component_stride = or_else(events.component_stride, 1),
          .alpha_s = events.alpha_s,
          .memory = memory_of(events.flags, FJ_COUNT_FROM_ZERO),
          .stream = events.stream,
          .channel = events.channel,
          .colour_channel = events.colour_channel,
          .helicity = events.helicity,
          .random_helicity = events.random_helicity,
          .random_colour = events.random_colour,
          .random_diagram = events.random_diagram,
          .first_number = (events.flags & FJ_COUNT_FROM_ZERO) != 0 ? 0 : 1};
}

/// An event stride of zero lays events end to end, where other strides would make them overlap.
void check_strides(const fj_events& events, const fj_results& results, std::size_t legs) {
  if (events.count < 2) return;
  const std::size_t of_component = or_else(events.component_stride, 1);
  const std::size_t last = (legs - 1) * or_else(events.leg_stride, 4 * of_component) + 3 * of_component;
  if (events.event_stride == 0 && last >= 4 * legs)
    throw UserError({}, "with these strides the events would overlap; give fj_events.event_stride too");
  for (const fj_rows& rows : {results.shares, results.helicity_values, results.amplitudes}) {
    if (rows.data != nullptr && rows.event_stride == 0 && rows.entry_stride > 1)
      throw UserError({}, "with an entry_stride the rows would overlap; give fj_rows.event_stride too");
  }
}

/// The legs that each event has room for.
std::size_t room_for_legs(Session& session, std::int32_t subprocess, std::size_t given) {
  const std::vector<SubprocessInfo>& all = session.process().subprocesses();
  std::size_t longest = subprocess == FJ_ALL ? 0 : session.checked(subprocess);
  for (std::size_t index = 0; subprocess == FJ_ALL && index < all.size(); ++index) {
    if (session.legs(index) > session.legs(longest)) longest = index;
  }
  const std::size_t legs = session.legs(longest);
  if (given == 0 || given == legs) return legs;
  throw UserError({}, "the events have {} legs, and {} has {}", given, all[longest].name, legs);
}

}  // namespace

void evaluate(Session& session, std::int32_t subprocess, const fj_events& events, const fj_results& results) {
  const std::size_t legs = room_for_legs(session, subprocess, events.legs);
  Events batch = view(events, legs);
  if (batch.count == 0) return;
  required(batch.momenta, "fj_events.momenta");
  required(results.values, "fj_results.values");
  check_strides(events, results, legs);
  if ((subprocess == FJ_ALL) != (events.subprocess != nullptr))
    throw UserError({}, "FJ_ALL and fj_events.subprocess go together");
  Process& process = session.process();
  session.leg_order.arrange(batch, events.leg_stride, legs, process.options());
  if (subprocess == FJ_ALL) {
    process.evaluate({reinterpret_cast<const std::uint32_t*>(events.subprocess), batch.count}, batch,
                     view(results));
  } else {
    process.evaluate(subprocess, batch, view(results));
  }
  session.leg_order.release(batch);
}

}  // namespace feynjit::capi

using namespace feynjit;
using namespace feynjit::capi;

fj_status fj_evaluate(fj_process* process, int32_t subprocess, const fj_events* events,
                      const fj_results* results) {
  return with_session(process, [&](Session& session) {
    evaluate(session, subprocess, sized(events, "fj_events"), sized(results, "fj_results"));
  });
}

fj_status fj_random_events(fj_process* process, int32_t subprocess, const fj_random* request, double* momenta,
                           double* alpha_s) {
  return with_session(process, [&](Session& session) {
    const std::size_t index = session.checked(subprocess);
    const fj_random& asked = sized(request, "fj_random");
    if (asked.count == 0) return;
    const double energy = asked.energy != 0 ? asked.energy : usual_energy(session.process(), index);
    session.process().random_events(index, {asked.count, asked.first, asked.seed, energy},
                                    memory_of(asked.flags, 0), required(momenta, "the array of momenta"),
                                    required(alpha_s, "the array of alpha_s"));
  });
}
