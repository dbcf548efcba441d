#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>
#include <numeric>

#include <fmt/format.h>

#include "ir/support/text.h"
#include "tests/engine/one_helicity.h"
#include "tests/engine/per_event.h"
#include "tests/engine/properties/at_hand.h"
#include "tests/engine/properties/plain_sum.h"

namespace feynjit::testing {
namespace {

using plain::Complex;

constexpr double pi = std::numbers::pi;

/// A process of 4 to 6 legs that has several diagrams, and that the plain sum can do quickly.
std::optional<std::vector<int>> random_legs(const plain::RandomModel& model, int count, plain::Dice& dice) {
  for (int attempt = 0; attempt < 50; ++attempt) {
    std::vector<int> legs(count);
    for (int& leg : legs) leg = dice.below(model.fields.size());
    const plain::PlainSum sum(model, legs);
    if (sum.diagrams() >= 3 && sum.cost() < 2e6) return legs;
  }
  return std::nullopt;
}

struct RandomProcess {
  explicit RandomProcess(unsigned seed) : dice(seed) {
    std::optional<std::vector<int>> found;
    while (!found) {
      model = plain::random_model(dice);
      found = random_legs(model, 4 + static_cast<int>(seed % 3), dice);
    }
    legs = *found;
    for (const auto& [name, text] : plain::ufo_files(model)) folder.write("random/" + name, text);
    for (std::size_t leg = 0; leg < legs.size(); ++leg)
      line += (leg == 2 ? " > " : " ") + model.fields[legs[leg]].name;
  }

  [[nodiscard]] Process load(Options options) const {
    return {parse_process_card("import model random\ngenerate" + line, "card", {folder.path()}),
            std::move(options)};
  }

