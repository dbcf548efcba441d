#include "service/engine/widths/widths.h"

#include <numbers>

#include "ir/cards/process_card.h"
#include "service/engine/process.h"
#include "service/engine/widths/decay_integrals.h"
#include "service/engine/widths/running_alpha_s.h"
#include "tests/ir/model/toy_model.h"
#include "tests/support/warnings.h"

namespace feynjit::testing {
namespace {

using Inputs = std::vector<std::pair<std::string, double>>;
constexpr double pi = std::numbers::pi;

doctest::Approx within(double tolerance, double value) {
  return doctest::Approx(value).epsilon(tolerance).scale(0);
}

struct Decaying {
  explicit Decaying(ProcessCard card, int bodies = 0)
      : process(std::move(card), {.backend = Backend::interpreter, .width_bodies = bodies}) {}
  explicit Decaying(std::string_view card, int bodies = 0)
      : Decaying(parse_process_card(card, "card", {}, AfterLaunch::skipped, Processes::optional), bodies) {}

  Decaying& at(const Inputs& inputs) {
    Parameters point = process.parameters();
    for (const auto& [name, value] : inputs) point.set(name, value);
    process.set_parameters(point);
    return *this;
  }

  [[nodiscard]] DecayTable table(std::string_view particle) const {
    return process.widths().tables(process.parameters(),
                                   std::array{particle_called(process.model(), particle)})[0];
  }

  [[nodiscard]] DecayTable::Channel channel(const DecayTable& decays, std::string_view products) const {
    for (const DecayTable::Channel& each : decays.channels) {
      if (particle_names(process.model(), each.products) == products) return each;
    }
    return {};
  }

  [[nodiscard]] double input(std::string_view name) const {
    return parameter(process.parameters(), name).value.real();
  }

  [[nodiscard]] double value() {
    std::array<double, 32> momenta{};
    double alpha_s = 0, result = 0;
    process.random_events(0, {.count = 1, .energy = 400}, Memory::host, momenta.data(), &alpha_s);
    process.evaluate(0, {.count = 1, .momenta = momenta.data()}, {.values = &result});
    return result;
  }

