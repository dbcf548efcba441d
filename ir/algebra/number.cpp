#include "ir/algebra/number.h"

#include <cmath>
#include <numeric>

#include "ir/algebra/hash.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

constexpr std::int64_t largest_recognised = 10000;

[[noreturn]] void overflow() {
  throw UserError({},
                  "the exact constants of this process outgrow 64 bits; move the large numbers of the "
                  "model's Lorentz and colour structures into its couplings");
}

std::int64_t checked_product(std::int64_t a, std::int64_t b) {
  std::int64_t product = 0;
  if (__builtin_mul_overflow(a, b, &product)) overflow();
  return product;
}

std::int64_t plus(std::int64_t a, std::int64_t b) {
  std::int64_t sum = 0;
  if (__builtin_add_overflow(a, b, &sum)) overflow();
  return sum;
}

std::optional<Number> recognise_real(double value) {
  if (!(std::abs(value) <= largest_recognised)) return std::nullopt;
  for (std::int64_t denominator = 1; denominator <= largest_recognised; ++denominator) {
    const auto divisor = static_cast<double>(denominator);
    const double numerator = std::round(value * divisor);
    if (numerator / divisor == value) return Number::ratio(static_cast<std::int64_t>(numerator), denominator);
  }
  return std::nullopt;
}

std::optional<Number> recognise_literal(std::string_view text) {
  const bool imaginary = text.back() == 'j' || text.back() == 'J';
  const auto value = parse_double(text.substr(0, text.size() - (imaginary ? 1 : 0)));
  if (!value) return std::nullopt;
  return Number::recognise(imaginary ? std::complex(0., *value) : std::complex(*value, 0.));
}

std::optional<Number> power(const Number& base, const Number& exponent) {
  const std::int64_t count = std::abs(exponent.numerator());
  if (exponent != Number(exponent.numerator()) || count > 4 || base.is_zero()) return std::nullopt;
  Number result = 1;
  for (std::int64_t k = 0; k < count; ++k) result = exponent.numerator() > 0 ? result * base : result / base;
  return result;
}

}  // namespace

Number::Number(std::int64_t re, std::int64_t im, std::int64_t denominator)
    : re_(re), im_(im), denominator_(denominator) {
  if (denominator == 1) return;
  FJ_CHECK(denominator != 0);
  const std::int64_t common = std::gcd(std::gcd(re, im), denominator) * (denominator < 0 ? -1 : 1);
  if (common == 1) return;
  re_ /= common;
  im_ /= common;
  denominator_ /= common;
}

std::optional<Number> Number::recognise(std::complex<double> value) {
  const auto re = recognise_real(value.real());
  const auto im = recognise_real(value.imag());
  if (!re || !im) return std::nullopt;
  return *re + i() * *im;
}

std::optional<Number> Number::recognise(const Expression& formula) {
  using Kind = Expression::Kind;
  if (formula.kind == Kind::number) return recognise_literal(formula.text);
  std::vector<Number> operands;
  for (const Expression& operand : formula.operands) {
    const auto value = recognise(operand);
    if (!value) return std::nullopt;
    operands.push_back(*value);
  }
  switch (formula.kind) {
    case Kind::negate:
      return -operands[0];
    case Kind::sum:
      return std::accumulate(operands.begin(), operands.end(), Number());
    case Kind::product:
      return operands[0] * operands[1];
    case Kind::quotient:
      if (operands[1].is_zero()) return std::nullopt;
      return operands[0] / operands[1];
    case Kind::power:
      return power(operands[0], operands[1]);
    case Kind::call:
      if (formula.text != "complex" || operands.size() != 2) return std::nullopt;
      return operands[0] + i() * operands[1];
    default:
      return std::nullopt;
  }
}

std::complex<double> Number::value() const {
  return std::complex(static_cast<double>(re_), static_cast<double>(im_)) / static_cast<double>(denominator_);
}

std::string Number::text() const {
  const std::string over = denominator_ == 1 ? "" : fmt::format("/{}", denominator_);
  if (im_ == 0) return fmt::format("{}{}", re_, over);
  if (re_ == 0) return fmt::format("{}i{}", im_, over);
  return fmt::format("({}{:+}i){}", re_, im_, over);
}

std::size_t Number::hash() const { return hash_of(re_, im_, denominator_); }

Number Number::operator-() const {
  Number negated = *this;
  negated.re_ = -re_;
  negated.im_ = -im_;
  return negated;
}

Number operator+(const Number& a, const Number& b) {
  if (a.is_zero()) return b;
  const std::int64_t denominator =
      checked_product(a.denominator_ / std::gcd(a.denominator_, b.denominator_), b.denominator_);
  const std::int64_t x = denominator / a.denominator_, y = denominator / b.denominator_;
  return {plus(checked_product(a.re_, x), checked_product(b.re_, y)),
          plus(checked_product(a.im_, x), checked_product(b.im_, y)), denominator};
}

Number operator*(const Number& a, const Number& b) {
  if (a == 1) return b;
  if (b == 1) return a;
  return {plus(checked_product(a.re_, b.re_), -checked_product(a.im_, b.im_)),
          plus(checked_product(a.re_, b.im_), checked_product(a.im_, b.re_)),
          checked_product(a.denominator_, b.denominator_)};
}

Number operator/(const Number& a, const Number& b) {
  if (a == b && !b.is_zero()) return 1;
  return a * Number(checked_product(b.re_, b.denominator_), -checked_product(b.im_, b.denominator_),
                    plus(checked_product(b.re_, b.re_), checked_product(b.im_, b.im_)));
}

}  // namespace feynjit
