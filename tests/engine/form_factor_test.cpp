// Functions of momenta in a model's structures. The reference cases `form_factors_*` cover the back ends.
#include <cmath>
#include <complex>
#include <numbers>

#include "ir/program/elementary.h"
#include "tests/engine/cases.h"
#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

using Cx = std::complex<double>;

/// A B > C D by one vertex, where X is s over 1 TeV squared.
Process contact_process(const std::string& structure, const std::string& form_factors = "",
                        Options options = interpreted) {
  ToyModel toy;
  toy.add("couplings.py", "unit = Coupling('unit', '1j', {'NP': 1})");
  for (const char name : std::string_view("ABCD"))
    toy.add("particles.py",
            fmt::format("{0} = Particle({1}, '{0}', '{0}', 1, 1, Param.MS, Param.ZERO)", name, 9000 + name));
  toy.add("form_factors.py", "FormFactor('X', 'real', '(P(-1,1) + P(-1,2))**2/1e6')\n" + form_factors);
  toy.add("function_library.py",
          "Function('pick', ('c', 'x', 'y'), 'x if c else y')\nFunction('endless', ('z',), 'endless(z)')");
  toy.add("Fortran/functions.f",
          "      double complex function Cube(z)\n      double complex z\n      cube = z**3\n      end");
  toy.add("lorentz.py", fmt::format("odd = Lorentz('odd', [1, 1, 1, 1], '{}')", structure));
  toy.add("vertices.py", "Vertex('odd', [P.A, P.B, P.C, P.D], ['1'], [L.odd], {(0,0): C.unit})");
  const TemporaryFolder folder;
  toy.write(folder);
  return {parse_process_card("import model toy; generate A B > C D", "card", {folder.path()}),
          std::move(options)};
}

double value_at(Process& process, double x) {
  return evaluate(process, random_sample(process, 1, 0, 1000 * std::sqrt(x)))[0];
}

TEST_CASE("a form factor has the value and the phase that cmath gives it") {
  const std::vector<std::pair<std::string, Cx (*)(double)>> formulas = {
      {"cmath.sqrt(1 - X)", [](double x) { return std::sqrt(Cx(1 - x)); }},
      {"cmath.log(1 - X)", [](double x) { return std::log(Cx(1 - x)); }},
      {"cmath.log(X - 1 - 1j)", [](double x) { return std::log(Cx(x - 1, -1)); }},
      {"(1 - X)**(y/10)", [](double x) { return std::pow(Cx(1 - x), 0.3); }},
      {"(1 + X)**-3 + X**2.5 + X**9 + 2**X",
       [](double x) -> Cx {
         return std::pow(1 + x, -3) + std::pow(x, 2.5) + std::pow(x, 9) + std::pow(2, x);
       }},
      {"cmath.tan(X) + cmath.atan(X)*1j", [](double x) { return Cx(std::tan(x), std::atan(x)); }},
      {"abs(X + 1j) + (1/(X + 1j)).imag", [](double x) -> Cx { return std::hypot(x, 1) - 1 / (x * x + 1); }},
      {"pick(X > 1 and x == 2, X, 1j)", [](double x) { return x > 1 ? Cx(x) : Cx(0, 1); }},
      {"(X <= 1) + 3*(X < 0 or X >= 1) + 5j*(X != 7)", [](double x) { return Cx(x <= 1 ? 1 : 3, 5); }},
      {"X/(x - 2) if x > 2 else min(X, 1)", [](double x) -> Cx { return std::min(x, 1.0); }},
      {"CUBE(1j*X)", [](double x) { return Cx(0, -x * x * x); }},
      {"P(-1,1)*X*P(-1,1)/Mass(1)**2", [](double x) -> Cx { return x; }}};
  for (const auto& [formula, expected] : formulas) {
    INFO(std::string(formula));
    Process process = contact_process("2 + 1j + (" + formula + ")");
    for (const double x : {0.3, 2.6})
      CHECK(value_at(process, x) == doctest::Approx(std::norm(Cx(2, 1) + expected(x))).epsilon(1e-12));
  }
}

