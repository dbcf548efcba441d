// From the objects in a model's files to its tables.
#pragma once

#include "ir/model/model.h"
#include "ir/model/ufo_objects.h"

namespace feynjit {

/// The unrestricted model in unitary gauge, with its own particle names. Every particle has its mass and
/// width, even if zero, and couplings have a formula but no parts yet.
Model read_ufo_tables(const UfoObjects& objects);

}  // namespace feynjit
