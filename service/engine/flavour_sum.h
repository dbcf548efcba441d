// The sum over a card's subprocesses of f1(a) f2(b) |M|^2, for the caller's parton densities.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "service/engine/process.h"

namespace feynjit {

struct Beam {
  std::span<const int> codes;
  const double* densities = nullptr;  ///< [event][code]
};

struct FlavourResults {
  double* values = nullptr;
  /// Without it, an event with bad momenta or too large an alpha_s is a UserError.
  EventStatus* status = nullptr;
  double* terms = nullptr;  ///< optional: [event][subprocess of the card]
};

/// It holds for any parameters, and for any process of the same card.
class FlavourSum {
 public:
  /// The events' outgoing legs follow the codes, which may be `any_massless`. Throws UserError if no
  /// subprocess has two beams and this final state.
  FlavourSum(const Process& process, std::span<const int> outgoing);

  /// For events in host memory, whose only input is alpha_s.
  void evaluate(Process& process, const Events& events, const std::array<Beam, 2>& beams,
                const FlavourResults& results) const;

  /// The matrix elements that an event takes.
  [[nodiscard]] std::size_t evaluations() const { return classes_.size(); }

 private:
  /// Subprocesses whose value is that of `computed`, if its leg k gets the event's leg `legs[k]`.
  struct Class {
    std::size_t computed = 0;
    std::vector<int> legs;
    std::vector<std::size_t> members;
  };
  class Piece;

  std::vector<Class> classes_;
};

}  // namespace feynjit
