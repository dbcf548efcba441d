#include <algorithm>
#include <set>

#include "ir/diagrams/search_budget.h"
#include "ir/diagrams/subprocesses.h"
#include "ir/passes/group_diagrams.h"
#include "tests/ir/model/toy_model.h"

namespace feynjit {
namespace {

SubprocessList subprocesses(const std::string& process) {
  return {parse_process_card("generate " + process, "card"), false};
}

std::uint64_t diagrams_in(const testing::ToyModel& toy, const std::string& process) {
  const testing::TemporaryFolder folder;
  toy.write(folder);
  const SubprocessList list(
      parse_process_card("import model toy; generate " + process, "card", {folder.path()}), false);
  const Subprocess& subprocess = list.all().at(0);
  CHECK(subprocess.generator->generate(subprocess.chain).diagrams() == subprocess.chain.diagrams);
  return subprocess.chain.diagrams;
}

std::multiset<std::string> diagrams_of(const std::vector<ClosingTerm>& terms, const DiagramGraph& graph,
                                       const Model& model) {
  std::multiset<std::string> texts;
  for (const ClosingTerm& term : terms) {
    for (std::string& text : list_diagrams(graph, model, term.join)) texts.insert(std::move(text));
  }
  return texts;
}

TEST_CASE("diagrams are counted without being listed") {
  std::string process = "g g > t t~";
  for (const std::uint64_t expected : {3, 16, 123, 1240, 15495, 231280}) {
    CHECK(subprocesses(process).all().at(0).chain.diagrams == expected);
    process += " g";
  }
}

TEST_CASE("a constraint is on a whole diagram, whose negative powers may make up for the others") {
  testing::ToyModel toy;
  toy.couple("up", "x", "'QED': 1").couple("down", "y", "'QED': -1, 'NP': 1");
  // Three topologies of two vertices, and 105 of four.
  CHECK(diagrams_in(toy, "s s > s s QED=0") == 3 * 3);
  CHECK(diagrams_in(toy, "s s > s s QED==0") == 3 * 2);
  CHECK(diagrams_in(toy, "s s > s s QED^2==0") == 3 * 4);
  CHECK(diagrams_in(toy, "s s > 4s QED==0") == 105 * 6);
  CHECK(diagrams_in(toy, "s s > s s NP=0, s > s s s QED=0") == 3 * 9 * 9);

  toy.add("coupling_orders.py", "CouplingOrder('QED', 99, 2)\nCouplingOrder('NP', 2, 1)");
  // The weights are 2 and -1, and the cap on NP leaves two vertices of each.
  CHECK(diagrams_in(toy, "s s > 4s") == 105 * 6);
  CHECK(diagrams_in(toy, "s s > 4s WEIGHTED<=2") == 105 * 6);
  toy.files["coupling_orders.py"] = "CouplingOrder('QED', 99, 2)\nCouplingOrder('NP', 99, 1)";
  CHECK(diagrams_in(toy, "s s > 4s") == 105);
}

TEST_CASE("orders after a chain's number limit the sum over its parts") {
  testing::ToyModel toy;
  toy.couple("plain", "x", "'QED': 1").couple("new", "y", "'NP': 1");
  // The core has three topologies, and each of the two decays one vertex: four vertices in all.
  CHECK(diagrams_in(toy, "s s > s s, s > s s @1 NP=0") == 3);
  CHECK(diagrams_in(toy, "s s > s s, s > s s @1 NP=1") == 3 * (1 + 4));
  CHECK(diagrams_in(toy, "s s > s s NP=0, s > s s @1 NP=1") == 3 * (1 + 2));
  CHECK(diagrams_in(toy, "s s > s s, s > s s @1 NP<=2 QED<=2") == 3 * 6);
  CHECK(diagrams_in(toy, "s s > s s, (s > s s, s > s s) @1 NP=1") == 3 * (1 + 8));
  // Those with a W in the core are left out.
  CHECK(subprocesses("p p > t t~ QED=2, t > b w+ @1 QED=1").all().at(1).chain.diagrams == 1);
  testing::expect_user_error([] { subprocesses("u u~ > z z, z > e+ e- @3 QED=3"); },
                             "after '@3' limit the sum");
}

TEST_CASE("conservation laws are found from the vertices") {
  const auto balances = [](const std::string& model, const std::string& process) {
    const ProcessCard card = parse_process_card("import model " + model + "; generate " + process, "card");
    const ConservedNumbers conserved(*card.model);
    const auto sum = [&](const std::vector<LegChoice>& legs) {
      ConservedNumbers::Sum total = 0;
      for (const LegChoice& leg : legs) total = conserved.add(total, leg.particles[0]);
      return total;
    };
    return sum(card.lines[0].incoming) == sum(card.lines[0].outgoing);
  };
  CHECK(balances("sm", "u d~ > t b~ g z"));
  CHECK(!balances("sm", "u d~ > w- g"));
  CHECK(!balances("sm", "u u~ > e+ mu-"));
  CHECK(!balances("sm", "u s~ > w+ g"));
  CHECK(balances("sm-ckm", "u s~ > w+ g"));
  CHECK(!balances("sm-ckm", "u u > e+ d~"));
}

TEST_CASE("the five-flavour Drell-Yan sample with four jets is listed") {
  const auto count = [](const std::string& lepton_pair) {
    const std::string card =
        "import model sm-no_b_mass; define lp = e+ mu+ ta+; define lm = e- mu- ta-; generate p p > ";
    return SubprocessList(parse_process_card(card + lepton_pair + " 4j", "card"), false).all().size();
  };
  // Each pair of beams with each way to add gluons and pairs of quarks.
  constexpr int gluons = 1 + 5 + 15, quark_and_gluon = 20 * (1 + 5), annihilating = 10 * gluons,
                other = 90 * (1 + 5);
  CHECK(count("lp lm") == 3 * (gluons + quark_and_gluon + annihilating + other - 1));
}

TEST_CASE("an auxiliary field has its diagrams") {
  testing::ToyModel toy;
  toy.couple("c", "x")
      .add("particles.py", "R = Particle(98, 'R', 'R', 1, 1, Param.MS, Param.ZERO, propagating=False)")
      .add("vertices.py", "Vertex('ssr', [P.S, P.S, P.R], ['1'], [L.one], {(0,0): C.c})");
  CHECK(diagrams_in(toy, "s s > s s") == 6);
  CHECK(diagrams_in(toy, "s s > s s / r") == 3);
}

TEST_CASE("groups partition the diagrams exactly") {
  for (const std::string process : {"g g > t t~", "g g > t t~ g g g", "g g > g g g g",
                                    "u u~ > u u~ d d~ QED<=4", "e+ e- > t t~ a, (t > b w+ g, w+ > u d~ g)"}) {
    const SubprocessList list = subprocesses(process);
    const Subprocess& subprocess = list.all().at(0);
    const Model& model = *list.card().model;
    const DiagramGraph whole = subprocess.generator->generate(subprocess.chain);
    const std::multiset<std::string> expected = diagrams_of(whole.terms, whole, model);
    REQUIRE(expected.size() == subprocess.chain.diagrams);
    REQUIRE((std::ranges::adjacent_find(expected) == expected.end()));

    for (const std::uint64_t limit : {1, 2, 5, 7, 100, 100'000}) {
      INFO(process, " in groups of ", limit);
      DiagramGraph graph = whole;
      const std::vector<Group> groups = group_diagrams(graph, limit);
      std::multiset<std::string> found;
      for (const Group& group : groups) {
        std::multiset<std::string> own = diagrams_of(group.terms, graph, model);
        REQUIRE(own.size() == group.diagrams);
        REQUIRE((!own.empty() && own.size() <= limit));
        found.merge(own);
      }
      CHECK((found == expected));
      if (limit >= expected.size()) CHECK(groups.size() == 1);
    }
  }
}

TEST_CASE("a card that is too large is refused before its diagrams are looked for") {
  const auto expect = [](const std::string& process, std::string_view message) {
    testing::expect_user_error([&] { subprocesses(process); }, message);
  };
  expect("p p > 9j j", "card:1: 'p p > 9j j' is too large: with it, finding the card's diagrams takes over");
  // The first line has no diagram, which a search would have found first.
  expect("g g > e+ e-\nadd process p p > 9j", "card:2: 'p p > 9j' is too large");
  expect("e+ e- > z h, h > 9j j j", "card:1: 'h > 9j j j' is too large");
  expect("all all > 5all", "over 200000 combinations of particles");
  expect("e+ e- > 6z, z > all all", "over 200000 combinations of particles");
  std::string chain = "h > h h h";
  for (int depth = 0; depth < 18; ++depth) chain = "h > h h h, (" + chain + ")";
  expect(chain, "has 28 legs with its decays, and at most 16 are supported");
}

TEST_CASE("the search stops when it has used up its budget") {
  const SubprocessList list = subprocesses("g g > t t~ g g g");
  const Subprocess& subprocess = list.all().at(0);
  SearchBudget budget;
  budget.spend(SearchBudget::max_steps - 1000, *subprocess.chain.line);
  testing::expect_user_error([&] { (void)subprocess.generator->generate(subprocess.chain, budget); },
                             "is too large");
}

}  // namespace
}  // namespace feynjit
