// The events of a file as batches of a process.
#include <utility>

#include <spdlog/spdlog.h>

#include "feynjit/lhe.h"
#include "service/hosts/capi/handles.h"
#include "service/tools/reweight/arranger.h"

namespace feynjit::capi {
namespace {

EventPlace place_in_file(const fj_lhe_events& given, std::size_t index) {
  return {given.file != nullptr ? given.file : "", 0, static_cast<std::uint64_t>(given.number[index])};
}

lhe::Event event_from(const fj_lhe_events& given, std::size_t index) {
  lhe::Event event{.process = given.process[index], .alpha_s = given.alpha_s[index]};
  for (std::size_t k = index * given.particles; k < (index + 1) * given.particles; ++k) {
    const int mother = given.mothers[2 * k];
    if (mother < 0 || std::cmp_greater(mother, given.particles)) {
      const EventPlace place = place_in_file(given, index);
      throw UserError(place.location(), "event {}: the mother {} is not one of its particles", place.number,
                      mother);
    }
    lhe::Entry& entry =
        event.entries.emplace_back(lhe::Entry{given.pdg[k], given.status[k], mother, given.helicity[k]});
    std::copy_n(given.momenta + 4 * k, 4, entry.momentum.begin());
  }
  return event;
}

std::vector<lhe::Event> file_events_from(const fj_lhe_events& given, double usual_alpha_s) {
  for (const void* array :
       std::initializer_list<const void*>{given.number, given.process, given.alpha_s, given.pdg, given.status,
                                          given.helicity, given.mothers, given.momenta}) {
    if (given.count > 0) required(array, "an array of fj_lhe_events");
  }
  std::vector<lhe::Event> events;
  bool has_warned = false;
  for (std::size_t index = 0; index < given.count; ++index) {
    double& alpha_s = events.emplace_back(event_from(given, index)).alpha_s;
    if (alpha_s > 0) continue;
    alpha_s = usual_alpha_s;
    if (!std::exchange(has_warned, true)) {
      spdlog::warn("{}some events have no alpha_s, so the param card's {} serves",
                   place_in_file(given, index).location().prefix(), alpha_s);
    }
  }
  return events;
}

std::optional<reweight::Frame> frame_from(std::int32_t frame) {
  if (frame == FJ_FRAME_USUAL) return std::nullopt;
  if (frame != FJ_FRAME_FILE && frame != FJ_FRAME_PARTONIC)
    throw UserError({}, "there is no frame {}", frame);
  return frame == FJ_FRAME_FILE ? reweight::Frame::file : reweight::Frame::partonic;
}

}  // namespace
}  // namespace feynjit::capi

using namespace feynjit;
using namespace feynjit::capi;

fj_status fj_lhe_match(fj_process* process, const fj_lhe_events* events, int32_t frame,
                       const fj_lhe_batch** batches, size_t* count) {
  return with_session(process, [&](Session& session) {
    thread_local std::map<std::size_t, reweight::ArrangedEvents> arranged;
    thread_local std::vector<fj_lhe_batch> answer;
    const fj_lhe_events given = sized(events, "fj_lhe_events");
    std::vector<int> frame_legs;
    for (std::uint64_t bits = given.frame_legs; bits != 0; bits &= bits - 1)
      frame_legs.push_back(std::countr_zero(bits));
    Process& loaded = session.process();
    arranged = reweight::Arranger(session.recipe.card, loaded, frame_from(frame), std::move(frame_legs))
                   .arrange(file_events_from(given, loaded.parameters().alpha_s()),
                            [&given](std::size_t index) { return place_in_file(given, index); });
    answer.clear();
    for (const auto& [subprocess, batch] : arranged) {
      answer.push_back({subprocess, batch.events.size(), session.legs(subprocess), batch.events.data(),
                        batch.entries.data(), batch.momenta.data(), batch.alpha_s.data(),
                        batch.helicity.data()});
    }
    *required(batches, "the place for the batches") = answer.data();
    *required(count, "the place for the count") = answer.size();
  });
}
