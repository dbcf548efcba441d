#include "service/engine/widths/decay_amplitudes.h"

#include <algorithm>
#include <set>

#include "ir/algebra/memo.h"
#include "ir/lower.h"

namespace feynjit::widths {
namespace {

/// With four legs a diagram has at most one. Leg 0 is the parent.
std::optional<DecayLine> line_in(const ClosingTerm& term, const DiagramGraph& graph, const Model& model) {
  for (const int branch : term.join.branches) {
    const Node& node = graph.nodes[branch];
    if (node.joins.empty()) continue;
    const bool has_parent = contains(node.legs, 0);
    const LegSet with_parent = has_parent ? node.legs : first_legs(4) ^ node.legs;
    return DecayLine{std::countr_zero(with_parent >> 1U),
                     has_parent ? model.particles[node.particle].anti : node.particle};
  }
  return std::nullopt;
}

class SubstitutionInPlace {
 public:
  SubstitutionInPlace(Parameters& point, Substitution substitution) : point_(point) {
    point_.substitute(std::move(substitution));
  }
  ~SubstitutionInPlace() { point_.substitute({}); }
  SubstitutionInPlace(const SubstitutionInPlace&) = delete;
  SubstitutionInPlace& operator=(const SubstitutionInPlace&) = delete;

 private:
  Parameters& point_;
};

}  // namespace

DecayAmplitudes::DecayAmplitudes(const Model& model)
    : model_(model),
      index_(model),
      generator_(model, index_, OrderCounter(model, ProcessLine{.incoming = {LegChoice()}}, false)),
      outliner_(model) {}

const DecayDiagrams& DecayAmplitudes::diagrams(int parent, std::vector<int> products,
                                               const std::vector<DecayLine>& dropped) {
  // In this order the flavours look alike.
  std::ranges::sort(products, {}, [this](int particle) {
    const int pdg = model_.particles[particle].pdg;
    return std::tuple(particle_type(particle, model_), pdg > 0, std::abs(pdg));
  });
  return memoised(diagrams_, {parent, products, dropped}, [&] {
    const Particle& entry = model_.particles[parent];
    DecayDiagrams made{.products = products};
    made.denominator = std::abs(entry.colour) * static_cast<double>(all_helicities(entry).size());
    Chain chain{.line = &line_, .incoming = {{parent}}, .keeps_order = true};
    for (const int product : products) {
      chain.outgoing.push_back({product});
      made.denominator *=
          static_cast<double>(std::ranges::count(chain.outgoing, product, &ChainLeg::particle));
    }
    made.graph = generator_.generate(chain);
    std::set<DecayLine> lines;
    std::vector<ClosingTerm> kept;
    for (const ClosingTerm& term : made.graph.terms) {
      const std::optional<DecayLine> line = line_in(term, made.graph, model_);
      if (line && std::ranges::count(dropped, *line) > 0) continue;
      if (line) lines.insert(*line);
      kept.push_back(term);
    }
    made.graph.terms = std::move(kept);
    made.lines.assign(lines.begin(), lines.end());
    made.outline = outliner_.outline(made.graph);
    made.structure = structures_.intern(std::exchange(made.outline.structure, {}));
    return made;
  });
}

Program DecayAmplitudes::plan(const DecayDiagrams& diagrams, const Parameters& point) const {
  constexpr std::uint64_t most_operations = 2'000'000;
  const Subprocess subprocess{.chain = {.line = &line_}, .generator = &generator_};
  // These passes would take longer than they save.
  Lowering ir{subprocess, point, {.skipped = {"exchanges", "basis", "parity"}}};
  ir.graph = diagrams.graph;
  lower(ir, "groups", last_unmapped_stage);
  // Amplitudes that all vanish have no tables.
  if (diagrams.products.size() > 2 || ir.currents.flows.empty()) ir.mapping.most_unrolled = most_operations;
  lower(ir, first_mapped_stage, stages().back());
  return std::move(ir.program);
}

BoundDecay DecayAmplitudes::bind(const DecayDiagrams& diagrams, Parameters& point) {
  std::deque<Planned>& plans = plans_[{diagrams.structure, diagrams.outline.zeros(point)}];
  for (const auto& [outline, program] : plans) {
    const SubstitutionInPlace substitution(point, outline->substitution_to(diagrams.outline, model_));
    if (program.constants.holds_for(point)) return {&program, program.slot_values(point, model_)};
  }
  plans.push_back({&diagrams.outline, plan(diagrams, point)});
  return {&plans.back().program, plans.back().program.slot_values(point, model_)};
}

}  // namespace feynjit::widths
