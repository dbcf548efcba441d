// Spin 3/2, beyond the reference cases `spin32_*`.
#include <cmath>

#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

TEST_CASE("parity halves the four states of spin 3/2") {
  Options options = interpreted;
  Process folded = load("import model top32; generate g g > t32 t32~", options);
  options.skipped_passes = {"parity"};
  Process plain = load("import model top32; generate g g > t32 t32~", options);
  for (Process* process : {&folded, &plain}) set_parameter(*process, "WT32", 0);
  const Sample sample = random_sample(plain, 3, 0, 2000);
  CHECK(distance(evaluate(folded, sample), evaluate(plain, sample)) < 1e-12);
  CHECK(folded.summary(0).operations < plain.summary(0).operations);
}

TEST_CASE("the polarised decays of spin 3/2 are those of its states") {
  // On shell and averaged over the decay, each state has the same width, so the rates are those of
  // production.
  for (const char* state : {"+3", "+1", "-1", "-3"}) {
    INFO(std::string(state));
    Process made =
        load(fmt::format("import model top32; generate e+ e- > t32{{{}}} t~ NP<=2", state), interpreted);
    Process chain =
        load(fmt::format("import model top32; generate e+ e- > t32{{{}}} t~ NP<=2, t32 > t a", state),
             interpreted);
    Process decay = load(fmt::format("import model top32; generate t32{{{}}} > t a", state), interpreted);
    // The t32 flies along x, and decays across that.
    const double mass = 400, width = 8, top = 173, p = 300, own = std::hypot(mass, p),
                 other = std::hypot(top, p);
    const double beam = (own + other) / 2, q = (mass * mass - top * top) / (2 * mass), rest = mass - q;
    const Values beams = {beam, 0, 0.6 * beam, 0.8 * beam, beam, 0, -0.6 * beam, -0.8 * beam};
    const Values parent = {own, p, 0, 0}, recoil = {other, -p, 0, 0};
    const Values products = {own * rest / mass, p * rest / mass, q, 0, own * q / mass, p * q / mass, -q, 0};
    const auto value = [](Process& process, const std::vector<Values>& parts) {
      Sample sample{.alpha_s = {0.118}};
      for (const Values& part : parts) sample.momenta.insert(sample.momenta.end(), part.begin(), part.end());
      sample.width = sample.momenta.size();
      return evaluate(process, sample)[0];
    };
    const double expected =
        value(made, {beams, parent, recoil}) * value(decay, {parent, products}) / std::pow(mass * width, 2);
    CHECK(value(chain, {beams, products, recoil}) == doctest::Approx(expected).epsilon(1e-10).scale(0));
  }
}

TEST_CASE("without a mass, spin 3/2 has the two outer states of a light one") {
  Process massless = load("import model gravitino-massless; generate e+ e- > n1 grv", interpreted);
  Process light = load("import model gravitino; generate e+ e- > n1 grv{+3,-3}", interpreted);
  set_parameter(light, "Mgrv", 1e-6);
  const Sample sample = random_sample(massless, 3);
  CHECK(distance(evaluate(massless, sample), evaluate(light, sample)) < 1e-7);
}

TEST_CASE("the massless propagator of spin 3/2 is that of a light one, for a conserved current") {
  // A massless photino and a photon make one. In the second process, other diagrams interfere.
  for (const char* line : {"n1 a > n1 a NP<=2", "e- a > n1 er- NP<=2"}) {
    INFO(std::string(line));
    Process massless = load(fmt::format("import model gravitino-massless; generate {}", line), interpreted);
    Process light = load(fmt::format("import model gravitino; generate {}", line), interpreted);
    for (Process* process : {&massless, &light}) {
      set_parameter(*process, "Mn1", 0);
      set_parameter(*process, "Mpl", 700);
    }
    set_parameter(light, "Mgrv", 0.03);
    const Sample sample = random_sample(massless, 3);
    const Values values = evaluate(massless, sample);
    CHECK(distance(values, evaluate(light, sample)) < 1e-5);
    set_parameter(massless, "Mpl", 1400);
    CHECK(distance(values, evaluate(massless, sample)) > 0.01);
  }
}

TEST_CASE("a Majorana particle of spin 3/2 may have a negative mass") {
  // Reversing both Majorana masses is a chiral rotation, which the decay's vertex doesn't see.
  Process process = load("import model gravitino; generate n1 > grv{+1} a", interpreted);
  const Sample sample = random_sample(process, 2);
  const Values positive = evaluate(process, sample);
  set_parameter(process, "Mgrv", -60);
  set_parameter(process, "Mn1", -150);
  CHECK(distance(evaluate(process, sample), positive) < 1e-12);
}

}  // namespace
}  // namespace feynjit::testing
