// Lorentz structures as rules: from the currents on some legs of a vertex to the current on its last.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "ir/algebra/hash.h"
#include "ir/algebra/tensor_sum.h"
#include "ir/model/spin.h"

namespace feynjit {

/// Vector indices are upper ones, and a repeated one is summed with the metric.
struct Factor {
  enum class Kind : std::uint8_t {
    metric,
    epsilon,
    gamma,
    sigma,
    gamma5,
    left,
    right,
    identity,
    conjugation,
    momentum
  };
  /// Operand k has the index 2k (and 2k + 1, if it has two), and the result those after the last operand's.
  static constexpr int first_summed = 64;

  Kind kind = Kind::metric;
  std::array<std::int16_t, 4> indices = {-1, -1, -1, -1};  ///< vector indices, then spinor ones
  std::int16_t leg = 0;  ///< of a momentum, which is outgoing: an operand, or their number for the result

  [[nodiscard]] int rank() const;
  [[nodiscard]] int vector_rank() const;
  auto operator<=>(const Factor&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(kind, indices, leg); }
};

struct Monomial {
  std::vector<Factor> factors;
  Number weight;

  auto operator<=>(const Monomial&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(factors, weight); }
};

/// One step of a form factor, in postfix order: it takes its arguments off a stack, and leaves its value
/// there.
struct ScalarStep {
  enum class Kind : std::uint8_t {
    constant,     ///< `number` times one of Constants
    contraction,  ///< of `factors`, which leave no index open
    add,
    multiply,
    whole_power,  ///< to `number`
    call,         ///< of one of cmath's functions, with `number` arguments
    select,       ///< the second argument where the first one's real part is positive, and else the third
  };
  Kind kind = Kind::constant;
  Number number = 1;
  int constant = 0;
  std::vector<Factor> factors = {};
  std::string function = {};

  auto operator<=>(const ScalarStep&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(kind, number, constant, factors, function); }
};

/// A complex function of the momenta of a rule. With no steps it is 1.
using FormFactor = std::vector<ScalarStep>;

/// Every fermion current is a column spinor, whichever way its arrow points: a row is the column's transpose
/// times C. So Majorana fermions and clashing arrows need nothing of their own.
struct Rule {
  std::vector<Spin> spins;  ///< of each operand, then of the result
  std::vector<Monomial> monomials;
  FormFactor form_factor = {};  ///< of all monomials

  [[nodiscard]] int operands() const { return static_cast<int>(spins.size()) - 1; }
  bool operator==(const Rule&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(spins, monomials, form_factor); }
};

/// Multiplies out a UFO formula. `Mass(leg)`, `Width(leg)` and their like stay among the tensors.
std::vector<TensorProduct> expand_lorentz(const Expression& formula, const Location& where);
bool is_lorentz_tensor(const std::string& name);
bool is_mass_factor(const NamedTensor& tensor);

/// A product of a vertex's structure as a monomial. Leg k of the vertex becomes `places[k]` of the rule.
/// It multiplies the fermions in the order 2 1 4 3 ..., less the result's, which stands before them all.
Monomial vertex_monomial(const TensorProduct& product, std::span<const Spin> spins,
                         std::span<const int> places, const Location& where);

/// The same for a propagator's numerator, which takes one operand. A scalar serves for its denominator.
Monomial propagator_monomial(const TensorProduct& product, Spin spin, const Location& where);

/// A product that leaves no index open. `place_of_leg` is by the numbers that the formula gives its
/// particles.
Monomial scalar_monomial(const TensorProduct& product, const std::map<int, int>& place_of_leg,
                         const Location& where);

std::string to_text(const Rule& rule);

}  // namespace feynjit
