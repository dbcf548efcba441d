// Subprocesses by the codes of their particles, and sums over them.
#include "service/engine/by_codes.h"
#include "service/hosts/capi/batches.h"

namespace feynjit::capi {
namespace {

std::span<const int> list_of_codes(const std::int32_t* codes, std::size_t count, const char* name) {
  return {count > 0 ? required(codes, name) : nullptr, count};
}

Beam beam_of(const fj_beam& beam) {
  return {list_of_codes(beam.codes, beam.count, "fj_beam.codes"),
          required(beam.densities, "fj_beam.densities")};
}

void refuse_other_arrays(const fj_events& events, const Events& batch, const Results& results) {
  for_each_input(batch, [](const InputInfo& info, const auto* array) {
    if (array != nullptr && info.name != "alpha_s")
      throw UserError({}, "a sum over flavours takes no {}: alpha_s is its only input", info.name);
  });
  if (events.subprocess != nullptr) throw UserError({}, "a sum over flavours takes no subprocess");
  if (events.parameter_count != 0)
    throw UserError({}, "a sum over flavours takes no parameters for each event");
  for (const OutputInfo& info : output_table()) {
    if (OutputSet(results).has(info.id) && info.id != Output::values && info.id != Output::status)
      throw UserError({}, "a sum over flavours gives values and status, and no {}", info.name);
  }
}

void sum_flavours(Session& session, const fj_flavours& flavours, const fj_events& events,
                  const fj_results& results) {
  const std::span<const int> codes =
      list_of_codes(flavours.outgoing, flavours.outgoing_count, "fj_flavours.outgoing");
  Process& process = session.process();
  const FlavourSum& sum =
      session.flavour_sums.try_emplace({codes.begin(), codes.end()}, process, codes).first->second;
  const std::size_t legs = 2 + codes.size();
  if (events.legs != 0 && events.legs != legs)
    throw UserError({}, "the events have {} legs, and the beams and the final state have {}", events.legs,
                    legs);
  Events batch = events_from(events, legs);
  if (batch.count == 0) return;
  required(batch.momenta, "fj_events.momenta");
  const Results wanted = results_from(results);
  refuse_other_arrays(events, batch, wanted);
  check_strides(events, wanted, legs);
  if (batch.memory == Memory::host)
    session.leg_order.arrange(batch, events.leg_stride, legs, process.options());
  sum.evaluate(process, batch, {beam_of(flavours.beams[0]), beam_of(flavours.beams[1])},
               {required(wanted.values, "fj_results.values"), wanted.status, flavours.terms});
}

}  // namespace
}  // namespace feynjit::capi

using namespace feynjit;
using namespace feynjit::capi;

fj_status fj_find_by_codes(fj_process* process, size_t incoming, size_t legs, const int32_t* codes,
                           int32_t* subprocess, int32_t* order) {
  return with_session(process, [&](Session& session) {
    if (incoming > legs) throw UserError({}, "{} of {} legs cannot come in", incoming, legs);
    required(subprocess, "the place for the subprocess");
    required(order, "the place for the order");
    const std::span<const int> all = list_of_codes(codes, legs, "the list of codes");
    const Process& loaded = session.process();
    const FoundSubprocess found =
        find_by_codes(loaded.subprocesses(), loaded.model(), all.first(incoming), all.subspan(incoming));
    *subprocess = static_cast<int32_t>(found.subprocess);
    std::ranges::copy(found.legs, order);
  });
}

fj_status fj_sum_flavours(fj_process* process, const fj_flavours* flavours, const fj_events* events,
                          const fj_results* results) {
  return with_session(process, [&](Session& session) {
    sum_flavours(session, sized(flavours, "fj_flavours"), sized(events, "fj_events"),
                 sized(results, "fj_results"));
  });
}
