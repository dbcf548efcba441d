// Writes the arithmetic of one step of a current: an external state, a term, a propagator.
#pragma once

#include "ir/program/currents.h"

namespace feynjit {

/// A real number that the host works out from the param card: one part of a coefficient.
struct Slot {
  Coefficient coefficient;
  bool imaginary = false;

  auto operator<=>(const Slot&) const = default;
};

class RoutineWriter {
 public:
  RoutineWriter(const Constants& constants, const std::vector<Rule>& rules, bool single)
      : builder_(single), constants_(constants), rules_(rules) {}

  Builder& builder() { return builder_; }
  /// What the code so far reads as slots 0, 1, ...
  [[nodiscard]] const std::vector<Slot>& slots() const { return slots_; }

  Complex coefficient(const Coefficient& coefficient, bool wide = false);
  /// The same, but even a unit is read from a slot, so that one routine serves both signs.
  Complex slotted_coefficient(const Coefficient& coefficient, bool wide = false);
  /// The field whose stored part k is in cell `first + k * stride` of an operand.
  Field field(int operand, Spin spin, Shape shape, int stride = 1, int first = 0);
  /// The accumulators, as a field.
  Field sums(int components, Shape shape);
  Momentum momentum(int operand, int stride = 1);
  /// The four inputs from `first` on.
  Momentum input_momentum(int first);

  /// Operands 0 to n - 1 are the currents, and n to 2n - 1 their momenta.
  void add_term(int rule, const Complex& coefficient, std::span<const Shape> shapes, int stride, Field& sum);
  /// Of a rule, at the momenta of its operands.
  Complex form_factor(int rule, std::span<const Momentum> momenta, bool wide = false);
  /// The value of each that the code so far has.
  [[nodiscard]] const std::vector<Complex>& form_factors() const { return form_factors_; }
  /// `p` is the sum of the outgoing momenta of the current's legs.
  Complex denominator(const Line& line, const Momentum& p);
  Complex inverse_denominator(const Line& line, const Momentum& p);
  Field propagate(const Line& line, Spin spin, const Field& sum, const Momentum& p,
                  const Complex& inverse_denominator);

 private:
  /// Of a line with poles.
  Complex scalar(const Line& line, const Momentum& p);
  Complex turned(const Line& line, const Momentum& p);
  /// Above zero within the window.
  Value depth_in_window(const Line& line, const Momentum& p);

  Builder builder_;
  const Constants& constants_;
  const std::vector<Rule>& rules_;
  std::vector<Slot> slots_;
  std::vector<Complex> form_factors_;
};

}  // namespace feynjit
