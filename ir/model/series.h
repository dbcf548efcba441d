// The value of a formula: a Laurent polynomial in the strong coupling g_s.
#pragma once

#include <complex>
#include <string>
#include <string_view>
#include <vector>

namespace feynjit {

/// Which powers occur, and which are fixed, never depends on a param card: a term is dropped only if it is a
/// fixed zero.
struct Series {
  struct Term {
    int power = 0;
    std::complex<double> value;
    bool fixed = true;  ///< no param card can change it
  };
  std::vector<Term> terms;  ///< by ascending power
  std::string refusal;      ///< if not empty: why the formula has no such value

  static Series constant(std::complex<double> value, bool fixed = true);
  static Series refused(std::string reason);
  /// The refusal for an operation that would leave the Laurent polynomials.
  static Series not_polynomial(std::string_view operation);

  [[nodiscard]] bool is_fixed_zero() const { return terms.empty() && refusal.empty(); }
  [[nodiscard]] bool is_fixed() const;
  /// Whether it has a value that does not depend on g_s.
  [[nodiscard]] bool is_constant() const;
  [[nodiscard]] std::complex<double> coefficient(int power) const;
  [[nodiscard]] std::complex<double> at(double strong_coupling) const;
};

Series operator+(Series a, const Series& b);
Series operator-(Series a);
Series operator*(const Series& a, const Series& b);
Series operator/(const Series& a, const Series& b);
Series power(const Series& base, const Series& exponent);

/// Applies a map that is linear over the reals, such as conjugation. g_s is real, so it acts on each term.
Series map_terms(Series series, std::complex<double> (*map)(std::complex<double>));
Series real_part(Series series);

/// `chosen`, with the powers of `other` as zeros: the value of a choice that another card may make
/// differently.
Series either(Series chosen, Series other);

}  // namespace feynjit
