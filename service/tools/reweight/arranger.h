// Sorts an event file's events into batches: one for each subprocess, with the legs in its order.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "service/tools/reweight/matcher.h"

namespace feynjit::reweight {

/// An event has a row for each way in which it fits.
struct ArrangedEvents {
  std::vector<std::int64_t> events;
  std::vector<std::int32_t> entries;  ///< for each leg, an index into Event::entries
  std::vector<double> momenta, alpha_s;
  /// The number of the event's own combination; zero if it is unknown, or the subprocess lacks it.
  std::vector<std::int32_t> helicity;
};

class Arranger {
 public:
  /// `process` was made from `card`. Without a `frame`, it is the partonic one if the card is polarised.
  /// `frame_legs` are those of RunSettings.
  Arranger(const ProcessCard& card, Process& process, std::optional<Frame> frame,
           std::vector<int> frame_legs);

  /// By subprocess. Throws UserError, naming `place(index)`, for an event that has none.
  std::map<std::size_t, ArrangedEvents> arrange(std::span<const lhe::Event> events,
                                                const std::function<EventPlace(std::size_t)>& place);

 private:
  std::int32_t helicity_number(std::size_t subprocess, const std::vector<int>& helicities);

  Process& process_;
  Matcher matcher_;
  bool boosts_;
  std::vector<int> frame_legs_;
  std::map<std::size_t, std::map<std::vector<int>, std::int32_t>> helicity_numbers_;
};

}  // namespace feynjit::reweight
