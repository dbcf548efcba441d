// Formulas to numbers, at one parameter point.
#pragma once

#include <vector>

#include "ir/model/parameter_table.h"
#include "ir/model/series.h"

namespace feynjit {

/// The value of every entry of `table`. `inputs` has a number for each entry, of which only the inputs' are
/// read. alpha_s is the variable g_s^2 / 4 pi, whatever its number.
std::vector<Series> evaluate_parameters(const ParameterTable& table, const std::vector<double>& inputs);

/// A formula of parameters, given their `values`. One that has no value gives a Series::refusal.
Series evaluate_formula(const Expression& formula, const ParameterTable& table,
                        const std::vector<Series>& values);

/// The alpha_s among `inputs`. Zero if the model has none.
double input_alpha_s(const ParameterTable& table, const std::vector<double>& inputs);
/// The g_s that goes with it.
double input_strong_coupling(const ParameterTable& table, const std::vector<double>& inputs);

}  // namespace feynjit
