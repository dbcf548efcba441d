// The passes that only save work, each against the plan without it.
#include <map>
#include <mutex>

#include <fmt/format.h>

#include "tests/engine/cases.h"
#include "tests/engine/properties/random_model.h"

namespace feynjit::testing {
namespace {

constexpr std::array<std::string_view, 4> saving_passes = {"exchanges", "basis", "parity", "sharing"};

/// A line of a card, made of groups of particles that are likely to have diagrams.
std::string random_card(plain::Dice& dice) {
  using Words = std::vector<std::string>;
  const auto model =
      dice.pick<std::string>({"sm", "sm", "sm-ckm", "sm-full", "sm-lepton_masses", "sm-no_b_mass"});
  std::string card = dice.below(5) == 0 ? "set complex_mass_scheme True\n" : "";
  card += fmt::format("import model {}\ngenerate {}", model,
                      dice.pick(Words{"g g >", "u u~ >", "g u > u", "u d > u d", "u u > u u", "e+ e- >",
                                      "u d~ > e+ ve", "u s~ > w+", "g b > b", "u{L} u~ >"}));
  const Words groups = {"g", "g", "a", "e+ e-", "ve ve~", "d d~", "b b~", "t t~", "z", "h", "g g", "mu+ mu-"};
  card += " " + dice.pick(groups) + " " + dice.pick(groups);
  return card + dice.pick(Words{"", "", "", " QED<=4", " QED<=4 QCD^2==2"});
}

/// Counts the cards for which each pass has saved work.
class Comparison {
 public:
  std::string fault_of(const std::string& card, std::uint64_t group) {
    Options options{.backend = Backend::interpreter, .diagrams_per_group = group, .unroll = Switch::off};
    Process process = load(card, options);
    if (process.subprocesses()[0].diagrams > 400) return {};
    const Sample sample = random_sample(process, 2, 0, 3000);
    const Values values = evaluate(process, sample);
    for (const std::string_view pass : saving_passes) {
      options.skipped_passes = {pass};
      Process plain(process, options);
      if (const double error = distance(values, evaluate(plain, sample)); error > 1e-10)
        return fmt::format("{} is off by {:.2g} without {}", card, error, pass);
      const std::lock_guard lock(mutex_);
      savings[pass] += plain.summary(0).operations > process.summary(0).operations ? 1 : 0;
    }
    return {};
  }

  std::map<std::string_view, int> savings;

 private:
  std::mutex mutex_;
};

TEST_CASE("no pass that saves work changes the value of a random process") {
  std::vector<std::string> seeds;
  for (int seed = 0; seed < 160; ++seed) seeds.push_back(std::to_string(seed));
  Comparison comparison;
  check_each(trials(seeds, {interpreted}), [&](const Trial& trial) -> std::string {
    plain::Dice dice(std::stoul(trial.name));
    const std::string card = random_card(dice);
    try {
      load(card, interpreted);
    } catch (const UserError&) {
      return {};  // it has no diagrams
    }
    return comparison.fault_of(card, dice.pick<std::uint64_t>({0, 0, 7}));
  });
  for (const std::string_view pass : saving_passes) CHECK_MESSAGE(comparison.savings[pass] >= 5, pass);
}

TEST_CASE("nor in the tests' own models, with their complex couplings") {
  Comparison comparison;
  check_each(trials(cases_of_every_kind(), {interpreted}),
             [&](const Trial& trial) { return comparison.fault_of(read_case(trial.name).card, 0); });
}

TEST_CASE("a plan that has folded parity follows parameters that break it") {
  const auto compare = [](const char* card, const char* name, double planned, double later) {
    Options options = interpreted;
    Process folded = load(card, options);
    options.skipped_passes = {saving_passes.begin(), saving_passes.end()};
    Process plain = load(card, options);
    const Sample sample = random_sample(plain, 2);
    for (const double value : {planned, later}) {
      set_parameter(folded, name, value);
      set_parameter(plain, name, value);
      CHECK(distance(evaluate(folded, sample), evaluate(plain, sample)) < 1e-11);
      if (value == planned) CHECK(folded.summary(0).operations < plain.summary(0).operations);
    }
  };
  compare("generate g g > t t~ g", "WT", 0, 50);
  compare("generate g u > t t~ u", "WT", 0, 50);
  compare("generate u d > e+ e- u d QED<=2", "WZ", 0, 50);
}

}  // namespace
}  // namespace feynjit::testing
