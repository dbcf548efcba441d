#include "ir/model/series.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace feynjit {
namespace {

using Complex = std::complex<double>;

constexpr int max_power = 64;

void add_term(Series& series, const Series::Term& term) {
  auto place = std::ranges::lower_bound(series.terms, term.power, {}, &Series::Term::power);
  if (place == series.terms.end() || place->power != term.power) {
    series.terms.insert(place, term);
    return;
  }
  place->value += term.value;
  place->fixed = place->fixed && term.fixed;
}

Series tidied(Series series) {
  std::erase_if(series.terms, [](const Series::Term& term) { return term.fixed && term.value == 0.0; });
  for (Series::Term& term : series.terms) {
    if (std::abs(term.power) > max_power) return Series::not_polynomial("a very high power");
    // A negative zero would put a negative number below the branch cut of sqrt and log.
    term.value += Complex(0, 0);
  }
  return series;
}

bool is_small_integer(double value) { return value == std::round(value) && std::abs(value) <= max_power; }

/// Keeps a real or imaginary result exactly so, which std::pow does not.
Complex raise(Complex base, Complex exponent) {
  const bool real_exponent = exponent.imag() == 0;
  if (real_exponent && exponent.real() == 0.5) return std::sqrt(base);
  if (real_exponent && base.imag() == 0 &&
      (base.real() >= 0 || exponent.real() == std::round(exponent.real())))
    return std::pow(base.real(), exponent.real());
  if (!real_exponent || !is_small_integer(exponent.real())) return std::pow(base, exponent);
  Complex result = 1;
  for (int i = 0; i < static_cast<int>(std::abs(exponent.real())); ++i) result *= base;
  return exponent.real() < 0 ? 1.0 / result : result;
}

}  // namespace

Series Series::constant(Complex value, bool fixed) { return tidied({{{0, value, fixed}}, {}}); }

Series Series::refused(std::string reason) { return {{}, std::move(reason)}; }

Series Series::not_polynomial(std::string_view operation) {
  return refused(fmt::format("it depends on alpha_s through {}, and only sums of powers of g_s are supported",
                             operation));
}

bool Series::is_fixed() const { return std::ranges::all_of(terms, &Term::fixed); }

bool Series::is_constant() const {
  return refusal.empty() && (terms.empty() || (terms.size() == 1 && terms[0].power == 0));
}

Complex Series::coefficient(int power) const {
  const auto term = std::ranges::find(terms, power, &Term::power);
  return term == terms.end() ? 0 : term->value;
}

Complex Series::at(double strong_coupling) const {
  Complex sum = 0;
  for (const Term& term : terms) sum += term.value * std::pow(strong_coupling, term.power);
  return sum;
}

Series operator+(Series a, const Series& b) {
  if (!a.refusal.empty()) return a;
  if (!b.refusal.empty()) return b;
  for (const Series::Term& term : b.terms) add_term(a, term);
  return tidied(std::move(a));
}

Series operator-(Series a) {
  return map_terms(std::move(a), [](Complex z) { return -z; });
}

Series operator*(const Series& a, const Series& b) {
  if (a.is_fixed_zero() || b.is_fixed_zero()) return {};
  if (!a.refusal.empty()) return a;
  if (!b.refusal.empty()) return b;
  Series product;
  for (const Series::Term& x : a.terms)
    for (const Series::Term& y : b.terms)
      add_term(product, {x.power + y.power, x.value * y.value, x.fixed && y.fixed});
  return tidied(std::move(product));
}

Series operator/(const Series& a, const Series& b) {
  if (b.is_fixed_zero()) return Series::refused("it divides by zero");
  if (!a.refusal.empty() || a.is_fixed_zero()) return a;
  if (!b.refusal.empty()) return b;
  if (b.terms.size() > 1) return Series::not_polynomial("a division by a sum");
  const Series::Term& divisor = b.terms[0];
  Series quotient = a;
  for (Series::Term& term : quotient.terms)
    term = {term.power - divisor.power, term.value / divisor.value, term.fixed && divisor.fixed};
  return tidied(std::move(quotient));
}

Series power(const Series& base, const Series& exponent) {
  if (!base.refusal.empty()) return base;
  if (!exponent.refusal.empty()) return exponent;
  if (!exponent.is_constant()) return Series::not_polynomial("an exponent");
  const Complex n = exponent.coefficient(0);
  if (base.is_constant())
    return Series::constant(raise(base.coefficient(0), n), base.is_fixed() && exponent.is_fixed());

  if (!exponent.is_fixed() || n.imag() != 0) return Series::not_polynomial("an adjustable or complex power");
  if (const Series::Term& term = base.terms[0];
      base.terms.size() == 1 && is_small_integer(term.power * n.real()))
    return tidied({{{static_cast<int>(term.power * n.real()), raise(term.value, n), term.fixed}}, {}});
  if (!is_small_integer(n.real()) || n.real() < 0)
    return Series::not_polynomial("a root or an inverse power");
  Series result = Series::constant(1);
  for (int i = 0; i < static_cast<int>(n.real()); ++i) result = result * base;
  return result;
}

Series map_terms(Series series, Complex (*map)(Complex)) {
  for (Series::Term& term : series.terms) term.value = map(term.value);
  return tidied(std::move(series));
}

Series real_part(Series series) {
  return map_terms(std::move(series), [](Complex z) { return Complex(z.real()); });
}

Series either(Series chosen, Series other) {
  for (Series::Term& term : chosen.terms) term.fixed = false;
  for (Series::Term& term : other.terms) term = {term.power, 0, false};
  return std::move(chosen) + other;
}

}  // namespace feynjit
