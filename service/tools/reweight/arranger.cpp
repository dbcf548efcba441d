#include "service/tools/reweight/arranger.h"

#include "service/tools/reweight/frame.h"

namespace feynjit::reweight {

Arranger::Arranger(const ProcessCard& card, Process& process, std::optional<Frame> frame,
                   std::vector<int> frame_legs)
    : process_(process),
      matcher_(card, process, {}),
      boosts_(frame ? frame == Frame::partonic : is_polarised(card)),
      frame_legs_(std::move(frame_legs)) {}

std::int32_t Arranger::helicity_number(std::size_t subprocess, const std::vector<int>& helicities) {
  const auto [entry, is_new] = helicity_numbers_.try_emplace(subprocess);
  auto& numbers = entry->second;
  if (is_new) {
    for (const std::vector<int>& row : process_.helicities(subprocess))
      numbers.emplace(row, static_cast<std::int32_t>(numbers.size() + 1));
  }
  const auto found = numbers.find(helicities);
  return found != numbers.end() ? found->second : 0;
}

std::map<std::size_t, ArrangedEvents> Arranger::arrange(std::span<const lhe::Event> events,
                                                        const std::function<EventPlace(std::size_t)>& place) {
  std::map<std::size_t, ArrangedEvents> batches;
  std::vector<Momentum> momenta;
  std::vector<int> helicities;
  for (std::size_t index = 0; index < events.size(); ++index) {
    const lhe::Event& event = events[index];
    const Matching& matching = matcher_.match(event);
    if (matching.matches.empty()) {
      throw UserError(place(index).location(),
                      "event {}: {} matches no subprocess of the process card; `feynjit info` lists them",
                      place(index).number, describe(event, process_.model()));
    }
    momenta.clear();
    for (const int external : matching.externals) momenta.push_back(event.entries[external].momentum);
    if (boosts_) boost_to_partonic_frame(momenta, matching.incoming, frame_legs_, place(index));
    for (const Match& match : matching.matches) {
      ArrangedEvents& batch = batches[match.subprocess];
      helicities.clear();
      for (const int at : match.places) {
        batch.entries.push_back(matching.externals[at]);
        batch.momenta.insert(batch.momenta.end(), momenta[at].begin(), momenta[at].end());
        helicities.push_back(event.entries[matching.externals[at]].helicity);
      }
      batch.events.push_back(static_cast<std::int64_t>(index));
      batch.alpha_s.push_back(event.alpha_s);
      batch.helicity.push_back(helicity_number(match.subprocess, helicities));
    }
  }
  return batches;
}

}  // namespace feynjit::reweight
