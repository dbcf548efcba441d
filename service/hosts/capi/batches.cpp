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

void view(const fj_rows& given, ResultRows& rows) {
  rows = {given.data, given.event_stride, or_else(given.entry_stride, 1)};
}
void view(double* given, ResultRows& rows) { rows = {given}; }
void view(std::uint8_t* given, EventStatus*& array) { array = reinterpret_cast<EventStatus*>(given); }
template <class T>
void view(T* given, T*& array) {
  array = given;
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

Results results_from(const fj_results& given) {
  Results made;
#define FJ_VIEW(name, ...) view(given.name, made.name);
  FJ_OUTPUTS(FJ_VIEW, FJ_VIEW)
  return made;
}

Events events_from(const fj_events& given, std::size_t legs) {
  Events made{.count = given.count,
              .momenta = given.momenta,
              .event_stride = or_else(given.event_stride, 4 * legs),
              .component_stride = or_else(given.component_stride, 1),
              .memory = memory_of(given.flags, FJ_COUNT_FROM_ZERO | FJ_FORGIVE_RARE_LOSSES),
              .stream = given.stream,
              .first_number = (given.flags & FJ_COUNT_FROM_ZERO) != 0 ? 0 : 1,
              .forgives_rare_losses = (given.flags & FJ_FORGIVE_RARE_LOSSES) != 0};
  FJ_INPUTS(FJ_VIEW)
#undef FJ_VIEW
  return made;
}

void check_strides(const fj_events& events, const Results& results, std::size_t legs) {
  if (events.count < 2) return;
  const std::size_t of_component = or_else(events.component_stride, 1);
  const std::size_t last = (legs - 1) * or_else(events.leg_stride, 4 * of_component) + 3 * of_component;
  if (events.event_stride == 0 && last >= 4 * legs)
    throw UserError({}, "with these strides the events would overlap; give fj_events.event_stride too");
  for (const OutputInfo& info : output_table()) {
    const AnyRows rows = rows_of(results, info.id);
    if (rows.data != nullptr && rows.event_stride == 0 && rows.entry_stride > 1)
      throw UserError({}, "with an entry_stride the rows would overlap; give fj_rows.event_stride too");
  }
}

std::string describe_outputs() {
  constexpr std::array keys = {"orders", "diagrams", "helicities", "colour-flows", "parts",         "legs",
                               "axes",   "wrt",      "terms",      "components",   "density-states"};
  std::string lines;
  const fj_results any{};
  for_each_output(any, [&](const OutputInfo& info, const auto& member) {
    lines += fmt::format("{} {} {}", info.name, type_name(info.entry),
                         reinterpret_cast<const char*>(&member) - reinterpret_cast<const char*>(&any));
    for (const Extent extent : info.extents)
      lines += fmt::format(" {}", keys[static_cast<std::size_t>(extent)]);
    lines += '\n';
  });
  return lines;
}

void evaluate(Session& session, std::int32_t subprocess, const fj_events& events, const fj_results& results) {
  const std::size_t legs = room_for_legs(session, subprocess, events.legs);
  Events batch = events_from(events, legs);
  if (batch.count == 0) return;
  required(batch.momenta, "fj_events.momenta");
  const Results wanted = results_from(results);
  if (results.values == nullptr && OutputSet(wanted).needs_sum())
    required(results.values, "fj_results.values");
  check_strides(events, wanted, legs);
  if ((subprocess == FJ_ALL) != (events.subprocess != nullptr))
    throw UserError({}, "FJ_ALL and fj_events.subprocess go together");
  const auto given = names_of(events.parameter_names, events.parameter_count);
  const std::vector<std::string> names(given.begin(), given.end());
  batch.parameter_names = names;
  batch.parameters = events.parameters;
  Process& process = session.process();
  session.leg_order.arrange(batch, events.leg_stride, legs, process.options());
  if (subprocess == FJ_ALL) {
    process.evaluate({reinterpret_cast<const std::uint32_t*>(events.subprocess), batch.count}, batch, wanted);
  } else {
    process.evaluate(subprocess, batch, wanted);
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
