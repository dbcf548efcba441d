// Turns a Lorentz rule into arithmetic. No vertex or propagator has a routine written for it.
#pragma once

#include "ir/algebra/lorentz.h"
#include "ir/program/tensor.h"

namespace feynjit {

/// Adds `coefficient` times the rule's result to `sum`. The operands' momenta are outgoing.
void apply_rule(Builder& builder, const Rule& rule, const Complex& coefficient,
                std::span<const Field> operands, std::span<const Momentum> momenta, Field& sum);

/// The rule as a sum of networks, without its operands' fields. Factor says how their indices are named.
std::vector<std::vector<Tensor>> rule_networks(Builder& builder, const Rule& rule, const Complex& coefficient,
                                               std::span<const Momentum> momenta);

/// The product that closes an amplitude has a term for each component of its left field: this component of
/// the right one, with this sign. It is the metric for a vector index, and C for a spinor one.
std::pair<int, int> closing_partner(Spin spin, int component);

}  // namespace feynjit
