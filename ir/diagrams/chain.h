// One choice of particles for a process line, with one choice for each of its decays.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "ir/cards/process_card.h"

namespace feynjit {

struct Chain;

struct ChainLeg {
  int particle = 0;
  std::vector<int> helicities;  ///< empty for all
  std::shared_ptr<const Chain> decay;
};

struct Chain {
  const ProcessLine* line = nullptr;
  std::vector<ChainLeg> incoming, outgoing;
  std::optional<int> weighted_limit;  ///< from the search for the lowest order
  std::uint64_t diagrams = 0, symmetry_factor = 1;
  std::uint64_t fingerprint = 0;  ///< of the line's own diagrams, whatever the order of its legs
  bool keeps_order = false;       ///< its graph numbers the legs as they stand here

  /// The outgoing particles, with decay products in place of their parents.
  [[nodiscard]] std::vector<int> final_state() const {
    std::vector<int> particles;
    for (const ChainLeg& leg : outgoing) {
      const std::vector<int> products = leg.decay ? leg.decay->final_state() : std::vector{leg.particle};
      particles.insert(particles.end(), products.begin(), products.end());
    }
    return particles;
  }
};

}  // namespace feynjit
