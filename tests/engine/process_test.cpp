// Parameters, shared kernels, conventions and refusals. None of it needs a compiler.
#include <cmath>
#include <complex>
#include <numbers>
#include <set>

#include <fmt/core.h>

#include "tests/engine/cases.h"
#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

TEST_CASE("new parameters make a new kernel only if they change the structure") {
  constexpr std::string_view card = "generate b b~ > ta+ ta-";
  int kernels = 0;
  Options counting = interpreted;
  counting.on_step = [&kernels](std::string_view step) { kernels += step.starts_with("compiling") ? 1 : 0; };
  Process process = load(card, counting);
  set_parameter(process, "ymb", 0);
  set_parameter(process, "WZ", 0);
  Values before = evaluate(process, random_sample(process, 3, 0, 120));
  REQUIRE(kernels == 1);

  struct Change {
    const char* name;
    double value;
    int new_kernels;
  };
  std::vector<std::pair<std::string, double>> settings = {{"ymb", 0}, {"WZ", 0}};
  for (const Change& change : {Change{"MZ", 95, 0},
                               {"aEWM1", 128, 0},
                               {"MB", 10, 0},
                               {"ymb", 4, 1},
                               {"WZ", 3, 1},
                               {"ymb", 0, 0},
                               {"WZ", 0, 0},
                               {"MB", 0, 1},
                               {"MB", 5, 1}}) {
    INFO(std::string(change.name), " = ", change.value);
    kernels = 0;
    set_parameter(process, change.name, change.value);
    const Sample sample = random_sample(process, 3, 0, 120);
    const Values values = evaluate(process, sample);
    CHECK(kernels == change.new_kernels);
    CHECK(distance(values, before) > 1e-9);
    before = values;

    settings.emplace_back(change.name, change.value);
    Process fresh = load(Case{.card = std::string(card), .settings = settings}, interpreted);
    CHECK(distance(values, evaluate(fresh, sample)) < 1e-12);
  }
}

TEST_CASE("without the widths of t-channels, g g > t t~ has its value at zero top width") {
  Process flagged =
      load("generate g g > t t~", {.backend = Backend::interpreter, .zero_t_channel_widths = true});
  Process plain = load("generate g g > t t~", interpreted);
  const Sample sample = random_sample(plain, 10, 0, 400);
  const Values values = evaluate(flagged, sample);
  CHECK(distance(values, evaluate(plain, sample)) > 1e-6);
  set_parameter(plain, "WT", 0);
  CHECK(distance(values, evaluate(plain, sample)) < 1e-13);
}

/// e+ e- > e+ e- through a photon and a Z, from its helicity amplitudes.
double bhabha(const Parameters& parameters, const double* p, bool has_t_channel_width) {
  const auto value = [&](const char* name) { return parameter(parameters, name).value.real(); };
  const auto dot = [p](int a, int b) {
    return p[4 * a] * p[4 * b] - p[4 * a + 1] * p[4 * b + 1] - p[4 * a + 2] * p[4 * b + 2] -
           p[4 * a + 3] * p[4 * b + 3];
  };
  const double s = 2 * dot(0, 1), t = -2 * dot(0, 2), u = -s - t;
  const double mass = value("MZ"), cos2 = std::pow(value("MW") / mass, 2), sin2 = 1 - cos2;
  const double left = (sin2 - 0.5) / std::sqrt(sin2 * cos2), right = sin2 / std::sqrt(sin2 * cos2);
  const auto exchange = [&](double q2, double couplings) {
    const double width = q2 > 0 || has_t_channel_width ? value("WZ") : 0;
    return 1 / q2 + couplings / std::complex(q2 - mass * mass, mass * width);
  };
  double sum =
      2 * t * t * std::norm(exchange(s, left * right)) + 2 * s * s * std::norm(exchange(t, left * right));
  for (const double same : {left * left, right * right}) {
    sum += u * u * std::norm(exchange(s, same) + exchange(t, same));
  }
  return std::pow(4 * std::numbers::pi / value("aEWM1"), 2) * sum;
}

TEST_CASE("Bhabha scattering has its closed form, with and without the width in the t-channel") {
  for (const bool flag : {false, true}) {
    Process process =
        load("generate e+ e- > e+ e-", {.backend = Backend::interpreter, .zero_t_channel_widths = flag});
    const Sample sample = random_sample(process, 10, 0, 100);
    Values expected;
    for (std::size_t k = 0; k < sample.size(); ++k) {
      expected.push_back(bhabha(process.parameters(), &sample.momenta[k * sample.width], !flag));
    }
    CHECK(distance(evaluate(process, sample), expected) < 1e-12);
  }
}

TEST_CASE("swapping the beams of the card and of the event changes nothing") {
  Process process = load("generate g u > z u g; add process u g > z u g", interpreted);
  Sample sample = random_sample(process, 5);
  const Values expected = evaluate(process, sample, 0);
  for (auto row = sample.momenta.begin(); row != sample.momenta.end();
       row += std::ssize(sample.momenta) / 5) {
    std::swap_ranges(row, row + 4, row + 4);
  }
  CHECK(distance(evaluate(process, sample, 1), expected) < 1e-12);
}

TEST_CASE("subprocesses that differ in flavour or in the order of the beams share their source") {
  for (const Switch unroll : {Switch::on, Switch::off}) {
    // One kernel each for g g, q q~, g q and g q~.
    Process process =
        load("generate p p > t t~ j", {.backend = Backend::cuda, .unroll = unroll, .gpu_arch = "sm_90"});
    REQUIRE(process.subprocesses().size() == 25);
    std::set<std::string> sources;
    for (std::size_t k = 0; k < 25; ++k) sources.insert(process.emit(k, source_stage));
    CHECK(sources.size() <= 4);
  }
}

