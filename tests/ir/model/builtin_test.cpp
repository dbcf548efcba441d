#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

using namespace std::complex_literals;

/// The coupling of one term of the vertex that has this name.
std::complex<double> coupling(const Parameters& parameters, std::string_view vertex, int term = 0) {
  const std::vector<Vertex>& vertices = parameters.model().vertices;
  const auto found = std::ranges::find(vertices, vertex, &Vertex::name);
  REQUIRE(found != vertices.end());
  const Vertex::Term& entry = found->terms.at(term);
  return parameters.coupling(entry.coupling, 0) * static_cast<double>(entry.sign);
}

}  // namespace

// The counts are those of MadGraph5_aMC 3.1.1's sm in unitary gauge.
TEST_CASE("each restriction of the built-in models has MadGraph's number of vertices") {
  const std::map<std::string, std::size_t> counts = {
      {"", 56},
      {"-c_mass", 57},
      {"-ckm", 68},
      {"-lepton_masses", 58},
      {"-no_b_mass", 55},
      {"-no_masses", 54},
      {"-no_tau_mass", 55},
      {"-no_widths", 56},
      {"-zeromass_ckm", 66},
      {"-full", 71},
  };
  for (const auto& [restriction, count] : counts)
    for (const char* model : {"sm", "loop_sm"})
      CHECK(load_model({.name = model + restriction})->vertices.size() == count);
}

TEST_CASE("loop_sm has its own values where they differ") {
  const auto value = [](const char* model, const char* name) {
    return parameter(Parameters(load_model({.name = model})), name).value;
  };
  CHECK(value("sm-no_widths", "MH") == 120.0);
  CHECK(value("loop_sm-no_widths", "MH") == 125.0);
  CHECK(value("sm-full", "MC") == 1.27);
  CHECK(value("loop_sm-full", "MC") == 1.42);
}

TEST_CASE("the built-in couplings obey the Standard Model's relations") {
  const Parameters sm(load_model({}));
  const double w_mass = parameter(sm, "MW").value.real();
  CHECK(close(w_mass, 80.419002445756163));
  CHECK(close(std::norm(coupling(sm, "e+ ve w-")), std::sqrt(8.0) * 1.16639e-5 * w_mass * w_mass));
  CHECK(close(coupling(sm, "u~ u a") - coupling(sm, "d~ d a"), coupling(sm, "a w- w+")));
  CHECK(close(coupling(sm, "u~ u z") - coupling(sm, "d~ d z"), coupling(sm, "w- w+ z")));
  CHECK(close(coupling(sm, "e+ e- z", 1) - coupling(sm, "e+ e- z", 0), coupling(sm, "ve~ ve z")));
  CHECK(close(coupling(sm, "t~ t h") * coupling(sm, "w- w+ h"), 173 * std::norm(coupling(sm, "e+ ve w-"))));
  CHECK(coupling(sm, "g g g") == -1.0);
  CHECK(coupling(sm, "t~ t g") == 1i);
}

TEST_CASE("each built-in coupling is exactly real or imaginary") {
  const Parameters sm(load_model({}));
  for (int i = 0; i < std::ssize(sm.model().couplings); ++i)
    CHECK((sm.coupling(i, 0).real() == 0) != (sm.coupling(i, 0).imag() == 0));
}

TEST_CASE("the complex mass scheme changes the electroweak inputs") {
  Parameters sm(load_model({.complex_mass_scheme = true}));
  CHECK_FALSE(parameter(sm, "Gf").adjustable);
  CHECK_FALSE(parameter(sm, "ymt").adjustable);
  sm.set("MW", 80);
  const auto squared = [](double mass, double width) { return std::complex(mass * mass, -mass * width); };
  CHECK(close(parameter(sm, "sw2").value, 1.0 - squared(80, 2.0476) / squared(91.188, 2.441404)));
  CHECK(close(parameter(sm, "ymt").value, std::sqrt(squared(173, 1.4915))));
  CHECK(parameter(sm, "ymb").value == 4.7);
  CHECK(parameter(sm, "ee").value.imag() == 0);
}

}  // namespace feynjit::testing
