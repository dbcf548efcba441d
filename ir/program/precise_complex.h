// Complex numbers in double-double, for what the host works out of the parameters.
#pragma once

#include "ir/algebra/number.h"
#include "ir/program/twofold.h"

namespace feynjit {

struct PreciseComplex {
  Twofold<double> re = 0, im = 0;

  static PreciseComplex of(std::complex<double> value) { return {value.real(), value.imag()}; }
  static PreciseComplex of(const Number& number) {
    const auto part = [](const Number& real) {
      return Twofold<double>(real.numerator()) / real.denominator();
    };
    return {part(number.real()), part(number.imag())};
  }

  PreciseComplex operator+(const PreciseComplex& other) const { return {re + other.re, im + other.im}; }
  PreciseComplex operator*(const PreciseComplex& other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
  [[nodiscard]] PreciseComplex inverse() const {
    const Twofold<double> norm = re * re + im * im;
    return {re / norm, -im / norm};
  }
  [[nodiscard]] std::complex<double> rounded() const { return {re.high, im.high}; }
};

}  // namespace feynjit
