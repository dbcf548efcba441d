// The complex mass scheme.
#pragma once

#include "ir/model/model.h"

namespace feynjit {

/// Rewrites the formulas of parameters and couplings so that each particle with a width, at the model's
/// defaults, has the mass sqrt(M^2 - i M Gamma) in them. The W mass becomes an input in place of the Fermi
/// constant, and each Yukawa mass becomes its particle's mass. Particle::mass stays the real pole mass.
/// Errors point at `where`.
void use_complex_masses(Model& model, const Location& where);

/// The same inputs, with the pole masses in all formulas.
Model with_real_masses(Model model);

}  // namespace feynjit
