#include <cmath>
#include <numeric>

#include "tests/engine/variation.h"

namespace feynjit::testing {
namespace {

const Options with_loops = {.unroll = Switch::off};

Options in_inputs(std::vector<std::string> names, Options options = interpreted) {
  options.wrt = std::move(names);
  return options;
}

TEST_CASE("the gradient of every kind of spin, colour and vertex is that of the values") {
  check_each(trials(cases_of_every_kind(), {interpreted}), fault_in_gradient);
}

TEST_CASE("compiled kernels give that gradient, unrolled and with tables") {
  std::vector<Trial> list = trials({"gg_ttg", "pol_decaying_w_left", "orders_squared_equal"}, {with_loops});
  list.push_back({"gg_tt", {}});
  list.push_back({"higgs_hh_hh", {.precision = Precision::quad, .unroll = Switch::off}});
  list.push_back({"gg_tt", {.precision = Precision::fp32, .diagrams_per_group = 1, .fusion = Fusion::split}});
  check_each(list, fault_in_gradient);
}

TEST_CASE("the gradient is right for beams along the axis, for a particle at rest, and beside both") {
  for (const char* line :
       {"u u~ > g g", "e+{R} e-{L} > w+{T} w-", "t > b w+", "z > t t~ g", "u d~ > w+{L}, w+ > e+ ve"}) {
    CAPTURE(line);
    Process process = load(std::string("generate ") + line, interpreted);
    if (line[0] == 'z') set_parameter(process, "MT", 20);
    Sample sample = random_sample(process, 1, 0, 400);
    // A polarised particle at rest has no axis.
    const double velocity = std::string_view(line).find(',') == std::string_view::npos ? 0 : 0.6;
    for (std::size_t k = 0; k < sample.width; k += 4) {
      const double energy = sample.momenta[k], z = sample.momenta[k + 3],
                   gamma = 1 / std::sqrt(1 - velocity * velocity);
      sample.momenta[k] = gamma * (energy + velocity * z);
      sample.momenta[k + 3] = gamma * (z + velocity * energy);
    }
    sample.append(sample.slice(0, 1));
    sample.momenta[1] = 3e-14;
    CHECK(fault_in_momenta(process, sample) == "");
  }
}

TEST_CASE("the gradient goes through the boost into the rest frame") {
  for (const Backend backend : {Backend::interpreter, Backend::cpu}) {
    Process process = load("generate e+ e- > t{L} t~", {.backend = backend, .rest_frame = Switch::on});
    CHECK(fault_in_momenta(process, random_sample(process, 2)) == "");
  }
}

TEST_CASE("an input that is zero has its derivative, and other zeros may change") {
  Process process = load("generate e+ e- > b b~ h", in_inputs({"ymb", "WZ", "MB", "MZ"}));
  for (const char* name : {"ymb", "WZ", "MB"}) set_parameter(process, name, 0);
  Sample sample = random_sample(process, 1);
  // The Yukawa coupling and the mass interfere.
  CHECK(fault_in_inputs(process, sample) == "");
  set_parameter(process, "MB", 40);
  sample = random_sample(process, 1);
  CHECK(fault_in_inputs(process, sample) == "");
  CHECK(gradient_of(process, sample).by_inputs[0] != 0);
}

TEST_CASE("each subprocess of a card has its gradient") {
  Process process = load("define q = g u u~\ngenerate q q > z q", in_inputs({"Gf", "aS"}));
  REQUIRE(process.subprocesses().size() > 3);
  for (std::size_t subprocess = 0; subprocess < process.subprocesses().size(); ++subprocess) {
    const Sample sample = random_sample(process, 1, subprocess);
    evaluate(process, sample, subprocess);
    CHECK(fault_in_momenta(process, sample, subprocess) == "");
    CHECK(fault_in_inputs(process, sample, subprocess) == "");
  }
}

TEST_CASE("an event's gradient depends on no other, and a bad event has none") {
  Process process = load("generate g g > t t~ g", in_inputs({"WT"}, {.unroll = Switch::off, .threads = 2}));
  Sample sample = random_sample(process, 203);
  const Gradient all = gradient_of(process, sample), last = gradient_of(process, sample.slice(202, 1));
  CHECK(same_bits(std::span(all.by_momenta).last(15), last.by_momenta));
  sample.momenta[0] = NAN;
  const Gradient spoiled = gradient_of(process, sample);
  CHECK((std::isnan(spoiled.by_momenta[14]) && std::isnan(spoiled.by_inputs[0])));
  CHECK(same_bits(std::span(spoiled.by_inputs).subspan(1), std::span(all.by_inputs).subspan(1)));
}

TEST_CASE("a gradient goes with any other output") {
  Process process = load("generate g g > t t~",
                         {.backend = Backend::interpreter, .precision = Precision::fp32, .rescue = 1e-9});
  const Sample sample = random_sample(process, 2);
  Values values(2), errors(2, NAN), parts(32), slopes(24);
  process.evaluate(0, sample.events(),
                   {.values = values.data(),
                    .errors = errors.data(),
                    .helicity_values = {parts.data()},
                    .d_momenta = {slopes.data()}});
  const Gradient alone = gradient_of(process, sample);
  CHECK(same_bits(slopes, alone.by_momenta));
  CHECK(distance(values, alone.values) < 1e-9);
  CHECK(errors[1] < 1e-9);
  CHECK(std::accumulate(parts.begin(), parts.begin() + 16, 0.0) == doctest::Approx(values[0]));
}

}  // namespace
}  // namespace feynjit::testing
