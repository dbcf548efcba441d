// Subprocesses that share a plan, or are said to be equal, against plans of their own.
#include <algorithm>
#include <cmath>
#include <set>

#include "service/engine/by_codes.h"
#include "service/engine/flavour_sum.h"
#include "tests/engine/properties/at_hand.h"
#include "tests/engine/properties/random_model.h"

namespace feynjit::testing {
namespace {

struct WholeCard {
  std::string card;
  /// Each in turn makes flavours differ, or makes them alike again.
  std::vector<std::pair<std::string, double>> changes;
};

const std::vector<WholeCard>& whole_cards() {
  static const std::vector<WholeCard> cards = {
      {"define q = u d c u~ d~ c~ g\ngenerate q q > t t~ q q", {{"WT", 0}, {"MT", 150}}},
      {"define q = u d u~ d~ g\ngenerate q q > e+ e- q q", {{"WZ", 0}, {"MZ", 95}}},
      {"define q = u d c u~ d~ c~\ngenerate q q > q q QED=2", {{"WW", 0}}},
      {"import model sm-full\ndefine q = u d c s u~ d~ c~ s~ g\ngenerate q q > w+ q",
       {{"MC", 0}, {"etaWS", 0}, {"lamWS", 0}, {"lamWS", 0.3}, {"MC", 20}, {"etaWS", 0.4}}},
      {"import model sm-zeromass_ckm\ndefine q = u d s u~ d~ s~ g\ngenerate q q > e+ ve q q",
       {{"lamWS", 0}, {"lamWS", 0.4}}},
      {"import model sm-lepton_masses\ndefine l = e+ mu+ ta+ e- mu- ta-\ngenerate l l > l l",
       {{"Me", 10}, {"MM", 10}, {"Me", 0}, {"MM", 30}}},
      {"define q = u c u~ c~ g\ngenerate q q > z q q, z > l+ l-", {{"MZ", 80}}},
      {"define q = u c u~ c~ g\ngenerate q q > w+{0} w- q q / t b h", {}},
      {"define q = u c u~ c~\ngenerate q{L} q > e+ e- q q", {}},
      {"define q = u d u~ d~\ngenerate q q > e+ e- q q $$ g", {}},
      {"define q = b u b~ u~ g\ngenerate q q > a a q q", {{"MB", 30}}},
      {"define v = a z w+ w-\ngenerate v v > v v h h / t b QED=4", {{"MH", 100}}}};
  return cards;
}

/// The leg k of each event is its leg `legs[k]` in the given sample.
Sample with_legs(Sample sample, const std::vector<int>& legs) {
  const Values given = sample.momenta;
  for (std::size_t k = 0; k < given.size(); ++k)
    sample.momenta[k] = given[k - k % sample.width + 4 * legs[k % sample.width / 4] + k % 4];
  return sample;
}

std::vector<std::size_t> drawn_subprocesses(const Process& process, plain::Dice& dice, std::size_t count) {
  std::vector<std::size_t> drawn(count);
  for (std::size_t& subprocess : drawn) subprocess = dice.below(process.subprocesses().size());
  return drawn;
}

void compare_with_own_plans(const WholeCard& whole, Options options, unsigned seed, std::size_t count) {
  INFO(whole.card, ", seed ", seed, ", ", describe(options));
  plain::Dice dice(seed);
  Process shared = load(whole.card, options);
  Process alone = load(whole.card, {.backend = Backend::interpreter, .shares_plans = false});
  const double tolerance = options.precision == Precision::fp32 ? 1e-3 : 1e-9;
  std::vector<std::size_t> chosen = drawn_subprocesses(shared, dice, count);
  for (std::size_t step = 0; step <= whole.changes.size(); ++step) {
    for (const std::size_t subprocess : chosen) {
      INFO(shared.subprocesses()[subprocess].name, " after ", step, " changes");
      const Sample sample = random_sample(alone, 2, subprocess, 1500);
      const Values expected = evaluate(alone, sample, subprocess);
      CHECK(distance(evaluate(shared, sample, subprocess), expected) < tolerance);
      CHECK(shared.summary(subprocess).denominator == alone.summary(subprocess).denominator);
      const Equality equality = shared.equality(subprocess);
      CHECK(distance(evaluate(alone, with_legs(sample, equality.legs), equality.first), expected) < 1e-9);
    }
    if (step == whole.changes.size()) break;
    for (Process* process : {&shared, &alone})
      set_parameter(*process, whole.changes[step].first, whole.changes[step].second);
    // Some keep their plans from before, and some are new.
    chosen[dice.below(count)] = drawn_subprocesses(shared, dice, 1)[0];
  }
}

std::size_t count_steps(const std::string& card, std::string_view verb, Options options) {
  std::size_t steps = 0;
  options.on_step = [&](std::string_view step) { steps += step.starts_with(verb) ? 1 : 0; };
  load(card, options).plan_all();
  return steps;
}

std::size_t subprocess_named(const Process& process, std::string_view name) {
  const auto& all = process.subprocesses();
  const std::size_t index = std::ranges::find(all, name, &SubprocessInfo::name) - all.begin();
  REQUIRE(index < all.size());
  return index;
}

TEST_CASE(
    "kinds: a shared plan gives the values of an own one, before and after parameters part the flavours") {
  unsigned seed = 1;
  for (const WholeCard& whole : whole_cards()) compare_with_own_plans(whole, interpreted, seed++, 6);
}

TEST_CASE("kinds: the same holds in published models") {
  if (!has_published_models()) return;
  const std::vector<WholeCard> cards = {
      {"import model MSSM_SLHA2\ndefine q = u c u~ c~ g\ndefine x = n1 n2\ngenerate q q > x x",
       {{"Mneu2", -120}}},
      {"import model MSSM_SLHA2\ndefine q = u u~ g\ngenerate q q > go go q q QED=0", {{"Mgo", 500}}},
      {"import model heft\ndefine q = u c u~ c~ g\ngenerate q q > h q q q", {}}};
  for (const WholeCard& whole : cards) compare_with_own_plans(whole, interpreted, 20, 4);
}

TEST_CASE("kinds: compiled kernels cross events, at each precision and with a boost") {
  const WholeCard whole = {"define q = u u~ g\ngenerate q q > w+ w- q q / h z a t b", {}};
  for (const Backend backend : compiled_backends()) {
    compare_with_own_plans(whole, {.backend = backend, .unroll = Switch::off}, 1, 3);
    compare_with_own_plans(
        {"define q = u c u~ c~\ngenerate q q > e+ e- q q / z", {}},
        {.backend = backend, .precision = Precision::fp32, .unroll = Switch::on, .rest_frame = Switch::on}, 2,
        3);
  }
  compare_with_own_plans(whole, {.backend = Backend::interpreter, .precision = Precision::quad}, 3, 2);
}

TEST_CASE("kinds: each is planned once") {
  // No quarks, one pair, two pairs, and two equal pairs.
  CHECK(count_steps("generate p p > t t~ j j", "planning", interpreted) == 4);
  CHECK(count_steps("generate p p > t t~", "planning", interpreted) == 2);
  CHECK(count_steps("generate p p > t t~", "planning",
                    {.backend = Backend::interpreter, .shares_plans = false}) == 9);
  // Two couplings of the W fill the blanks of one plan.
  CHECK(count_steps("import model sm-zeromass_ckm\ndefine q = u d~ s~\ngenerate q q > w+ g", "planning",
                    interpreted) == 1);
}

TEST_CASE("kinds: bits do not depend on which subprocess comes first") {
  const std::string card =
      "import model sm-zeromass_ckm\ndefine q = u d s u~ d~ s~ g\ngenerate q q > e+ ve q q";
  Process forwards = load(card, interpreted), backwards = load(card, interpreted);
  const std::size_t count = forwards.subprocesses().size();
  const Sample sample = random_sample(forwards, 1);
  Values first, second(count);
  for (std::size_t k = 0; k < count; ++k) first.push_back(evaluate(forwards, sample, k)[0]);
  for (std::size_t k = count; k-- > 0;) second[k] = evaluate(backwards, sample, k)[0];
  CHECK(same_bits(first, second));
}

TEST_CASE("kinds: a crossed kernel inspects an event as it was given") {
  Process process = load("define q = u u~ g\ngenerate q q > t t~ q q", interpreted);
  const std::size_t subprocess = subprocess_named(process, "u u~ > t t~ g g");
  const Sample swapped = with_legs(random_sample(process, 1, subprocess), {0, 1, 4, 3, 2, 5});
  CHECK_THROWS_AS(evaluate(process, swapped, subprocess), UserError);
}

TEST_CASE("kinds: equality follows from the graphs, and never from values that happen to agree") {
  Process tops = load("generate p p > t t~ j", interpreted);
  const Equality mirrored = tops.equality(subprocess_named(tops, "s g > t t~ s"));
  CHECK(mirrored.first == subprocess_named(tops, "g u > t t~ u"));
  CHECK(mirrored.is_mirrored);
  CHECK(mirrored.legs == std::vector{1, 0, 2, 3, 4});
  CHECK(tops.equality(subprocess_named(tops, "g u~ > t t~ u~")).first != mirrored.first);

  Process leptons = load("import model sm-lepton_masses\ngenerate u u~ > l+ l-", interpreted);
  set_parameter(leptons, "Me", 1);
  set_parameter(leptons, "MM", 1);
  CHECK(leptons.equality(1).first == 1);
  CHECK(load("generate u u~ > l+ l-", interpreted).equality(1).first == 0);
}

TEST_CASE("kinds: a sum over flavours is that of each subprocess by itself, and computes equal ones once") {
  const std::string card = "generate p p > t t~ j j";
  Process process = load(card, interpreted),
          alone = load(card, {.backend = Backend::interpreter, .shares_plans = false});
  const std::vector<int> outgoing = {any_massless, -6, any_massless, 6},
                         codes = {-4, -3, -2, -1, 21, 1, 2, 3, 4};
  const Sample in_card_order = random_sample(process, 2);
  const Sample sample = with_legs(in_card_order, {0, 1, 4, 3, 5, 2});
  plain::Dice dice(7);
  std::array<Values, 2> densities;
  for (Values& beam : densities)
    std::generate_n(std::back_inserter(beam), 18, [&] { return 1 + dice.below(1000); });

  const std::size_t count = process.subprocesses().size();
  Values expected(2), expected_terms(2 * count), found(2), terms(2 * count);
  for (std::size_t subprocess = 0; subprocess < count; ++subprocess) {
    const Values values = evaluate(alone, in_card_order, subprocess);
    for (std::size_t event = 0; event < 2; ++event) {
      double& term = expected_terms[event * count + subprocess] = values[event];
      for (const int side : {0, 1}) {
        const int code = process.model().particles[process.subprocesses()[subprocess].incoming[side]].pdg;
        term *= densities[side][9 * event + (std::ranges::find(codes, code) - codes.begin())];
      }
      expected[event] += term;
    }
  }
  const FlavourSum sum(process, outgoing);
  sum.evaluate(process, sample.events(), {Beam{codes, densities[0].data()}, Beam{codes, densities[1].data()}},
               {.values = found.data(), .terms = terms.data()});
  CHECK(distance(found, expected) < 1e-11);
  CHECK(distance(terms, expected_terms) < 1e-11);
  CHECK(sum.evaluations() < count / 4);
  CHECK(FlavourSum(process, std::vector{21, 6, 21, -6}).evaluations() == 3);
}

}  // namespace
}  // namespace feynjit::testing
