#pragma once

#include <span>

#include "service/engine/summary.h"

namespace feynjit {

/// Warns if the subprocess is of a kind in which single precision can fail unnoticed. Returns whether it did.
bool warn_of_single_precision(const SubprocessInfo& subprocess, const Model& model,
                              std::span<const double> slots, Precision precision);

}  // namespace feynjit