TEST_CASE("a source holds no parameter's value") {
  const auto source = [](double mass) {
    Process process = load("generate g g > t t~ h", {.backend = Backend::cuda, .gpu_arch = "sm_90"});
    set_parameter(process, "MT", mass);
    return process.emit(0, source_stage);
  };
  CHECK((source(173) == source(160.5)));
}

/// Evaluates a process of the toy model.
void evaluate_toy(const ToyModel& toy, std::string_view process_text) {
  const TemporaryFolder folder;
  toy.write(folder);
  Process process(
      parse_process_card(fmt::format("import model toy; generate {}", process_text), "card", {folder.path()}),
      interpreted);
  CHECK(evaluate(process, random_sample(process, 1))[0] > 0);
}

/// A second vertex of three scalars, with this Lorentz structure.
ToyModel toy_with_structure(const std::string& structure) {
  ToyModel toy;
  toy.couple("plain", "x").couple("other", "y", "'OTHER': 1");
  toy.add("lorentz.py", fmt::format("odd = Lorentz(name='odd', spins=[1, 1, 1], structure='{}')", structure));
  toy.add("vertices.py", "Vertex('odd', [P.S, P.S, P.S], ['1'], [L.odd], {(0,0): C.other})");
  return toy;
}

TEST_CASE("what a model has and the engine lacks is refused by name, once a diagram needs it") {
  const auto check_refusal = [](const ToyModel& toy, std::string_view message) {
    expect_user_error([&] { evaluate_toy(toy, "S S > S S"); }, message);
    evaluate_toy(toy, "S S > S S OTHER=0");
  };
  check_refusal(toy_with_structure("dipole(P(-1,1)**2)"), "unknown function 'dipole'");
  check_refusal(toy_with_structure("aS"), "depends on alpha_s");
  check_refusal(ToyModel().couple("plain", "x").couple("other", "cmath.log(aS)", "'OTHER': 1"), "log");

  ToyModel high_spin;
  high_spin.couple("plain", "x");
  high_spin.add("particles.py", "R = Particle(98, 'R', 'R', 6, 1, Param.MS, Param.ZERO, charge=0)");
  high_spin.add("lorentz.py",
                "rr = Lorentz(name='rr', spins=[6, 6, 1], structure='Metric(1,2)*Identity(2,1)')");
  high_spin.add("vertices.py", "Vertex('rr', [P.R, P.R, P.S], ['1'], [L.rr], {(0,0): C.plain})");
  expect_user_error([&] { evaluate_toy(high_spin, "S S > R R"); }, "spin 5/2");
  evaluate_toy(high_spin, "S S > S S");
}

TEST_CASE("parameters that a planned subprocess cannot take are refused when it is next used") {
  const TemporaryFolder folder;
  toy_with_structure("1 + (x - 2)*aS").write(folder);
  Process process(parse_process_card("import model toy; generate S S > S S; add process S S > S S S OTHER=0",
                                     "card", {folder.path()}),
                  interpreted);
  CHECK(evaluate(process, random_sample(process, 1))[0] > 0);
  const Sample sample = random_sample(process, 1, 1);
  const double before = evaluate(process, sample, 1)[0];
  set_parameter(process, "x", 4);
  expect_user_error([&] { evaluate(process, random_sample(process, 1)); }, "depends on alpha_s");
  // Three vertices, each of which has doubled.
  CHECK(evaluate(process, sample, 1)[0] == 64 * before);
}

TEST_CASE("a card that cannot be served is refused with its line") {
  const auto check_refusal = [](std::string_view card, std::string_view message) {
    expect_user_error([&] { load(card, interpreted); }, message);
  };
  check_refusal("\ngenerate p p > t t~ [QCD]", "card:2: ");
  check_refusal("\ngenerate g g > e+ e-", "card:2: 'g g > e+ e-' has no diagrams");
  check_refusal("generate g g > 6g 5g", "has 13 legs");
  check_refusal("generate u u~ > t t~ QED^2==2, t > b w+", "squared coupling orders");
}

TEST_CASE("options that contradict each other are refused") {
  const auto check_refusal = [](const Options& options, std::string_view message) {
    expect_user_error([&] { load("generate g g > t t~", options); }, message);
  };
  check_refusal({.threads = 0}, "threads");
  check_refusal({.shape = {.tile = 3}}, "power of two");
  check_refusal({.fusion = Fusion::split, .unroll = Switch::on}, "split");
  check_refusal({.colour_sum = ColourSum::blas}, "cuda");
  check_refusal({.backend = Backend::hip, .colour_sum = ColourSum::blas, .gpu_arch = "gfx90a"}, "hipBLAS");
  check_refusal({.backend = Backend::cuda, .colour_sum = ColourSum::tensor, .gpu_arch = "sm_75"}, "sm_80");
}

TEST_CASE("a faulty call is refused") {
  Process process = load("generate g g > t t~", interpreted);
  const Sample sample = random_sample(process, 1);
  double value = 0;
  Events on_device = sample.events();
  on_device.memory = Memory::device;
  expect_user_error([&] { evaluate(process, sample, 1); }, "no subprocess 1");
  expect_user_error([&] { process.evaluate(0, {.count = 1}, {&value}); }, "momenta");
  expect_user_error([&] { process.evaluate(0, on_device, {&value}); }, "device memory");
  expect_user_error([&] { process.evaluate(0, sample.events(), {.values = &value, .orders = {&value}}); },
                    "the option `orders`");
  expect_user_error([&] { random_sample(process, 1, 0, 300); }, "threshold");
  expect_user_error([&] { process.set_parameters(load("generate g g > t t~", interpreted).parameters()); },
                    "another copy");
}

}  // namespace
}  // namespace feynjit::testing
