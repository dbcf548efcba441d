// A scale for each event. tests/ir/model/evolution_test.cpp has the equations.
#include <cmath>
#include <numbers>

#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

TEST_CASE("couplings run to each event's own scale, by their one-loop anomalous dimensions") {
  constexpr double beta = 11 - 2 * 5.0 / 3;
  const auto inverse_alpha_s = [](double scale) {
    return 1 / 0.118 + beta / (2 * std::numbers::pi) * std::log(scale / 91.188);
  };
  constexpr std::string_view card = "import model running; generate q q~ > t t~";
  // At the card's own scale nothing runs, so this one takes the closed form as it is.
  Process fixed = load(card, interpreted);
  for (const char* scale : {"dim6__scale", "running_scale"}) set_parameter(fixed, scale, 1000);
  const Values scales = {30, 173, 1000, 5000};
  const std::vector<std::string> names = {"running_scale"};
  const Sample sample = random_sample(fixed, scales.size());
  Values expected;
  for (std::size_t event = 0; event < scales.size(); ++event) {
    const double singlet =
        1.5 * std::pow(inverse_alpha_s(scales[event]) / inverse_alpha_s(1000), -6 / (2 * beta));
    set_parameter(fixed, "c1", singlet);
    set_parameter(fixed, "c8", 2 * (1.5 - singlet));
    expected.push_back(evaluate(fixed, sample.slice(event, 1))[0]);
  }
  for (const Backend backend : {Backend::interpreter, Backend::cpu}) {
    Process process = load(card, {.backend = backend});
    set_parameter(process, "dim6__scale", 1000);
    Events events = sample.events();
    events.parameter_names = names;
    events.parameters = scales.data();
    Values found(scales.size());
    process.evaluate(0, events, {.values = found.data()});
    CHECK(distance(found, expected) < 1e-12);
    expect_user_error([&] { evaluate(process, sample); }, "Set running_scale");
  }
}

}  // namespace
}  // namespace feynjit::testing
