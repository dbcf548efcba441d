// From the lines of a card, with their multiparticles and decays, to subprocesses.
#pragma once

#include <memory>

#include "ir/diagrams/generate.h"

namespace feynjit {

struct Subprocess {
  Chain chain;
  const DiagramGenerator* generator = nullptr;
  /// The states of the incoming particles, times the symmetry factor of the outgoing ones.
  std::uint64_t denominator = 1;
  /// It has a strong vertex, but the model has no input that an event's alpha_s could replace.
  bool lacks_alpha_s = false;
  /// Its plan serves all crossings: a leg with a negative energy counts as one on the other side.
  bool is_crossable = false;
};

/// Owns a card and everything that its subprocesses refer to.
class SubprocessList {
 public:
  /// In MadGraph's order. Throws UserError if a line or a decay has no diagram, or the card is too large.
  SubprocessList(ProcessCard card, bool split_orders);
  SubprocessList(const SubprocessList&) = delete;
  SubprocessList& operator=(const SubprocessList&) = delete;

  [[nodiscard]] const ProcessCard& card() const { return card_; }
  [[nodiscard]] const std::vector<Subprocess>& all() const { return subprocesses_; }

 private:
  ProcessCard card_;
  VertexIndex index_;
  std::vector<std::unique_ptr<DiagramGenerator>> generators_;
  std::vector<Subprocess> subprocesses_;
};

}  // namespace feynjit
