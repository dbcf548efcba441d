// The names by which process cards know the particles of the Standard Model and the MSSM.
#pragma once

#include "ir/model/model.h"

namespace feynjit {

/// Renames by PDG code, as MadGraph does. A particle keeps its name if another one holds the usual name.
void use_conventional_names(Model& model);

}  // namespace feynjit
