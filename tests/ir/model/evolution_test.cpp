// running.py, against the closed forms of one-loop equations.
#include <cmath>
#include <numbers>

#include "ir/model/param_card.h"
#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

constexpr double beta_0 = 11 - 2 * 5.0 / 3, one_turn = 2 * std::numbers::pi;

double one_loop_alpha_s(double scale) {
  return 0.1 / (1 + 0.1 * beta_0 / one_turn * std::log(scale / 91.188));
}

/// Its couplings are x, 2 y and z, which are 2, 6 and 0 in the card.
ToyModel running_toy(const std::string& equations) {
  ToyModel toy;
  toy.couple("first", "x").couple("second", "twice").couple("third", "z");
  toy.add("parameters.py",
          "z = Parameter('z', 'external', 'real', 0, lhablock='Other', lhacode=[3])\n"
          "twice = Parameter('twice', 'internal', 'real', '2*y')");
  return toy.add("running.py", "import parameters as P\n" + equations);
}

Parameters run_from_1000(const ToyModel& toy, double scale) {
  Parameters parameters(toy.load());
  parameters.parse_card(
      "Block sminputs\n 3 0.2\nBlock toy Q= 1.0E+03\n 1 2\n 2 1 3\nBlock other Q=1000\n 3 0\nBlock mass\n 99 "
      "50\nDECAY 99 4\n",
      "card");
  parameters.set("running_scale", scale);
  return parameters;
}

void check_coupling(const Parameters& parameters, int coupling, double expected) {
  CHECK(parameters.coupling(coupling, 0).real() == doctest::Approx(expected).epsilon(1e-13).scale(0));
}

}  // namespace

TEST_CASE("coefficients that mix follow their one-loop anomalous dimensions") {
  const ToyModel toy = running_toy(
      "Running('own', [[P.x, P.x, P.aS], [P.z, P.z, P.G, P.G]], '-8/(4*cmath.pi)')\n"
      "Running('mixing', [[P.y, P.x, P.aS]], '3/(4*cmath.pi)')\nRunning('other', [[P.y, P.y, P.aS]], "
      "'5/(4*cmath.pi)')");
  for (const double scale : {20.0, 91.188, 1000.0, 1e4}) {
    const auto factor = [&](double gamma) {
      return std::pow(one_loop_alpha_s(1000) / one_loop_alpha_s(scale), gamma / (2 * beta_0));
    };
    const Parameters parameters = run_from_1000(toy, scale);
    check_coupling(parameters, 0, 2 * factor(-8));
    check_coupling(parameters, 1, 2 * (3 * factor(5) + 2 * 3 / (-8.0 - 5) * (factor(-8) - factor(5))));
    CHECK(parameters.coupling(2, 0) == 0.0);
    CHECK(parameter(parameters, "x").value == 2.0);
  }
}

TEST_CASE("equations may have other powers of g_s, sources that do not run, or a power of one input") {
  const double t = std::log(200 / 1000.0);
  const auto inverse_g = [](double scale) { return 1 / std::sqrt(2 * one_turn * one_loop_alpha_s(scale)); };
  const double integral_of_g = 4 * one_turn * one_turn / beta_0 * (inverse_g(200) - inverse_g(1000));
  Parameters parameters = run_from_1000(
      running_toy("Running('a', [[P.x, P.x, P.G]], '0.02')\nRunning('b', [[P.x, P.x]], '0.01')\n"
                  "Running('c', [[P.z, P.y, P.G]], '0.03')"),
      200);
  check_coupling(parameters, 0, 2 * std::exp(0.02 * integral_of_g + 0.01 * t));
  check_coupling(parameters, 2, 0.03 * 3 * integral_of_g);
  parameters = run_from_1000(
      running_toy("Running('a', [[P.x, P.x, P.x, P.x]], '0.02')\nRunning('b', [[P.y, P.y]], '0.1')"), 200);
  check_coupling(parameters, 0, 1 / std::sqrt(1 / 4.0 - 2 * 0.02 * t));
  check_coupling(parameters, 1, 6 * std::exp(0.1 * t));
}

TEST_CASE("a written card keeps the scales") {
  const ToyModel toy = running_toy("Running('a', [[P.x, P.x, P.aS]], '1')");
  const Parameters parameters = run_from_1000(toy, 300);
  Parameters again(toy.load());
  again.parse_card(write_param_card(parameters), "written");
  CHECK(again.coupling(0, 0) == parameters.coupling(0, 0));
  CHECK(again.coupling(0, 0) != 2.0);
}

TEST_CASE("running is refused without its scales, beyond its reach, and for an equation that is not solved") {
  const ToyModel toy = running_toy("Running('a', [[P.x, P.x, P.aS], [P.z, P.x, P.aS]], '1')");
  Parameters parameters(toy.load());
  expect_user_error([&] { (void)parameters.coupling(0, 0); }, "'Block toy Q= 1000'");
  parameters = run_from_1000(toy, 0);
  expect_user_error([&] { (void)parameters.coupling(2, 0); }, "Set running_scale");
  CHECK(parameters.coupling(1, 0) == 6.0);
  for (const double scale : {-5.0, 1e-3})
    expect_user_error([&] { parameters.set("running_scale", scale); }, "cannot run x");
  parameters.set("running_scale", 100);
  expect_user_error([&] { parameters.set("other__scale", 500); }, "the same Q");
  parameters = run_from_1000(
      running_toy("Running('a', [[P.x, P.x, P.y]], '1')\nRunning('b', [[P.y, P.y], [P.z, P.z]], '1')"), 100);
  expect_user_error([&] { (void)parameters.coupling(0, 0); }, "The equation of x is not supported");
}

TEST_CASE("couplings that a restriction has merged may not run apart") {
  ToyModel toy;
  toy.couple("first", "3*x").couple("second", "2*y").restrict("2", "3");
  Parameters parameters(
      toy.add("running.py", "import parameters as P\nRunning('a', [[P.x, P.x]], '1')").load());
  parameters.set("toy__scale", 1000);
  expect_user_error([&] { parameters.set("running_scale", 500); }, "the coupling second equals first");
}

}  // namespace feynjit::testing
