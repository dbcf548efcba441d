#include "ir/model/builtin_functions.h"

#include <algorithm>
#include <map>
#include <optional>

#include <fmt/core.h>

namespace feynjit {
namespace {

using Complex = std::complex<double>;
using Table = std::map<std::string_view, Complex (*)(Complex)>;

/// These act on each power of g_s separately.
const Table& linear_functions() {
  const auto real = [](Complex z) { return Complex(z.real()); };
  const auto imag = [](Complex z) { return Complex(z.imag()); };
  const auto conjugate = [](Complex z) { return std::conj(z); };
  static const Table table = {
      {"real", real},
      {"re", real},
      {"float", real},
      {"imag", imag},
      {"im", imag},
      {"conjugate", conjugate},
      {"complexconjugate", conjugate},
      {"complex", [](Complex z) { return z; }},
  };
  return table;
}

const Table& other_functions() {
  static const Table table = {
      {"exp", [](Complex z) { return std::exp(z); }},
      {"log", [](Complex z) { return std::log(z); }},
      {"log10", [](Complex z) { return std::log10(z); }},
      {"sin", [](Complex z) { return std::sin(z); }},
      {"cos", [](Complex z) { return std::cos(z); }},
      {"tan", [](Complex z) { return std::tan(z); }},
      {"asin", [](Complex z) { return std::asin(z); }},
      {"acos", [](Complex z) { return std::acos(z); }},
      {"atan", [](Complex z) { return std::atan(z); }},
      {"sinh", [](Complex z) { return std::sinh(z); }},
      {"cosh", [](Complex z) { return std::cosh(z); }},
      {"tanh", [](Complex z) { return std::tanh(z); }},
      {"asinh", [](Complex z) { return std::asinh(z); }},
      {"acosh", [](Complex z) { return std::acosh(z); }},
      {"atanh", [](Complex z) { return std::atanh(z); }},
      {"phase", [](Complex z) { return Complex(std::arg(z)); }},
  };
  return table;
}

std::optional<Series> call_unary(std::string_view name, const Series& x) {
  if (name == "sqrt") return power(x, Series::constant(0.5));
  if (name == "abs" || name == "fabs") {
    if (x.terms.size() > 1) return Series::not_polynomial("the absolute value of a sum");
    return map_terms(x, [](Complex z) { return Complex(std::abs(z)); });
  }
  if (const auto linear = linear_functions().find(name); linear != linear_functions().end())
    return map_terms(x, linear->second);
  const auto function = other_functions().find(name);
  if (function == other_functions().end()) return std::nullopt;
  if (!x.is_constant()) return Series::not_polynomial(fmt::format("'{}'", name));
  return Series::constant(function->second(x.coefficient(0)), x.is_fixed());
}

std::optional<Series> call_binary(std::string_view name, const Series& x, const Series& y) {
  if (name == "complex") return x + Series::constant({0, 1}) * y;
  if (name == "pow") return power(x, y);
  if (name == "log") return call_builtin(name, {x}) / call_builtin(name, {y});
  if (name != "min" && name != "max" && name != "atan2") return std::nullopt;
  if (!x.is_constant() || !y.is_constant()) return Series::not_polynomial(fmt::format("'{}'", name));
  const double a = x.coefficient(0).real();
  const double b = y.coefficient(0).real();
  const double extreme = name == "min" ? std::min(a, b) : std::max(a, b);
  return Series::constant(name == "atan2" ? std::atan2(a, b) : extreme, x.is_fixed() && y.is_fixed());
}

}  // namespace

Series call_builtin(std::string_view name, const std::vector<Series>& arguments) {
  for (const Series& argument : arguments)
    if (!argument.refusal.empty()) return argument;
  std::optional<Series> result;
  if (arguments.size() == 1) result = call_unary(name, arguments[0]);
  if (arguments.size() == 2) result = call_binary(name, arguments[0], arguments[1]);
  if (result) return *result;
  return Series::refused(
      fmt::format("it calls the unknown function '{}' with {} argument(s); define it in function_library.py",
                  name, arguments.size()));
}

}  // namespace feynjit
