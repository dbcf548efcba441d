#include "ir/program/complex_functions.h"

#include <map>

namespace feynjit {
namespace {

Complex times_i(const Complex& z) { return Number::i() * z; }
Complex over_i(const Complex& z) { return -times_i(z); }
Complex halved(const Complex& z) { return Number::ratio(1, 2) * z; }

Value square_of_size(const Complex& z) {
  const Value of_real_part = z.re * z.re;
  return of_real_part + z.im * z.im;
}

Complex where_positive(Value condition, const Complex& then, const Complex& otherwise) {
  return {select_positive(condition, then.re, otherwise.re),
          select_positive(condition, then.im, otherwise.im)};
}

/// A real number on a cut counts as lying just above it.
class ComplexFunctions {
 public:
  explicit ComplexFunctions(Builder& builder) : builder_(builder), one_(builder.complex_constant(1)) {}

  [[nodiscard]] Complex exp(const Complex& z) const {
    const Value size = z.re.is_zero() ? one_.re : exponential(z.re);
    return size * (z.im.is_zero() ? one_ : Complex{cosine(z.im), sine(z.im)});
  }
  [[nodiscard]] Complex log(const Complex& z) const {
    // A root keeps the builder from seeing a zero, which has no logarithm.
    if (z.is_zero()) return {logarithm(root(one_.re) - one_.re), {}};
    if (z.im.is_zero()) return {logarithm(absolute(z.re)), angle({}, z.re)};
    return {Number::ratio(1, 2) * logarithm(square_of_size(z)), angle(z.im, z.re)};
  }
  [[nodiscard]] Complex over(const Complex& a, const Complex& b) const { return a * inverse(builder_, b); }
  [[nodiscard]] Complex log10(const Complex& z) const {
    return over(log(z), {logarithm(builder_.constant(10)), {}});
  }
  [[nodiscard]] Complex sinh(const Complex& z) const { return halved(exp(z) + -exp(-z)); }
  [[nodiscard]] Complex cosh(const Complex& z) const { return halved(exp(z) + exp(-z)); }
  [[nodiscard]] Complex tanh(const Complex& z) const { return over(sinh(z), cosh(z)); }
  [[nodiscard]] Complex sin(const Complex& z) const {
    return z.im.is_zero() && !z.is_zero() ? Complex{sine(z.re), {}} : over_i(sinh(times_i(z)));
  }
  [[nodiscard]] Complex cos(const Complex& z) const {
    return z.im.is_zero() && !z.is_zero() ? Complex{cosine(z.re), {}} : cosh(times_i(z));
  }
  [[nodiscard]] Complex tan(const Complex& z) const { return over(sin(z), cos(z)); }
  [[nodiscard]] Complex asin(const Complex& z) const { return over_i(log(times_i(z) + cosine_of_asin(z))); }
  [[nodiscard]] Complex acos(const Complex& z) const { return over_i(log(z + times_i(cosine_of_asin(z)))); }
  [[nodiscard]] Complex atan(const Complex& z) const {
    return z.im.is_zero() ? Complex{angle(z.re, one_.re), {}} : mirrored(atanh(mirrored(z)));
  }
  [[nodiscard]] Complex asinh(const Complex& z) const {
    // The sum would cancel on the left.
    const Complex right = where_positive(-z.re, -z, z), result = log(right + sqrt(right * right + one_));
    return where_positive(-z.re, -result, result);
  }
  [[nodiscard]] Complex acosh(const Complex& z) const { return log(z + sqrt(z + one_) * sqrt(z + -one_)); }
  [[nodiscard]] Complex atanh(const Complex& z) const {
    return halved(log(one_ + z) + -log(one_ + -z.conjugate()).conjugate());
  }
  [[nodiscard]] Complex sqrt(const Complex& z) const { return complex_root(builder_, z); }
  [[nodiscard]] Complex abs(const Complex& z) const {
    if (z.re.is_zero() || z.im.is_zero()) return {size_of_parts(z), {}};
    const Value square = square_of_size(z);
    return {select_positive(square, root(select_positive(square, square, one_.re)), {}), {}};
  }

 private:
  static Complex mirrored(const Complex& z) { return {z.im, z.re}; }
  [[nodiscard]] Complex cosine_of_asin(const Complex& z) const {
    return sqrt(one_ + -z.conjugate()).conjugate() * sqrt(one_ + z);
  }

  Builder& builder_;
  Complex one_;
};

std::optional<Complex> call_with_one(const ComplexFunctions& functions, std::string_view name,
                                     const Complex& z) {
  if (name == "real" || name == "re" || name == "float") return Complex{z.re, {}};
  if (name == "imag" || name == "im") return Complex{z.im, {}};
  if (name == "conjugate" || name == "complexconjugate") return z.conjugate();
  if (name == "complex") return z;
  if (name == "phase") return Complex{angle(z.im, z.re), {}};
  using All = ComplexFunctions;
  const std::map<std::string_view, Complex (All::*)(const Complex&) const> table = {
      {"exp", &All::exp},     {"log", &All::log},     {"log10", &All::log10}, {"sin", &All::sin},
      {"cos", &All::cos},     {"tan", &All::tan},     {"asin", &All::asin},   {"acos", &All::acos},
      {"atan", &All::atan},   {"sinh", &All::sinh},   {"cosh", &All::cosh},   {"tanh", &All::tanh},
      {"asinh", &All::asinh}, {"acosh", &All::acosh}, {"atanh", &All::atanh}, {"sqrt", &All::sqrt},
      {"abs", &All::abs},     {"fabs", &All::abs}};
  const auto found = table.find(name);
  return found == table.end() ? std::nullopt : std::optional((functions.*found->second)(z));
}

}  // namespace

Complex inverse(Builder& builder, const Complex& z) {
  const Value one = builder.constant(1);
  if (z.im.is_zero()) return {one / z.re, {}};
  return one / square_of_size(z) * z.conjugate();
}

Complex complex_root(Builder& builder, const Complex& z) {
  if (z.im.is_zero())
    return {root(select_positive(-z.re, {}, z.re)), root(select_positive(-z.re, -z.re, {}))};
  const Value size = root(square_of_size(z)), large = root(Number::ratio(1, 2) * (size + absolute(z.re)));
  const Value small = z.im / (2 * select_positive(large, large, builder.constant(1)));
  return where_positive(-z.re, {absolute(small), select_positive(-z.im, -large, large)}, {large, small});
}

Complex complex_power(Builder& builder, const Complex& base, const Complex& exponent) {
  const ComplexFunctions functions(builder);
  const Complex one = builder.complex_constant(1);
  const Value size = size_of_parts(base);
  return where_positive(size, functions.exp(exponent * functions.log(where_positive(size, base, one))),
                        where_positive(size_of_parts(exponent), {}, one));
}

std::optional<Complex> call_function(Builder& builder, std::string_view name,
                                     std::span<const Complex> arguments) {
  const ComplexFunctions functions(builder);
  if (arguments.size() == 1) return call_with_one(functions, name, arguments[0]);
  if (arguments.size() != 2) return std::nullopt;
  const Complex &a = arguments[0], &b = arguments[1];
  if (name == "complex") return a + times_i(b);
  if (name == "pow") return complex_power(builder, a, b);
  if (name == "log") return functions.over(functions.log(a), functions.log(b));
  if (name == "min") return Complex{select_positive(a.re - b.re, b.re, a.re), {}};
  if (name == "max") return Complex{select_positive(b.re - a.re, b.re, a.re), {}};
  if (name == "atan2") return Complex{angle(a.re, b.re), {}};
  return std::nullopt;
}

}  // namespace feynjit