  plain::Dice dice;
  plain::RandomModel model;
  std::vector<int> legs;
  std::string line;
  TemporaryFolder folder;
};

/// Each of the seeds is tried with the default schedule, and with groups of a random size in tables.
void check_random_processes(Backend backend, unsigned first_seed, unsigned seeds) {
  if (const char* more = std::getenv("FEYNJIT_PROPERTY_SEEDS")) seeds = parse_count(more).value();
  std::vector<std::string> names;
  for (unsigned k = 0; k < seeds; ++k) names.push_back(std::to_string(first_seed + k));
  std::atomic<unsigned> telling = 0;
  check_each(trials(names, {{.backend = backend}}), [&](const Trial& trial) -> std::string {
    RandomProcess random(std::stoul(trial.name));
    const plain::PlainSum sum(random.model, random.legs);
    Process process = random.load(trial.options);
    if (process.subprocesses().at(0).diagrams != sum.diagrams())
      return fmt::format("{} has {} diagrams, not {}", random.line, process.subprocesses()[0].diagrams,
                         sum.diagrams());

    const Sample sample = random_sample(process, 2);
    std::vector<plain::PlainSum::Result> expected;
    for (std::size_t event = 0; event < sample.size(); ++event)
      expected.push_back(sum.evaluate(sample.slice(event, 1).momenta, sample.alpha_s[event]));
    if (expected[0].value > 1e-3 * expected[0].without_cancellations) ++telling;

    std::vector<Schedule> schedules = {
        {},
        {1U + random.dice.below(sum.diagrams()), random.dice.pick<Fusion>({Fusion::split, Fusion::fused}),
         Switch::off}};
    if (backend == Backend::interpreter) schedules.push_back({.diagrams_per_group = 1});
    for (const Schedule& schedule : schedules) {
      process.set_schedule(0, schedule);
      const Values values = evaluate(process, sample);
      for (std::size_t event = 0; event < sample.size(); ++event) {
        const auto [value, scale] = expected[event];
        if (std::abs(values[event] - value) <= tolerance_of(Precision::fp64) * scale) continue;
        return fmt::format("{} in groups of {} gives {}, not {}", random.line, schedule.diagrams_per_group,
                           values[event], value);
      }
    }
    return {};
  });
  // A symmetrised vertex may vanish, but that must not be how most processes pass.
  CHECK(2 * telling > seeds);
}

TEST_CASE("random processes in random models give the plain sum of their diagrams: interpreter") {
  check_random_processes(Backend::interpreter, 0, 150);
}

TEST_CASE("random processes in random models give the plain sum of their diagrams: compiled") {
  for (const Backend backend : compiled_backends()) check_random_processes(backend, 1000, 6);
}

void check_random_helicities(Backend backend, unsigned first_seed, unsigned seeds) {
  std::vector<std::string> names;
  for (unsigned k = 0; k < seeds; ++k) names.push_back(std::to_string(first_seed + k));
  check_each(trials(names, {{.backend = backend}}), [](const Trial& trial) -> std::string {
    RandomProcess random(std::stoul(trial.name));
    Process process = random.load(trial.options), summed = random.load(interpreted);
    const Sample sample = random_sample(process, 1);
    // What is left of a cancellation is rounding, and differs between the two.
    const auto [value, scale] =
        plain::PlainSum(random.model, random.legs).evaluate(sample.momenta, sample.alpha_s[0]);
    if (value < 1e-3 * scale) return {};
    if (random.dice.below(2) == 0) process.set_schedule(0, {.diagrams_per_group = 3, .unroll = Switch::off});
    const std::string fault = one_helicity_fault(process, summed, sample, 12);
    return fault.empty() ? fault : random.line + ": " + fault;
  });
}

TEST_CASE("random processes in random models: one helicity is its part of the sum") {
  check_random_helicities(Backend::interpreter, 0, 60);
  for (const Backend backend : compiled_backends()) check_random_helicities(backend, 1000, 3);
}

// Quad weighs every channel state by state. Double carries densities through the vertices, and has a
// recursion for their sum.
void check_random_shares(Backend backend, unsigned first_seed, unsigned seeds) {
  std::vector<std::string> names;
  for (unsigned k = 0; k < seeds; ++k) names.push_back(std::to_string(first_seed + 3 * k));
  check_each(trials(names, {{.backend = backend}}), [backend](const Trial& trial) -> std::string {
    RandomProcess random(std::stoul(trial.name));
    Process process = random.load(trial.options);
    Process reference = random.load({.backend = Backend::interpreter, .precision = Precision::quad});
    if (random.dice.below(2) == 0)
      process.set_schedule(0, {.diagrams_per_group = 3, .fusion = Fusion::split});
    const std::string fault =
        shares_fault(process, reference, random_sample(process, backend == Backend::interpreter ? 1 : 9));
    return fault.empty() ? fault : random.line + ": " + fault;
  });
}

TEST_CASE("random processes in random models: the channels' shares are those of single states") {
  // These seeds have six legs, and then five.
  check_random_shares(Backend::interpreter, 2, 30);
  check_random_shares(Backend::interpreter, 1, 15);
  for (const Backend backend : compiled_backends()) check_random_shares(backend, 1001, 2);
}

/// One event of a sample.
struct Event {
  std::span<const double> momenta;
  double strong_squared = 0;

  /// 2 p.q of two legs, counted from 0.
  [[nodiscard]] double s(int a, int b) const {
    const auto p = momenta.subspan(4 * a), q = momenta.subspan(4 * b);
    return 2 * (p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3]);
  }

