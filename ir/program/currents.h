// The amplitude as sums of currents: diagrams with their colour, signs and vanishing helicities worked out.
#pragma once

#include "ir/algebra/colour.h"
#include "ir/algebra/lorentz.h"
#include "ir/diagrams/graph.h"
#include "ir/program/states.h"

namespace feynjit {

/// A rule times a coefficient, times g_s to a power.
struct WeightedRule {
  int rule = 0;
  Coefficient coefficient;
  int strong_power = 0;

  bool operator==(const WeightedRule&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(rule, coefficient, strong_power); }
};

/// A propagator, less its factor i. Particles with the same formula and numbers have the same one.
struct Line {
  std::vector<WeightedRule> numerator, denominator;
  int denominator_power = 1;
  std::vector<int> helicities;             ///< if there are any, their projector stands for the numerator
  Coefficient mass = {Constants::one, 0};  ///< for that projector, which takes its sign
  bool is_movable = false;                 ///< that projector's StateRequest::is_movable
  /// Unless `window` is zero, the line vanishes where its invariant mass is closer than that to `pole`.
  Coefficient pole = {Constants::one, 0}, window = {Constants::one, 0};

  /// If there are any, the line is a scalar: `residue` times their sum. Each is a scalar too, or else stands
  /// for its residue over its denominator.
  std::vector<Line> poles;
  Coefficient residue;
  /// `real` and `imaginary` keep that part of the inverse denominator. The others take the place of the sum,
  /// for four poles a, b, c and d: a component of (c, conj d) after the rotation that leaves (a, conj b) only
  /// a first.
  enum class Turn : std::uint8_t { none, first, second, real, imaginary } turn = Turn::none;

  bool operator==(const Line&) const = default;
  [[nodiscard]] std::size_t hash() const {
    return hash_of(numerator, denominator, denominator_power, helicities, poles, residue);
  }
};

struct Term {
  WeightedRule action;
  std::vector<int> operands;

  bool operator==(const Term&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(action, operands); }
};

/// An array of fields, one for each choice of states of its legs (see Currents::states).
struct Current {
  LegSet legs = 0;
  Spin spin = Spin::scalar;
  std::vector<Term> terms;  ///< none for an external leg
  int line = -1;            ///< none for an external leg, and for the amputated side of a product
  StateRequest external;
  Coefficient mass = {Constants::one, 0};  ///< of an external leg
  Shape sum_shape, shape;                  ///< before and after the propagator

  bool operator==(const Current&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(legs, terms, line, external.helicities); }
};

/// A current times an amputated current of all the other legs.
struct Product {
  int pivot = 0, rest = 0;
  Number factor;
  int strong_power = 0;
};

/// What one group adds to the coefficient of one colour flow.
struct Amplitude {
  int order_class = 0, flow = 0, sector = 0;
  std::vector<Product> products;
};

struct Currents {
  Constants constants;
  std::vector<Leg> legs;
  std::vector<int> representations;
  std::vector<Spin> spins;
  LegSet fermions = 0;
  /// The states of each leg that a current's array runs over. A massless fermion has one: its helicities have
  /// different zeros, so each makes currents of its own. A choice of them for all legs is a sector.
  std::vector<int> states;
  std::vector<LegSet> sectors;  ///< those that don't vanish, by their right-handed legs
  std::vector<Rule> rules;
  std::vector<Line> lines;
  std::vector<Current> currents;  ///< each after its operands
  std::vector<ColourFlow> flows;
  /// Unless this is empty, each flow stands for a colour tensor, whose first term it is. Terms ascend by
  /// their flows.
  std::vector<ColourSumOfFlows> tensors;
  std::vector<std::vector<Amplitude>> groups;
  /// For each channel and in that for each sector: its diagrams without their colour.
  std::vector<std::vector<std::vector<Product>>> channels;
  /// Taken out of every product.
  Number common_factor = 1;
  int common_strong_power = 0;
  int multiplicity = 1;  ///< the helicity combinations that each stands for

  /// It is added if it is new.
  int number_of(const Line& line);
  [[nodiscard]] std::uint64_t state_count(LegSet set) const;
  [[nodiscard]] std::uint64_t all_states() const {
    return state_count(first_legs(static_cast<int>(legs.size())));
  }
  [[nodiscard]] std::vector<Shape> shapes_of(const std::vector<int>& ids) const;
  /// The real numbers in all currents.
  [[nodiscard]] std::uint64_t cells() const;
  /// A lower bound, which costs little to know.
  [[nodiscard]] std::uint64_t least_operations() const;
};

std::string to_text(const Currents& currents, const Model& model);

}  // namespace feynjit
