#include <cfenv>
#include <numbers>

#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

using namespace std::complex_literals;

std::complex<double> value_of(std::string_view formula, const ToyModel& toy = {}) {
  return Parameters(toy.load()).evaluate(parse_expression(formula, {}), {});
}

std::string repeated(std::string_view piece, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += piece;
  return text;
}

Coupling coupling_of(const std::string& formula) {
  return ToyModel().couple("c", formula).load()->couplings.at(0);
}

}  // namespace

TEST_CASE("a tree keeps literals as written and drops module prefixes") {
  using Kind = Expression::Kind;
  const Expression tree = parse_expression("2.*cmath.pi - P('mu', -1)", {});
  REQUIRE(tree.kind == Kind::sum);
  CHECK(tree.operands[0].operands[0].text == "2.");
  CHECK(tree.operands[0].operands[1].text == "pi");
  REQUIRE(tree.operands[1].kind == Kind::negate);
  const Expression& call = tree.operands[1].operands[0];
  CHECK(call.text == "P");
  CHECK(call.operands[0].kind == Kind::string);
  CHECK(call.operands[1].kind == Kind::negate);
}

TEST_CASE("formulas follow Python's precedence, in floating point") {
  const std::vector<std::pair<const char*, std::complex<double>>> cases = {
      {"-x**2", -4},
      {"2**3**2", 512},
      {"10**-40", 1e-40},
      {"1/2", 0.5},
      {"12/x/y", 2},
      {"1 - x - y", -4},
      {"abs(3 + 4j)", 5},
      {"cmath.sqrt(-x*2)", 2i},
      {"complex(x,y).conjugate().imag", -3},
      {"10L if x <> y else 0", 10},
      {"1 if x > y else 2 if not x == y else 3", 2},
      {"x >= 2 and y", 3},
      {"cmath.e", std::numbers::e},
      {"max(x, y)", 3},
  };
  for (const auto& row : cases) CHECK_MESSAGE(close(value_of(row.first), row.second), std::string(row.first));
}

TEST_CASE("the model's own functions come first") {
  ToyModel toy;
  toy.add("function_library.py", R"(
sec = Function(name='sec', arguments=('z'), expression='1./cmath.cos(z.real)')
sqrt = Function(name='sqrt', arguments=('x',), expression='-cmath.sqrt(x)')
cond = Function('cond', ('c', 'a', 'b'), '(a if c==0.0 else b)')
odd = Function('odd', ('z',), '[k for k in z]')
ping = Function('ping', ('z',), 'pong(z) + pong(z)')
pong = Function('pong', ('z',), 'ping(z) + ping(z)'))");
  CHECK(close(value_of("sec(1 + 5j)", toy), 1 / std::cos(1.0)));
  CHECK(value_of("sqrt(9)", toy) == -3.0);
  CHECK(value_of("cond(ZERO, 7, 1/ZERO)", toy) == 7.0);
  expect_user_error([&] { value_of("odd(1)", toy); }, "calls 'odd', which cannot be read");
  expect_user_error([&] { value_of("cond(1)", toy); }, "instead of 3");
  expect_user_error([&] { value_of("ping(1)", toy); }, "too deeply");
}

TEST_CASE("a branch that is not taken raises no floating-point exception") {
  const Parameters parameters(ToyModel().load());
  const Expression formula = parse_expression("5 if x == 2 else 1/(x - 2)", {});
  std::feclearexcept(FE_ALL_EXCEPT);
  CHECK(parameters.evaluate(formula, {}) == 5.0);
  CHECK(std::fetestexcept(FE_DIVBYZERO | FE_INVALID) == 0);
}

TEST_CASE("a bad formula is refused with its cause") {
  expect_user_error([] { value_of("dilog(x)"); }, "unknown function 'dilog'");
  expect_user_error([] { value_of("2*nothing"); }, "unknown name 'nothing'");
  expect_user_error([] { value_of("1/(x - 2)"); }, "not finite");
  expect_user_error([] { value_of("G"); }, "depends on alpha_s");
  expect_user_error([] { parse_expression("x ^ 2", {"f.py", 3}); },
                    "f.py:3: did not expect '^' at position 3");
  expect_user_error([] { parse_expression("(x", {}); }, "the end of the text");
  for (const char* piece : {"(", "-", "x*", "x**", "f(", "not "})
    expect_user_error([&] { parse_expression(repeated(piece, 100'000) + "1", {}); }, "nested more than");
  CHECK(value_of(repeated("x+", 10'000) + "1") == 20'001.0);
}

TEST_CASE("a coupling is split by powers of the strong coupling") {
  const Coupling gluon = coupling_of("-G");
  REQUIRE(gluon.parts.size() == 1);
  CHECK(gluon.parts[0].strong_power == 1);
  CHECK(gluon.parts[0].fixed == std::complex(-1.0));

  const auto model = ToyModel().couple("c", "(x + G)**2*1j + aS*G + y/G").load();
  const std::vector<Coupling::Part>& parts = model->couplings[0].parts;
  const std::vector<std::complex<double>> expected = {3, 4i, 4i, 1i, 1 / (4 * std::numbers::pi)};
  REQUIRE(parts.size() == expected.size());
  for (int i = 0; i < 5; ++i) {
    CHECK(parts[i].strong_power == i - 1);
    CHECK(parts[i].fixed.has_value() == (i >= 3));
    CHECK(close(Parameters(model).coupling(0, i), expected[i]));
  }
}

TEST_CASE("a coupling has the parts of both branches of a condition") {
  const auto model = ToyModel().couple("c", "G if x > 5 else 7").load();
  Parameters parameters(model);
  REQUIRE(model->couplings[0].parts.size() == 2);
  CHECK(parameters.coupling(0, 0) == 7.0);
  CHECK(parameters.coupling(0, 1) == 0.0);
  parameters.set("x", 6);
  CHECK(parameters.coupling(0, 0) == 0.0);
  CHECK(parameters.coupling(0, 1) == 1.0);
}

TEST_CASE("any other dependence on alpha_s is refused") {
  for (const char* formula : {"cmath.log(aS)", "1/(1 + aS)", "cmath.sqrt(G)", "x**aS", "1 if aS > 1 else 2"})
    CHECK(coupling_of(formula).refusal.find("alpha_s") != std::string::npos);
  CHECK(coupling_of("ZERO*cmath.log(aS) + 1").refusal.empty());

  ToyModel toy;
  toy.add("parameters.py", "MR = Parameter('MR', 'internal', 'real', 'MS*(1 + aS)')")
      .add("particles.py", "R = Particle(98, 'R', 'R', 1, 1, Param.MR, Param.ZERO)");
  expect_user_error([&] { (void)Parameters(toy.load()).mass(1); }, "cannot use MR as a mass");
}

TEST_CASE("a real parameter has no imaginary part, and may be defined after its use") {
  ToyModel toy;
  toy.add("parameters.py",
          "u = Parameter('u', 'internal', 'real', 'v + 1j')\nv = Parameter('v', 'internal', 'complex', 'x + "
          "1j')")
      .add("parameters.py", "w = Parameter('w', 'internal', 'real', 'w + 1')");
  CHECK(value_of("u", toy) == 2.0);
  CHECK(value_of("v", toy) == 2.0 + 1i);
  CHECK(value_of("(1j*u/7)**3", toy).real() == 0);
  expect_user_error([&] { value_of("w", toy); }, "'w' is defined through itself");
}

}  // namespace feynjit::testing