  /// The spinor product <a b>, up to a phase for each leg. Its light cone is along x, away from the beams.
  [[nodiscard]] Complex angle(int a, int b) const {
    const auto spinor = [this](int leg) {
      const auto p = momenta.subspan(4 * leg);
      const double root = std::sqrt(p[0] + p[1]);
      return std::pair(root, Complex(p[2], p[3]) / root);
    };
    return spinor(a).first * spinor(b).second - spinor(a).second * spinor(b).first;
  }
};

void check_closed_form(Process& process, std::size_t events, double energy,
                       const std::function<double(const Event&)>& formula) {
  const Sample sample = random_sample(process, events, 0, energy);
  Values expected;
  for (std::size_t k = 0; k < events; ++k)
    expected.push_back(formula(
        {std::span(sample.momenta).subspan(k * sample.width, sample.width), 4 * pi * sample.alpha_s[k]}));
  CHECK(distance(evaluate(process, sample), expected) < tolerance_of(Precision::fp64));
}

Process interpreted(const std::string& line) {
  return load("generate " + line, {.backend = Backend::interpreter});
}

/// With the colours in Del Duca, Dixon and Maltoni's chains of f, which is exact for any number of gluons.
double parke_taylor(const Event& event, int gluons) {
  std::vector<int> order(gluons);
  std::iota(order.begin(), order.end(), 0);
  constexpr int link = -1, next_link = -2;
  std::optional<plain::Tensor> amplitude;
  do {
    Complex factor = std::pow(event.angle(0, 1), 4);
    for (int k = 0; k < gluons; ++k) factor /= event.angle(order[k], order[(k + 1) % gluons]);
    plain::Tensor chain = factor * plain::unit(8)({0, link});
    for (int k = 1; k + 1 < gluons; ++k)
      chain = (chain * plain::constant("f")({link, order[k], k + 2 < gluons ? next_link : gluons - 1}))
                  .renamed(next_link, link);
    amplitude = amplitude ? *amplitude + chain : chain;
  } while (std::next_permutation(order.begin() + 1, order.end() - 1));
  double sum = 0;
  for (const Complex entry : amplitude->entries) sum += std::norm(entry);
  return std::pow(2 * event.strong_squared, gluons - 2) * sum / (64 * std::tgamma(gluons - 1));
}

TEST_CASE("gluons that keep their helicity have Parke and Taylor's amplitude") {
  std::string line = "g{R} g{R} > g{R}";
  for (int gluons = 4; gluons <= 6; ++gluons) {
    Process process = interpreted(line += " g{R}");
    check_closed_form(process, gluons < 6 ? 10 : 2, 1000,
                      [&](const Event& event) { return parke_taylor(event, gluons); });
  }
}

TEST_CASE("five gluons, summed over helicities, have their closed form") {
  Process process = interpreted("g g > g g g");
  check_closed_form(process, 20, 1000, [](const Event& event) {
    double numerator = 0, rings = 0;
    for (int a = 0; a < 5; ++a) {
      for (int b = 0; b < a; ++b) numerator += std::pow(event.s(a, b), 4);
    }
    std::array order = {0, 1, 2, 3, 4};
    do {
      double ring = 1;
      for (int k = 0; k < 5; ++k) ring *= event.s(order[k], order[(k + 1) % 5]);
      rings += 1 / ring;
    } while (std::next_permutation(order.begin() + 1, order.end()));
    return 2 * std::pow(3 * event.strong_squared, 3) * 8 * numerator * rings / (256 * 6);
  });
}

TEST_CASE("e+ e- > mu+ mu- has its closed form below, on and above the Z") {
  constexpr double alpha = 1 / 128., fermi = 1.17e-5, mass = 91, width = 2.5;
  Process process = interpreted("e+ e- > mu+ mu-");
  for (const auto& [name, value] :
       {std::pair("aEWM1", 1 / alpha), {"Gf", fermi}, {"MZ", mass}, {"WZ", width}})
    set_parameter(process, name, value);
  const double sin2_cos2 = pi * alpha / (std::sqrt(2.) * fermi * mass * mass);
  const double right = 0.5 - std::sqrt(0.25 - sin2_cos2), left = right - 0.5;
  for (const double energy : {10., mass, 500.}) {
    check_closed_form(process, 20, energy, [&](const Event& event) {
      const double s = event.s(0, 1), t = event.s(0, 2), u = event.s(0, 3);
      const auto exchange = [&](double electron, double muon) {
        return std::norm(1 / s + electron * muon / sin2_cos2 / Complex(s - mass * mass, mass * width));
      };
      return std::pow(4 * pi * alpha, 2) *
             (u * u * (exchange(left, left) + exchange(right, right)) + 2 * t * t * exchange(left, right));
    });
  }
}

TEST_CASE("g g > t t~ has its closed form from the threshold up") {
  constexpr double mass = 173;
  Process process = interpreted("g g > t t~");
  set_parameter(process, "WT", 0);
  for (const double energy : {2 * mass + 0.01, 500., 13000.}) {
    check_closed_form(process, 20, energy, [](const Event& event) {
      const double s = event.s(0, 1), a = event.s(0, 2) / s, b = event.s(1, 2) / s, rho = 4 * mass * mass / s;
      return std::pow(event.strong_squared, 2) * (1 / (6 * a * b) - 3. / 8) *
             (a * a + b * b + rho - rho * rho / (4 * a * b));
    });
  }
}

}  // namespace
}  // namespace feynjit::testing
