#include "tests/engine/correlations.h"

#include <algorithm>
#include <cmath>

#include "ir/program/program.h"
#include "service/engine/result_buffers.h"

namespace feynjit::testing {
namespace {

/// Each entry is measured by its event's value, since many are small. A bad event must have no number.
double correlation_error(const ResultBuffers& found, const ResultBuffers& expected, std::size_t events) {
  double worst = 0;
  for (const OutputInfo& info : output_table()) {
    if (!found.layout().outputs.has(info.id) || info.id == Output::status) continue;
    const std::size_t width = info.width(found.layout().extents);
    const auto* ours = reinterpret_cast<const double*>(rows_of(found.results(), info.id).data);
    const auto* theirs = reinterpret_cast<const double*>(rows_of(expected.results(), info.id).data);
    for (std::size_t k = 0; k < events * width; ++k) {
      const double value = expected.results().values[k / width];
      if (std::isnan(ours[k]) != std::isnan(value)) return HUGE_VAL;
      if (!std::isnan(value)) worst = std::max(worst, std::abs((ours[k] - theirs[k]) / value));
    }
  }
  return worst;
}

}  // namespace

void check_correlations(Backend backend, std::size_t events) {
  struct Choice {
    const char* card;
    OutputSet outputs;
    Options options;
  };
  const OutputSet colours = {Output::values, Output::status, Output::colour_correlated};
  const OutputSet all = {Output::values, Output::status, Output::colour_correlated, Output::density,
                         Output::spin_correlated};
  const DensityChoice pair = {{2, 3}, SpinBasis::knr};
  const std::vector<Choice> choices = {
      {"generate g g > g g g", colours, {.shape = {.slices = 2}}},
      {"generate g g > t t~ g", all, {.diagrams_per_group = 5, .fusion = Fusion::split, .density = pair}},
      {"generate u u~ > t t~ g", all, {.precision = Precision::fp32, .rescue = 1e-5, .density = pair}},
      {"generate g g > t t~", all, {.precision = Precision::quad, .density = {{3, 0}}}},
      {"generate u d > u d QED=2", colours, {.precision = Precision::mixed, .split_orders = true}},
      {"generate u d > u d g QED=2", all, {.split_orders = true, .density = {{0, 1, 2}}}}};
  for (Choice choice : choices) {
    CAPTURE(std::string(choice.card));
    choice.options.backend = backend;
    Process process = load(choice.card, choice.options);
    Process plain = load(choice.card, {.backend = Backend::interpreter,
                                       .density = choice.options.density,
                                       .skipped_passes = {"basis", "parity"}});
    Sample sample = random_sample(plain, events);
    sample.momenta[sample.width] *= 2;
    ResultBuffers found({choice.outputs, process.extents(0, choice.outputs)}), expected = found;
    process.evaluate(0, sample.events(), found.make_room(events));
    plain.evaluate(0, sample.events(), expected.make_room(events));
    CHECK(found.results().status[1] == EventStatus::bad_momenta);
    CHECK(correlation_error(found, expected, events) < (has_single(choice.options.precision) ? 1e-4 : 1e-10));
  }
}

}  // namespace feynjit::testing