TEST_CASE("a form factor follows parameters that were zero or chose a branch when it was planned") {
  Process process = contact_process("cmath.exp((x - 2)*X) + (X if y > 4 else 0)");
  CHECK(value_at(process, 2) == doctest::Approx(1));
  set_parameter(process, "x", 3);
  set_parameter(process, "y", 5);
  CHECK(value_at(process, 2) == doctest::Approx(std::pow(std::exp(2) + 2, 2)).epsilon(1e-12));
}

TEST_CASE("the estimate of the error sees a form factor's cancellation") {
  const auto single = [](double rescue) {
    Options options{.backend = Backend::interpreter, .precision = Precision::fp32};
    if (rescue > 0) options.rescue = rescue;
    Process process = contact_process("1/(X - 1)", "", options);
    return std::abs(value_at(process, 1.00001) / 1e10 - 1);
  };
  CHECK(single(0) > 1e-4);
  CHECK(single(1e-4) < 1e-8);
}

TEST_CASE("a form factor that has no meaning is refused") {
  const auto check_refusal = [](const std::string& structure, std::string_view message) {
    expect_user_error(
        [&] {
          Process process = contact_process(structure, "FormFactor('Self', 'real', '1 + Self')");
          value_at(process, 1);
        },
        message);
  };
  check_refusal("Self", "refer to each other too deeply");
  check_refusal("endless(X)", "nested over 600 deep");
  check_refusal("dilog(X)", "unknown function 'dilog'");
  check_refusal("pick(X)", "1 argument(s) instead of 3");
  check_refusal("cmath.exp(P(-1,1))", "index -1");
  check_refusal("cmath.exp(P(-1,1)*P(-1,5))", "no particle 5");
  check_refusal("cmath.exp(aS*X)", "depends on alpha_s");
  check_refusal("1/((x - 2)*X)", "divides by zero");
}

TEST_CASE("the elementary functions keep a double's digits") {
  for (int step = 0; step < 400; ++step) {
    const double size = std::pow(10, step / 80.0 - 3), x = step % 2 == 0 ? size : -size,
                 bound = 1e-15 * (1 + size);
    CHECK(std::abs(exponential(x) / std::exp(x) - 1) < bound);
    CHECK(std::abs(sine(x) - std::sin(x)) < bound);
    CHECK(std::abs(cosine(x) - std::cos(x)) < bound);
    CHECK(std::abs(logarithm(std::exp(6 * x)) - 6 * x) < 6 * bound);
    CHECK(std::abs(angle(x, step % 3 - 1.0) - std::atan2(x, step % 3 - 1.0)) < 2e-15);
  }
  CHECK(exponential(-1e9) == 0);
  CHECK(std::isinf(exponential(1e9)));
  CHECK_FALSE(std::isfinite(logarithm(0.0)));
  CHECK(angle(0.0, -1.0) == std::numbers::pi);
}

TEST_CASE("the elementary functions keep a twofold number's digits") {
  using Precise = Twofold<double>;
  const auto is_close = [](const Precise& a, const Precise& b) {
    return std::abs((a - b).high) < 1e-30 * std::abs(b.high);
  };
  CHECK(is_close(exponential(Precise(1)), {std::numbers::e, 1.4456468917292502e-16}));
  CHECK(is_close(logarithm(Precise(10)), {std::numbers::ln10, -2.1707562233822494e-16}));
  CHECK(is_close(angle(Precise(1), Precise(1)) * 4, {std::numbers::pi, 1.2246467991473532e-16}));
  for (const double number : {0.34, 1.5, 2.9}) {
    const Precise x = Precise(number) / 3 * 3.1;
    CHECK(is_close(logarithm(exponential(x)), x));
    CHECK(is_close(angle(sine(x), cosine(x)), x));
    CHECK(is_close(sine(x) * sine(x) + cosine(x) * cosine(x), 1));
  }
}

}  // namespace
}  // namespace feynjit::testing
