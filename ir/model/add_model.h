// `add model`: one UFO model merged into another, by MadGraph's rules.
#pragma once

#include <map>
#include <string>

#include "ir/model/model.h"

namespace feynjit {

/// Both are as their files have them, before any restriction. `identified` gives, by the name of a particle
/// of `added`, that of the particle of `base` which it is. Throws UserError at `where` if the two disagree.
void add_model(Model& base, Model added, const std::map<std::string, std::string>& identified,
               const Location& where);

}  // namespace feynjit
