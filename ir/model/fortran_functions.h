// A model's Fortran/functions.f, in which MadGraph's models keep form factors. Nothing is compiled: each
// function is followed statement by statement, with its arguments left open, which gives one formula.
#pragma once

#include <string>
#include <string_view>

#include "ir/model/parameter_table.h"

namespace feynjit {

/// Adds the functions that the table lacks. One with loops, arrays or jumps gets a Function::refusal.
void read_fortran_functions(std::string_view source, const std::string& file, ParameterTable& table);

}  // namespace feynjit
