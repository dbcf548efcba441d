// The true arithmetic of rules and propagators, modulo a prime: see ir/algebra/modular.h.
#pragma once

#include <array>
#include <map>

#include "ir/algebra/modular.h"
#include "ir/program/routine_writer.h"

namespace feynjit {

/// A pair of residues, so that it has a conjugate.
struct ProbeNumber {
  using Real = Modular<first_prime>;
  Real re, im;

  static ProbeNumber of(const Number& number) {
    return {Real::of_real_part(number), Real::of_real_part(number.imag())};
  }
  [[nodiscard]] bool is_zero() const { return re.is_zero() && im.is_zero(); }
  [[nodiscard]] ProbeNumber conjugate() const { return {re, -im}; }
  ProbeNumber operator-() const { return {-re, -im}; }
  ProbeNumber operator+(const ProbeNumber& b) const { return {re + b.re, im + b.im}; }
  ProbeNumber operator*(const ProbeNumber& b) const { return {re * b.re - im * b.im, re * b.im + im * b.re}; }
  bool operator==(const ProbeNumber&) const = default;
};

using ProbeField = std::vector<ProbeNumber>;

/// The exact number that `field` is of `unit`, if there is one and neither is zero.
std::optional<Number> exact_ratio(const ProbeField& field, const ProbeField& unit);

/// Momenta, constants and g_s are random, but conserved or real where the plan assumes so.
class Probe {
 public:
  explicit Probe(const Currents& currents);

  ProbeField random_field(Spin spin, Shape shape);
  ProbeNumber weight(const Coefficient& coefficient, int strong_power);
  /// Of the term's rule alone. `operands` has a field for each of the term's.
  ProbeField apply_rule(const Term& term, const std::vector<const ProbeField*>& operands);
  /// The current's line must not be a polarised one.
  ProbeField propagate(const Current& current, const ProbeField& sum, bool conjugates_denominator);

 private:
  using Real = ProbeNumber::Real;
  struct Formula {
    Code code;
    std::vector<Real> known;  // of each instruction that is a constant or a slot
    std::size_t components = 0;
  };

  Formula formula_of(RoutineWriter& writer, const Field& result);
  ProbeField run(const Formula& formula);
  void set_operand(std::size_t operand, const ProbeField& field, Shape shape);
  void set_momentum(std::size_t operand, LegSet legs);

  const Currents& currents_;
  std::mt19937 generator_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): plans must repeat
  Real strong_ = Real::random(generator_);
  std::vector<std::array<Real, 4>> momenta_;
  std::map<int, ProbeNumber> constants_;
  std::map<std::pair<int, std::vector<Shape>>, Formula> rules_;
  std::map<std::tuple<int, Spin, Shape, bool>, Formula> lines_;
  std::array<std::vector<Real>, 2 * max_legs> operands_;
  std::vector<Real> values_;
};

}  // namespace feynjit
