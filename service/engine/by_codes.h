// Finds subprocesses by the PDG codes of their legs, in any order.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "service/engine/summary.h"

namespace feynjit {

/// Among wanted codes: any particle whose mass the model fixes to zero.
constexpr int any_massless = 0;

/// For each particle, the place of its code among `codes`; none unless each has one. Equal particles keep
/// their order.
std::optional<std::vector<int>> places_among(std::span<const int> codes, std::span<const int> particles,
                                             const Model& model);

struct FoundSubprocess {
  std::size_t subprocess = 0;
  std::vector<int> legs;  ///< for each of its legs, the place of its code: the incoming ones count first
};

/// The given order is preferred, and then the given beams. Throws UserError if that leaves none or several.
FoundSubprocess find_by_codes(std::span<const SubprocessInfo> all, const Model& model,
                              std::span<const int> incoming, std::span<const int> outgoing);

}  // namespace feynjit
