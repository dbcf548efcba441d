// A GPU's work, dealt out beforehand.
#pragma once

#include "kernels/emit/kernel_shape.h"

namespace feynjit {

struct BundleData {
  /// The program's steps, but the last of each level lists that level's bundles, and the others none.
  std::vector<Step> steps;
  std::vector<runtime::Bundle> bundles;
};

/// Only tasks that call the same routines share a bundle, but for amplitudes, which are too many to spread.
BundleData make_bundles(const Program& program, const KernelShape& shape);

}  // namespace feynjit
