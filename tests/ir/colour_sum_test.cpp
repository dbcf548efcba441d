// The blocks of a colour plan against the plain matrix.
#include <algorithm>
#include <map>
#include <random>

#include "ir/diagrams/subprocesses.h"
#include "ir/passes/number_flows.h"
#include "ir/passes/plan_colour_sum.h"
#include "tests/support/testing.h"

namespace feynjit {
namespace {

double by_blocks(const ColourPlan& plan, const std::vector<double>& amplitudes) {
  const std::vector<double> rows = plan.transformed<double>([&](int row) { return amplitudes[row]; });
  double sum = 0;
  for (const ColourPlan::Block& block : plan.blocks) {
    for (int i = 0; i < block.size; ++i) {
      for (int j = 0; j <= i; ++j)
        sum += static_cast<double>(block.entry(i, j)) * rows[block.first_row + i] * rows[block.first_row + j];
    }
  }
  return sum * (plan.entry_scale * plan.factor).value().real();
}

/// Checks the interference of two order classes with random amplitudes, and gives the plan.
ColourPlan checked_plan(const std::string& process, bool swaps_only = false) {
  INFO(process);
  const SubprocessList list(parse_process_card("generate " + process, "card"), false);
  const DiagramGraph graph = list.all().at(0).generator->generate(list.all()[0].chain);
  const Model& model = *list.card().model;
  std::vector<int> legs;
  for (const Leg& leg : graph.legs) legs.push_back(model.particles[leg.particle].colour);
  const auto found = all_flows(graph, model);
  const std::vector<ColourFlow> flows(found.begin(), found.end());
  ColourPlan plan = plan_colour_sum({flows, {}, legs}, 2, {{"", {{0, 1}}}}, swaps_only);

  std::mt19937 generator(flows.size());
  std::vector<double> rows(plan.rows());
  std::array<std::map<int, double>, 2> amplitudes;
  for (int k = 0; k < 200; ++k) {
    const auto flow = static_cast<int>(generator() % flows.size());
    rows[plan.row(k % 2, flow)] = amplitudes[k % 2][flow] = static_cast<double>(generator() % 1000);
  }
  double expected = 0;
  for (const auto& [a, first] : amplitudes[0]) {
    for (const auto& [b, second] : amplitudes[1])
      expected += 2 * first * second * static_cast<double>(overlap(flows[a], flows[b], legs));
  }
  CHECK(by_blocks(plan, rows) * static_cast<double>(overlap_denominator(legs)) ==
        doctest::Approx(expected).epsilon(1e-12));
  return plan;
}

TEST_CASE("swaps alone leave the rows in their places") {
  const ColourPlan plan = checked_plan("g g > t t~ g g g g", true);
  CHECK(plan.group.symmetries == 4);
  CHECK(std::ranges::is_sorted(plan.places));
}

TEST_CASE("the orders of sets of legs give smaller blocks, and the same sum") {
  for (const char* process : {"g g > t t~ g g g g", "g g > g g g g g g"})
    CHECK(checked_plan(process).group.orders[0] > 1);
  const ColourPlan plan = checked_plan("g g > t t~ g g g g g");
  CHECK(plan.group.orders == std::array{orders_of_four, orders_of_three});
  // The largest representations of the two sets have three and two dimensions.
  CHECK(std::ranges::max(plan.blocks, {}, &ColourPlan::Block::size).size == 3 * 2 * plan.orbits);
}

}  // namespace
}  // namespace feynjit
