// The work that finding a card's diagrams may take. It is counted, so a card fares alike on every machine.
#pragma once

#include <cstdint>

#include "ir/algebra/legs.h"
#include "ir/cards/process_card.h"

namespace feynjit {

/// A step is about one look-up of a vertex. Each method throws UserError beyond its limit.
class SearchBudget {
 public:
  static constexpr std::uint64_t max_steps = 500'000'000;
  /// Of a card, together with the choices for its decays.
  static constexpr std::uint64_t max_subprocesses = 200'000;

  void spend(std::uint64_t steps, const ProcessLine& line) {
    steps_ = saturating_add(steps_, steps);
    if (steps_ <= max_steps) return;
    throw UserError(
        line.where,
        "'{:.200}' is too large: with it, finding the card's diagrams takes over {} million steps, "
        "which is the limit; take fewer legs or smaller multiparticles, or split the card",
        line.text, max_steps / 1'000'000);
  }

  void require_room(std::uint64_t subprocesses, const ProcessLine& line) const {
    if (subprocesses <= max_subprocesses - subprocesses_) return;
    throw UserError(line.where,
                    "'{:.200}' is too large: with it, the card has over {} combinations of particles, which "
                    "is the limit; take fewer legs or smaller multiparticles, or split the card",
                    line.text, max_subprocesses);
  }

  void keep_subprocess(const ProcessLine& line) {
    require_room(1, line);
    ++subprocesses_;
  }

 private:
  std::uint64_t steps_ = 0, subprocesses_ = 0;
};

}  // namespace feynjit
