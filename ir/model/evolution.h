// Solves the equations of a model's running.py, as formulas of the scale. So a scale is an input like any
// other: it can be set, scanned, differentiated in, and given for each event.
#pragma once

#include <string>

#include "ir/model/model.h"

namespace feynjit {

/// The input that says to which scale the parameters run. At zero they stay as the card gives them.
constexpr const char* running_scale = "running_scale";

/// The input that holds the `Q=` of a block, at which the card gives its entries.
inline std::string scale_of_block(const std::string& block) { return block + "__scale"; }
/// A running input at `running_scale`. It has one only if its equation was solved.
inline std::string evolved_name(const std::string& input) { return input + "__running"; }
/// Whether a parameter is only a step of the solution.
inline bool is_step_of_evolution(const std::string& name) { return name.starts_with("_run_"); }

/// Whether the scale can change it. Each event brings its own alpha_s, and a restriction's zeros hold.
bool may_run(const ParameterTable& table, int parameter, bool depends_on_alpha_s);

/// Adds those parameters, and lets all formulas use the evolved ones.
void solve_running(Model& model);

}  // namespace feynjit
