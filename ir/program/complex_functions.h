// The functions of a model's formulas, on complex numbers in code. Their branch cuts are those of cmath.
#pragma once

#include <optional>
#include <string_view>

#include "ir/program/builder.h"

namespace feynjit {

inline Value absolute(Value a) { return select_positive(-a, -a, a); }
/// Positive unless the number is zero.
inline Value size_of_parts(const Complex& z) { return absolute(z.re) + absolute(z.im); }

/// `z` must not be an exact zero.
Complex inverse(Builder& builder, const Complex& z);
Complex complex_root(Builder& builder, const Complex& z);
Complex complex_power(Builder& builder, const Complex& base, const Complex& exponent);

/// None if there is no such function with so many arguments.
std::optional<Complex> call_function(Builder& builder, std::string_view name,
                                     std::span<const Complex> arguments);

}  // namespace feynjit