  Process process;
};

/// Beside S of mass 50, real scalars with these masses and the widths W<name>; V is a vector. A vertex is the
/// names of its legs, and has the coupling x = 2, or -x after a minus sign.
ProcessCard scalar_model(const Inputs& masses, const std::vector<std::string>& vertices) {
  ToyModel toy;
  int code = 100;
  for (const auto& [name, mass] : masses) {
    toy.add("parameters.py",
            fmt::format("M{0} = Parameter('M{0}', 'external', 'real', {1}, lhablock='MASS', lhacode=[{2}])\n"
                        "W{0} = Parameter('W{0}', 'external', 'real', 0, lhablock='DECAY', lhacode=[{2}])",
                        name, mass, ++code));
    toy.add("particles.py",
            fmt::format("{0} = Particle({1}, '{0}', '{0}', {2}, 1, Param.M{0}, Param.W{0}, charge=0)", name,
                        code, name == "V" ? 3 : 1));
  }
  toy.add("couplings.py",
          "plus = Coupling('plus', '1j*x', {'NP': 1})\nminus = Coupling('minus', '-1j*x', {'NP': 1})");
  toy.add("lorentz.py",
          "four = Lorentz(name='four', spins=[1, 1, 1, 1], structure='1')\n"
          "vector = Lorentz(name='vector', spins=[1, 1, 3], structure='P(3,1)')");
  for (const std::string& vertex : vertices) {
    const std::string legs = vertex.substr(vertex.starts_with('-') ? 1 : 0);
    const char* structure = legs.ends_with('V') ? "vector" : "one";
    toy.add("vertices.py",
            fmt::format("Vertex('{}', [P.{}], ['1'], [L.{}], {{(0,0): C.{}}})", legs, fmt::join(legs, ", P."),
                        legs.size() == 3 ? structure : "four", legs == vertex ? "plus" : "minus"));
  }
  return {toy.load()};
}

/// Of a scalar into a spectator and a pair of massless scalars, by Simpson's rule in the pair's squared mass.
double scalar_rate(double mass, double spectator, const std::function<double(double)>& squared) {
  constexpr int steps = 40'000;
  const double top = std::pow(mass - spectator, 2);
  double sum = 0;
  for (int k = 1; k <= steps; ++k) {
    const double root = static_cast<double>(k) / steps, s = top * (1 - root * root);
    const double momentum = std::sqrt((top - s) * (std::pow(mass + spectator, 2) - s)) / (2 * mass);
    const double weight = k % 2 == 1 ? 4 : 2;
    sum += (k == steps ? 1 : weight) / (3. * steps) * 2 * top * root * momentum * squared(s);
  }
  return sum / (128 * pi * pi * pi * mass * mass);
}

}  // namespace

// The numbers are those of MadGraph5_aMC 3.1.1's standalone output and compute_widths.
TEST_CASE("decays into two have MadGraph's widths") {
  const Warnings warnings;
  const Decaying sm("import model sm", 2);
  for (const auto& [particle, width] : Inputs{{"t", 1.49147214391139},
                                              {"t~", 1.49147214391139},
                                              {"z", 2.44175547697968},
                                              {"24", 2.04791005131323},
                                              {"h", 5.64952693911588e-3},
                                              {"g", 0}})
    CHECK(sm.table(particle).width() + 1e-300 == within(1e-12, width + 1e-300));
  const DecayTable z = sm.table("z");
  CHECK(z.channels.size() == 11);
  CHECK(z.error() == 0);
  CHECK(sm.channel(z, "b b~").width == within(1e-12, 3.68077510282469e-1));
  CHECK(warnings.mention("the width of h, 0.00565 GeV, leaves out decays into three bodies"));
  CHECK(warnings.count() == 1);
}

TEST_CASE("alpha_s runs as in MadGraph") {
  CHECK(widths::running_alpha_s(0.118, 173) == within(1e-7, 0.107627872846));
  CHECK(widths::running_alpha_s(0.118, 607.7137) == within(1e-7, 0.091865789141));
  CHECK(widths::running_alpha_s(0.118, 1e-3) == widths::running_alpha_s(0.118, 1));
  CHECK(Decaying("import model sm", 2).table("t").alpha_s == within(1e-7, 0.107627872846));
}

TEST_CASE("the muon has Fermi's width") {
  Decaying sm("import model sm-lepton_masses");
  sm.at({{"WW", 0}});
  const double mass = sm.input("MM"), x = std::pow(sm.input("Me") / mass, 2);
  const double expected = std::pow(sm.input("Gf"), 2) * std::pow(mass, 5) / (192 * pi * pi * pi) *
                          (1 - 8 * x + 8 * x * x * x - x * x * x * x - 12 * x * x * std::log(x));
  const auto [products, width, error] = sm.channel(sm.table("mu-"), "e- vm ve~");
  CHECK(width == within(1e-4, expected));
  CHECK(std::abs(width - expected) < error);
  CHECK(error < 0.01 * width);
}

TEST_CASE("a Higgs boson's decays through a virtual W have the closed form of Keung and Marciano") {
  const Warnings warnings;
  Decaying sm("import model sm");
  // From `compute_widths h --min_br=1e-5` of MadGraph5_aMC 3.1.1, whose channels are good to 1%.
  const DecayTable usual = sm.table("h");
  CHECK(usual.width() == within(2e-3, 6.500357e-3));
  CHECK(sm.channel(usual, "z d d~").width == within(0.01, 1.2903e-5));
  CHECK(sm.channel(usual, "w+ ta- vt~").width == within(0.01, 4.2442e-5));
  CHECK(warnings.mention("decays through a loop, such as h > g g"));
  for (const double mass : {110., 125., 160.5}) {
    sm.at({{"WW", 0}, {"MH", mass}});
    const double w = sm.input("MW"), x = w * w / (mass * mass);
    const double shape = 3 * (1 - 8 * x + 20 * x * x) / std::sqrt(4 * x - 1) *
                             std::acos((3 * x - 1) / (2 * std::pow(x, 1.5))) -
                         (1 - x) / (2 * x) * (2 - 13 * x + 47 * x * x) -
                         1.5 * (1 - 6 * x + 4 * x * x) * std::log(x);
    const double all_flavours = 3 * std::pow(sm.input("Gf") * w * w, 2) * mass * shape / (16 * pi * pi * pi);
    const DecayTable table = sm.table("h");
    CHECK(sm.channel(table, "w+ e- ve~").width == within(1e-4, all_flavours / 18));
    CHECK(sm.channel(table, "w- u d~").width == within(1e-4, all_flavours / 6));
    CHECK(table.error() < 0.01 * table.width());
  }
}

TEST_CASE("cascades and radiation are not counted again") {
  CHECK(Decaying("import model sm").table("t").channels.size() == 1);
  Decaying three("import model sm", 3), two("import model sm", 2);
  for (const char* particle : {"t", "z", "h"}) {
    const DecayTable table = three.at({{"MT", 200}, {"MH", 200}}).table(particle);
    CHECK(table.error() > 0);
    CHECK(table.width() == within(1e-4, two.at({{"MT", 200}, {"MH", 200}}).table(particle).width()));
  }
}

TEST_CASE("dropping a cascade does not spoil a cancellation for a massive vector") {
  const auto three_body_part = [](const std::vector<std::string>& vertices) {
    const Decaying toy(scalar_model({{"A", 5}, {"B", 5}, {"V", 3}, {"X", 10.001}, {"Y", 9.999}}, vertices),
                       3);
    return toy.channel(toy.table("S"), "a b v").width;
  };
  const double alone = three_body_part({"SYV", "YAB"}),
               cancelled = three_body_part({"SYV", "YAB", "SXV", "-XAB"});
  CHECK(cancelled > 0);
  CHECK(cancelled < 0.6 * alone);  // without the cap they would be equal
}

TEST_CASE("a pole just outside the Dalitz plot is resolved, and its cascade is left to the decay into two") {
  const Warnings warnings;
  Decaying toy(
      scalar_model({{"A", 20}, {"B", 0}, {"D", 0}, {"X", 30.01}, {"Y", 40}}, {"SAX", "XBD", "SAY", "YBD"}));
  const auto line = [](double s, double mass, double width) {
    return 4. / std::complex(s - mass * mass, mass * width);
  };
  const DecayTable closed = toy.at({{"WX", 0.01}}).table("S");
  CHECK(closed.width() == within(1e-4, scalar_rate(50, 20, [&](double s) {
                                   return std::norm(line(s, 30.01, 0.01) + line(s, 40, 0));
                                 })));
  const DecayTable open = Decaying(scalar_model({{"A", 20}, {"B", 0}, {"D", 0}, {"X", 10}, {"Y", 40}},
                                                {"SAX", "XBD", "SAY", "YBD"}),
                                   3)
                              .table("S");
  REQUIRE(open.channels.size() == 2);
  CHECK(open.channels[1].width ==
        within(1e-4, scalar_rate(50, 20, [&](double s) { return std::norm(line(s, 40, 0)); })));
}

TEST_CASE("a cascade that is barely open is integrated through its peak, and counted once") {
  const Warnings warnings;
  Decaying toy(scalar_model({{"A", 20}, {"B", 0}, {"D", 0}, {"X", 29.9999}}, {"SAX", "XBD"}));
  const double width = toy.at({{"WX", automatic_width}}).table("X").width();
  const DecayTable table = toy.table("S");
  CHECK(table.channels.size() == 2);
  CHECK(table.width() == within(1e-3, scalar_rate(50, 20, [&](double s) {
                                  return std::norm(4. / std::complex(s - 29.9999 * 29.9999, 29.9999 * width));
                                })));
  // So a width does not drop at a threshold, as it would by a factor of five.
  Decaying sm("import model sm");
  const double threshold = 2 * sm.input("MW"), below = sm.at({{"MH", threshold - 0.01}}).table("h").width();
  CHECK(sm.at({{"MH", threshold + 0.01}}).table("h").width() == within(0.1, below));
}

// Against the integral over the line shapes of both W bosons, with their decays into massless fermions.
TEST_CASE("at the threshold of two unstable products, their peak is counted once") {
  const Warnings warnings;
  Decaying sm("import model sm");
  const double w = sm.input("MW"), breadth = sm.at({{"WW", automatic_width}}).table("w+").width();
  for (const double mass : {155., 158., 160., 2 * w, 161., 161.5, 162.}) {
    constexpr int steps = 600;
    const double low = std::atan(-w / breadth), high = std::atan((mass * mass - w * w) / (w * breadth));
    const auto square = [&](int step) {
      return w * w + w * breadth * std::tan(low + (high - low) * (step + 0.5) / steps);
    };
    double sum = 0;
    for (int first = 0; first < steps; ++first) {
      for (int second = 0; std::sqrt(square(first)) + std::sqrt(square(second)) < mass && second < steps;
           ++second) {
        const double x = square(first) / (mass * mass), y = square(second) / (mass * mass);
        const double lambda = (1 - x - y) * (1 - x - y) - 4 * x * y;
        sum += std::sqrt(lambda) * (lambda + 12 * x * y) * std::pow((high - low) / (pi * steps), 2);
      }
    }
    const double expected = sm.input("Gf") * std::pow(mass, 3) / (8 * std::sqrt(2.) * pi) * sum;
    const DecayTable table = sm.at({{"MH", mass}}).table("h");
    double found = 0;
    for (const DecayTable::Channel& channel : table.channels) {
      if (std::abs(sm.process.model().particles[channel.products[0]].pdg) == 24) found += channel.width;
    }
    CAPTURE(mass);
    const auto rest = std::ranges::find(table.omissions, "the finer effects of two off-shell products",
                                        &DecayTable::Omission::cause);
    REQUIRE(rest != table.omissions.end());
    CHECK(std::abs(found - expected) < table.error() + rest->width);
    CHECK(found == within(0.016, expected));
  }
}

TEST_CASE("a threshold of unlike products, or of identical ones, has the rate of both line shapes") {
  const Warnings warnings;
  // The rate into two with both masses free. Scalars that decay into massless ones have plain peaks.
  const auto folded = [](double x, double x_width, double y, double y_width) {
    constexpr int steps = 1500;
    const auto mass_at = [](double pole, double width, int step) {
      return std::sqrt(
          std::max(0., pole * pole + pole * width * std::tan(pi * ((step + 0.5) / steps - 0.5))));
    };
    double sum = 0;
    for (int first = 0; first < steps; ++first) {
      for (int second = 0; second < steps; ++second)
        sum += widths::breakup_momentum(50, mass_at(x, x_width, first), mass_at(y, y_width, second));
    }
    return 4 * sum / (steps * steps) / (8 * pi * 50 * 50);
  };
  const Inputs automatic = {{"WX", automatic_width}, {"WY", automatic_width}};
  Decaying unlike(
      scalar_model({{"A", 0}, {"B", 0}, {"D", 0}, {"X", 20}, {"Y", 30.001}}, {"SXY", "XAB", "YDD"}));
  const double x_width = unlike.at(automatic).table("X").width(), y_width = unlike.table("Y").width();
  CHECK(unlike.table("S").width() == within(0.01, folded(20, x_width, 30.001, y_width)));
  Decaying same(scalar_model({{"A", 0}, {"B", 0}, {"X", 25}, {"Y", 90}}, {"SXX", "XAB"}));
  const double width = same.at(automatic).table("X").width();
  CHECK(same.table("S").width() == within(0.01, folded(25, width, 25, width) / 2));
}

TEST_CASE("a contact vertex decays, with the symmetry factor of its products") {
  const DecayTable table = Decaying(scalar_model({{"A", 0}}, {"SAAA"})).table("S");
  CHECK(table.width() == within(1e-5, 4 * 50 / (512 * pi * pi * pi) / 6));
}

TEST_CASE("a width that is mostly left out is refused") {
  const Warnings warnings;
  const auto refuse = [](const ProcessCard& card, std::string_view cause) {
    expect_user_error([&] { std::ignore = Decaying(card).table("S"); }, cause);
    CHECK(Decaying(card, 2).table("S").note().find(cause) != std::string::npos);
  };
  refuse(scalar_model({{"A", 1}, {"B", 1}, {"X", 60}, {"Y", 60}}, {"SXY", "XAA", "YBB"}), "four bodies");
  refuse(scalar_model({{"A", 1}, {"X", 60}}, {"SXX", "XXA"}), "a loop, such as s > a a");
  refuse(scalar_model({{"A", 1}, {"X", 60}}, {"SXX", "XAAA"}), "five or more bodies");
  CHECK(warnings.mention("the width of s, 0 GeV, leaves out decays into four bodies"));
  // The photons' and gluons' loops are most of a Higgs boson that is too light for all else.
  expect_user_error(
      [] {
        std::ignore = Decaying("import model sm").at({{"ymb", 0.01}, {"ymtau", 0.01}, {"MH", 60}}).table("h");
      },
      "such as h > g g");
  const DecayTable stable = Decaying(scalar_model({{"A", 1}, {"X", 60}}, {"SXA", "AAA"})).table("S");
  CHECK(stable.width() == 0);
  CHECK(stable.note().empty());
}

TEST_CASE("an Auto width follows the parameters, and gives what its number gives") {
  for (const std::string scheme : {"False", "True"}) {
    const std::string card = "set complex_mass_scheme " + scheme + "\ngenerate e+ e- > w+ b t~ QED=3";
    Decaying automatic(card), fixed(card), real("import model sm");
    automatic.at({{"WT", automatic_width}, {"WZ", automatic_width}});
    for (const double mass : {150., 180.}) {
      const double top = real.at({{"MT", mass}}).table("t").width(), z = real.table("z").width();
      CHECK(automatic.at({{"MT", mass}}).input("WT") == within(1e-9, top));
      CHECK(automatic.value() == within(1e-9, fixed.at({{"MT", mass}, {"WT", top}, {"WZ", z}}).value()));
    }
    CHECK(automatic.at({{"WT", 2}, {"MT", 170}}).input("WT") == 2);
  }
}

TEST_CASE("an Auto width without a value fails only where it is used") {
  const Inputs loops_only = {{"ymb", 0.01}, {"ymtau", 0.01}, {"MH", 60}, {"WH", automatic_width}};
  CHECK(Decaying("generate e+ e- > z h").at(loops_only).value() > 0);
  Decaying exchange("generate b b~ > z z");
  expect_user_error([&] { std::ignore = exchange.at(loops_only).value(); },
                    "WH (decay 25) is Auto, but the width of h would be too small");
  const Warnings warnings;
  CHECK(exchange.at({{"ymb", 4.7}}).value() > 0);
}

}  // namespace feynjit::testing
