// Restriction cards: a model simplified at the values of one card, by MadGraph's rules.
#pragma once

#include "ir/model/model.h"
#include "ir/model/slha.h"

namespace feynjit {

/// How a restriction card writes a 1 and a 0 that stay adjustable.
constexpr double adjustable_one = 9.999999e-1;
constexpr double adjustable_zero = 0.000001e-99;

/// Makes the card's values the model's defaults. An `Auto` width becomes NaN.
void read_restriction_values(ParameterTable& table, const SlhaCard& card);

/// At the model's defaults: removes the couplings that vanish, merges equal or opposite couplings and inputs,
/// and freezes the parameters that are 0 or 1.
void restrict_model(Model& model);

}  // namespace feynjit
