// Exact colour algebra in MadGraph's trace basis, extended to sextets and epsilon tensors.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/algebra/hash.h"
#include "ir/algebra/number.h"
#include "ir/algebra/wiring.h"

namespace feynjit {

/// A product of deltas and epsilons over the fundamental indices ("slots") of some legs. A triplet has one
/// slot. An octet has the row and the column of its generator T^a, so wires through octets are generator
/// chains. A sextet has the two of its Clebsch-Gordan tensor.
struct ColourFlow {
  /// A current's own index belongs to this leg. There an octet is a plain matrix X^a T^a, with no generator.
  static constexpr int open_leg = max_legs;
  static constexpr int slots = 2 * (max_legs + 1);
  static constexpr std::uint8_t unused = 255, first_epsilon = 128;

  /// For each slot: the slot at the other end of its wire, or the number of its epsilon.
  /// An epsilon's indices are its slots in ascending order.
  std::array<std::uint8_t, slots> partner = [] {
    std::array<std::uint8_t, slots> none{};
    none.fill(unused);
    return none;
  }();
  bool bar = false;  ///< of all its epsilons

  auto operator<=>(const ColourFlow&) const = default;
  [[nodiscard]] std::size_t hash() const;
};

struct ColourTerm {
  ColourFlow flow;
  Number factor;
};
using ColourSumOfFlows = std::vector<ColourTerm>;

/// The representation (1, 3, -3, 6, -6, 8) of each leg, seen as outgoing.
using Representations = std::span<const int>;

constexpr int slot_count(int representation) {
  if (representation == 1) return 0;
  return representation == 3 || representation == -3 ? 1 : 2;
}

/// Adds `term` to the one with its flow, if there is one. Terms that cancel are removed.
void add_term(ColourSumOfFlows& sum, const ColourTerm& term);

/// Where each slot of a flow lies in a wiring; negative if it has no place there.
using SlotEnds = std::array<int, ColourFlow::slots>;
constexpr int open_slot = 2 * ColourFlow::open_leg;

/// Adds a copy of `flow`, or of its complex conjugate, to `wiring`.
SlotEnds add_flow(Wiring& wiring, const ColourFlow& flow, bool conjugate = false);

/// Adds `factor` times the wiring, whose remaining ends are `ends`, to `sum`, in canonical form.
void collect(const Wiring& wiring, const SlotEnds& ends, Representations legs, const Number& factor,
             ColourSumOfFlows& sum);

/// The colour of an external leg, as a current.
ColourFlow external_colour(int leg, int representation);

/// Contracts a vertex with a current on each leg for which `currents` is not null.
ColourSumOfFlows contract(const ColourSumOfFlows& vertex, std::span<const ColourFlow* const> currents,
                          Representations external);

/// The flow with its slots renamed. None if that changes its sign.
std::optional<ColourFlow> relabel(const ColourFlow& flow, std::span<const int> new_slot,
                                  Representations legs);

/// The sum over all colours of conj(a) b, times overlap_denominator(legs). It is real.
std::int64_t overlap(const ColourFlow& a, const ColourFlow& b, Representations legs);
std::int64_t overlap_denominator(Representations legs);

/// As "T(1,2,3,4)": a chain of generators, then its triplet and antitriplet. Legs count from 1; "*" is open.
std::string to_text(const ColourFlow& flow, Representations legs);

}  // namespace feynjit
