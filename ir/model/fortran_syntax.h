// The statements of a model's Fortran/functions.f, and their expressions in the notation of its other
// formulas.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ir/model/expression.h"

namespace feynjit {

struct CompactStatement {
  std::string text;        ///< in lower case, without blanks
  std::string as_written;  ///< the same in its own letter case
  Location where;
};

/// Of a file in fixed form, whose lines may have any length.
std::vector<CompactStatement> split_fortran(std::string_view source, const std::string& file);

/// The place of the first `wanted` outside parentheses, or npos.
std::size_t find_outside_parentheses(std::string_view text, char wanted);
/// At the commas outside parentheses. Empty for no text.
std::vector<std::string_view> split_fortran_list(std::string_view text);

/// Only an integer's literal is all digits. One in single precision is rounded as a compiler does. Every name
/// has a '_' before it, so that none is a word of Python's.
Expression parse_fortran_expression(std::string_view text, const Location& where);

}  // namespace feynjit
