#include "tests/engine/rescue.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace feynjit::testing {

Estimated evaluate_with_errors(Process& process, const Sample& sample) {
  Estimated found{Values(sample.size()), Values(sample.size())};
  process.evaluate(0, sample.events(), {.values = found.values.data(), .errors = found.errors.data()});
  return found;
}

std::string fault_of_estimate(const Trial& trial) {
  constexpr double most_excess = 5;
  const Case reference = read_case(trial.name);
  Options single = trial.options;
  single.precision = Precision::fp32;
  Process process = load(reference, single), exact = load(reference, {.backend = Backend::interpreter});
  const auto [values, errors] = evaluate_with_errors(process, reference.sample);
  const Values expected = evaluate(exact, reference.sample);
  for (std::size_t event = 0; event < values.size(); ++event) {
    if (errors[event] == 1 ||
        std::abs(values[event] - expected[event]) <= most_excess * errors[event] * std::abs(expected[event]))
      continue;
    return fmt::format("event {} is off by {:.2g}, and its estimate is {:.2g}", event,
                       std::abs(values[event] / expected[event] - 1), errors[event]);
  }
  return "";
}

void check_rescue(Backend backend) {
  constexpr std::string_view card = "generate w+ w- > w+ w-";
  constexpr double tolerance = 1e-5;
  Process exact = load(card, {.backend = Backend::interpreter, .precision = Precision::quad});
  Process plain = load(card, {.backend = backend, .precision = Precision::fp32});
  Process rescued = load(card, {.backend = backend, .precision = Precision::fp32, .rescue = tolerance});
  Process in_double = load(card, {.backend = Backend::interpreter});
  Sample sample = random_sample(exact, 21, 0, 170);
  for (const double energy : {3e3, 1e9}) sample.append(random_sample(exact, 21, 0, energy));
  const Values expected = evaluate(exact, sample);
  REQUIRE(distance(evaluate(in_double, sample), expected) > 100 * tolerance);

  const Estimated before = evaluate_with_errors(plain, sample), after = evaluate_with_errors(rescued, sample);
  CHECK(distance(after.values, expected) < tolerance);
  // The last events end in quad, whose estimate stands whatever it is.
  CHECK(std::ranges::max(std::span(after.errors).first(42)) <= tolerance);
  CHECK(same_bits(evaluate(rescued, sample), after.values));
  CHECK(same_bits(evaluate(rescued, sample.slice(30, 1)), std::span(after.values).subspan(30, 1)));
  std::size_t kept = 0;
  for (std::size_t event = 0; event < sample.size(); ++event) {
    if (before.errors[event] > tolerance) continue;
    CHECK(after.values[event] == before.values[event]);
    ++kept;
  }
  CHECK(kept >= 15);
}

}  // namespace feynjit::testing
