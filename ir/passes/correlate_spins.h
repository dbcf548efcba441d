#pragma once

#include "ir/program/currents.h"
#include "ir/program/program.h"

namespace feynjit {

/// The rows of that matrix, which are none without legs. Throws UserError, with the subprocess's `name`, if a
/// leg is missing or doesn't suit the basis.
unsigned density_states(const DensityChoice& choice, const std::vector<Leg>& legs, const Model& model,
                        std::string_view name);

/// Lists the helicities that the density matrix and the spin-correlated tensors pair. The program has its
/// per-event layout, and `states` are those of density_states.
SpinCorrelations correlate_spins(const Currents& currents, const Program& program,
                                 const DensityChoice& choice, unsigned states, const Parameters& parameters);

}  // namespace feynjit
