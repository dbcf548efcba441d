#include "service/tools/check/comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace feynjit::check {
namespace {

constexpr unsigned shakes = 4;
/// Four shakes all fall short of a typical error by this factor less than once in a million times. What is
/// left of it covers events that are on shell to a few bits only.
constexpr double margin = 64;
/// Beyond this a pass would say nothing.
constexpr double widest_tolerance = 1e-2;

double epsilon_of(Precision precision) {
  const bool has_floats = precision == Precision::mixed || precision == Precision::fp32;
  return has_floats ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
}

std::vector<double> evaluate(Process& process, std::size_t subprocess, const Sample& sample) {
  std::vector<double> values(sample.alpha_s.size());
  process.evaluate(
      subprocess,
      {.count = values.size(), .momenta = sample.momenta.data(), .alpha_s = sample.alpha_s.data()},
      {.values = values.data()});
  return values;
}

Difference difference(const Reading& expected, const Reading& found) {
  const double size = std::abs(expected.value), scale = std::max(size, std::abs(found.value));
  if (!std::isfinite(size)) return {};
  const bool is_sharp = margin * expected.noise < widest_tolerance * size;
  if (!std::isfinite(found.value)) return {HUGE_VAL, widest_tolerance, is_sharp};
  if (scale == 0) return {};
  double tolerance = margin * (expected.noise + found.noise);
  // A calculation that gives nothing but noise must not pass by that.
  if (is_sharp) tolerance = std::min(tolerance, widest_tolerance * size);
  return {(found.value - expected.value) / scale, tolerance / scale, is_sharp};
}

}  // namespace

Readings measure(Process& process, std::size_t subprocess, const Sample& sample) {
  const double epsilon = epsilon_of(process.options().precision);
  Readings readings;
  for (const double value : evaluate(process, subprocess, sample))
    readings.push_back({value, epsilon * std::abs(value)});
  for (unsigned shake = 0; shake < shakes; ++shake) {
    const std::vector<double> values = evaluate(process, subprocess, shaken(sample, epsilon, shake));
    for (std::size_t event = 0; event < values.size(); ++event) {
      Reading& reading = readings[event];
      reading.noise = std::max(reading.noise, std::abs(values[event] - reading.value));
    }
  }
  return readings;
}

double Difference::excess() const { return deviation == 0 ? 0 : std::abs(deviation) / tolerance; }

Comparison compare(const Readings& expected, const Readings& found) {
  Comparison comparison;
  std::ranges::transform(expected, found, std::back_inserter(comparison), difference);
  return comparison;
}

std::optional<Difference> worst(const Comparison& comparison) {
  std::optional<Difference> chosen;
  for (const Difference& event : comparison) {
    const bool counts = event.is_sharp || event.excess() > 1;
    if (counts && (!chosen || event.excess() > chosen->excess())) chosen = event;
  }
  return chosen;
}

}  // namespace feynjit::check
