// Changes of the parameters after which the events would need other momenta, so that no weight can serve.
#pragma once

#include <map>
#include <string>

#include "ir/model/parameters.h"
#include "service/formats/lhe/event.h"

namespace feynjit::reweight {

/// For each particle code, why an event can't have it, and the way out.
struct KinematicChanges {
  std::map<int, std::string> external;   ///< its mass has changed
  std::map<int, std::string> resonance;  ///< its peak has changed, which MadEvent had widened

  KinematicChanges(const Parameters& before, const Parameters& after, double small_width_treatment);

  /// Null if a weight can describe the event.
  [[nodiscard]] const std::string* obstacle(const lhe::Event& event) const;
};

}  // namespace feynjit::reweight
