// Exact constants: colour factors, signs and the numbers in Lorentz structures.
#pragma once

#include <compare>
#include <complex>
#include <cstdint>
#include <optional>
#include <string>

#include "ir/model/expression.h"

namespace feynjit {

/// (re + i im) / denominator, in lowest terms.
class Number {
 public:
  constexpr Number() = default;
  constexpr Number(std::int64_t whole) : re_(whole) {}  // NOLINT(google-explicit-constructor)
  Number(std::int64_t re, std::int64_t im, std::int64_t denominator);

  static Number i() { return {0, 1, 1}; }
  static Number ratio(std::int64_t numerator, std::int64_t denominator) {
    return {numerator, 0, denominator};
  }
  /// The fraction with a small denominator that rounds to `value`, if there is one.
  static std::optional<Number> recognise(std::complex<double> value);
  /// The value of a formula of literals, `complex` and the four operations, if it is such a fraction.
  static std::optional<Number> recognise(const Expression& formula);

  [[nodiscard]] bool is_zero() const { return re_ == 0 && im_ == 0; }
  /// One of 1, i, -1 and -i, by which a product costs nothing.
  [[nodiscard]] bool is_unit() const { return denominator_ == 1 && std::abs(re_) + std::abs(im_) == 1; }
  [[nodiscard]] Number real() const { return {re_, 0, denominator_}; }
  [[nodiscard]] Number imag() const { return {im_, 0, denominator_}; }
  [[nodiscard]] Number conjugate() const { return {re_, -im_, denominator_}; }
  /// Of the real part.
  [[nodiscard]] std::int64_t numerator() const { return re_; }
  [[nodiscard]] std::int64_t denominator() const { return denominator_; }
  [[nodiscard]] std::complex<double> value() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::size_t hash() const;

  Number operator-() const;
  friend Number operator+(const Number& a, const Number& b);
  friend Number operator*(const Number& a, const Number& b);
  friend Number operator/(const Number& a, const Number& b);
  friend Number operator-(const Number& a, const Number& b) { return a + -b; }
  /// An order for containers, with no meaning.
  auto operator<=>(const Number&) const = default;

 private:
  std::int64_t re_ = 0, im_ = 0, denominator_ = 1;
};

}  // namespace feynjit
