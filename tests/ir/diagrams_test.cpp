#include <algorithm>
#include <set>

#include "ir/diagrams/subprocesses.h"
#include "ir/passes/group_diagrams.h"
#include "tests/support/testing.h"

namespace feynjit {
namespace {

SubprocessList subprocesses(const std::string& process) {
  return {parse_process_card("generate " + process, "card"), false};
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

}  // namespace
}  // namespace feynjit
