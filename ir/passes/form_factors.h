// Functions of momenta in a model's Lorentz structures and propagators, as the steps of a rule's form factor.
#pragma once

#include <functional>
#include <map>

#include "ir/algebra/lorentz.h"
#include "ir/program/constants.h"

namespace feynjit {

/// A structure's formula, with that of each of the model's form factors in place of its name.
Expression with_form_factors(Expression formula, const Model& model, const Location& where);

/// Where a formula stands.
struct FormFactorPlace {
  std::map<int, int> place_of_leg;  ///< in the rule, by the formula's numbers for its particles
  /// The factors of a product that depend on no momentum; none if one is zero.
  std::function<std::optional<std::vector<Atom>>(const TensorProduct&)> atoms;
  Location where;
};

/// The product of TensorProduct::functions. All that depends on no momentum becomes one of `constants`.
FormFactor form_factor_of(const TensorProduct& product, const FormFactorPlace& place, const Model& model,
                          Constants& constants);

}  // namespace feynjit
