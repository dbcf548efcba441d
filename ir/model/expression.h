// The formulas in a model's tables: parameters, couplings, Lorentz and colour structures.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/error.h"

namespace feynjit {

/// A Python expression as a tree. Parsing gives it no meaning, and runs nothing.
struct Expression {
  enum class Kind : std::uint8_t {
    number,       ///< `text` is the literal as written ("2.", "1e-3", "1j"), so it can be read exactly
    name,         ///< `text`, without a module prefix: `cmath.pi` is "pi"
    string,       ///< `text`, without its quotes
    call,         ///< `text`(operands...). `z.real`, `z.imag` and `z.conjugate()` are calls too
    negate,       ///< one operand
    sum,          ///< two or more operands; a subtracted one is wrapped in `negate`
    product,      ///< two operands
    quotient,     ///< two operands
    power,        ///< base, exponent
    comparison,   ///< two operands; `text` is the operator, which may also be "and" or "or"
    conditional,  ///< condition, value if true, value if false
  };
  Kind kind = Kind::number;
  std::string text;
  std::vector<Expression> operands;
};

/// Throws UserError at `where` if `text` is no expression.
Expression parse_expression(std::string_view text, const Location& where);

}  // namespace feynjit
