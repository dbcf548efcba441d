// Comparing the parameter points of a reweighting.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "ir/model/parameters.h"
#include "ir/model/slha.h"

namespace feynjit::reweight {

/// A line "set param_card BLOCK CODES NEW # orig: OLD" for each input that differs. The models may differ
/// too.
std::string describe_changes(const Parameters& before, const Parameters& after);

/// A param card lists masses and widths that the model computes, and they are never read. Throws UserError if
/// `new_card` has one that neither follows from its `parameters` nor was left as in `old_card` or the
/// `defaults`.
void refuse_edited_results(const SlhaCard& old_card, const SlhaCard& new_card, const Parameters& parameters,
                           const Parameters& defaults);

std::vector<bool> massless_particles(const Parameters& parameters);

/// The parameters at the GenericPoint of these.
Parameters generic_point(std::span<const Parameters> points);

}  // namespace feynjit::reweight
