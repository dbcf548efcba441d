// The routines of estimate_rounding.h. A current's *measure* is its size, its noise, and the size of its
// momentum.
#pragma once

#include "ir/passes/routine_library.h"

namespace feynjit {

class RoundingRoutines {
 public:
  using Use = RoutineLibrary::Use;
  static constexpr int size = 3, sums = 2;  ///< of a measure

  RoundingRoutines(RoutineLibrary& library, const Currents& currents, Layout layout)
      : library_(library), currents_(currents), layout_(layout) {}

  // These make a measure.
  /// On offer: the first of `states` consecutive states.
  const Use& squares(Shape shape, int states);
  /// On offer: the measure of each operand, the momentum of each, then the power of g_s.
  const Use& term(const Term& term);
  /// On offer: the momentum, then the denominator.
  const Use& finish(const Current& current);

  // These add to one number.
  /// On offer: the measures of the pivot and of the rest, then the power of g_s. The factor is that
  /// of the square.
  const Use& product(const Product& product);
  /// On offer: the momentum, then the denominator.
  const Use& condition(int line);
  Use numbers(int count);
  Use geometric_mean();

 private:
  Use add_to_sum(RoutineWriter& out, int sum, Value value);

  RoutineLibrary& library_;
  const Currents& currents_;
  Layout layout_;
  std::map<std::pair<int, int>, Use> squares_;
  std::map<std::tuple<int, Coefficient, bool, std::vector<Shape>>, Use> terms_;
  std::map<std::tuple<int, Spin, Shape, Shape, std::uint64_t>, Use> finishes_;
  std::map<std::tuple<Spin, Shape, Shape, Number, bool>, Use> products_;
  std::map<int, Use> conditions_;
};

}  // namespace feynjit
