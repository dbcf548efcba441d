// Arithmetic modulo a prime. It is exact, so an identity between polynomials can be tested at random points
// with no threshold: a false one passes each test with a chance of its degree over the prime.
#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <utility>

#include "ir/algebra/number.h"

namespace feynjit {

/// Both have 3 as a primitive root and a square root of -1, and sixteen products fit in 64 bits.
constexpr std::uint32_t first_prime = 998'244'353, second_prime = 1'004'535'809;

template <std::uint32_t prime>
struct Modular {
  std::uint32_t residue = 0;

  static Modular of(std::int64_t whole) {
    return {static_cast<std::uint32_t>((whole % std::int64_t{prime} + prime) % prime)};
  }
  static Modular of_real_part(const Number& number) {
    const Modular top = of(number.numerator());
    return number.denominator() == 1 ? top : top * of(number.denominator()).inverse();
  }
  static Modular random(std::mt19937& generator) { return of(static_cast<std::int64_t>(generator())); }
  static Modular root_of_minus_one() { return Modular{3}.power((prime - 1) / 4); }

  [[nodiscard]] bool is_zero() const { return residue == 0; }
  [[nodiscard]] Modular power(std::uint32_t exponent) const {
    Modular product{1};
    for (Modular square = *this; exponent != 0; exponent /= 2, square = square * square)
      product = exponent % 2 == 1 ? product * square : product;
    return product;
  }
  [[nodiscard]] Modular inverse() const { return power(prime - 2); }

  /// The fraction of small numbers that has this residue, if there is one.
  [[nodiscard]] std::optional<Number> as_fraction() const {
    constexpr std::int64_t largest = 1000;
    std::int64_t top = residue, bottom = 1;
    for (std::int64_t last_top = prime, last_bottom = 0; top > largest;) {
      const std::int64_t quotient = last_top / top;
      last_top = std::exchange(top, last_top - quotient * top);
      last_bottom = std::exchange(bottom, last_bottom - quotient * bottom);
    }
    if (std::abs(bottom) > largest) return std::nullopt;
    return Number::ratio(bottom < 0 ? -top : top, std::abs(bottom));
  }

  Modular operator-() const { return {residue == 0 ? 0 : prime - residue}; }
  friend Modular operator+(Modular a, Modular b) { return {(a.residue + b.residue) % prime}; }
  friend Modular operator-(Modular a, Modular b) { return a + -b; }
  friend Modular operator*(Modular a, Modular b) {
    return {static_cast<std::uint32_t>(std::uint64_t{a.residue} * b.residue % prime)};
  }
  bool operator==(const Modular&) const = default;
};

}  // namespace feynjit
