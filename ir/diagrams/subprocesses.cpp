#include "ir/diagrams/subprocesses.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>

#include <spdlog/spdlog.h>

#include "ir/algebra/memo.h"
#include "ir/diagrams/candidates.h"
#include "ir/diagrams/decays.h"
#include "ir/model/strong_vertices.h"

namespace feynjit {
namespace {

void check_legs(std::size_t legs, const ProcessLine& line) {
  if (legs <= max_legs) return;
  throw UserError(line.where, "'{:.200}' has {} legs with its decays, and at most {} are supported",
                  line.text, legs, max_legs);
}

/// Refuses at once most of the cards that would use up the budget.
void foresee(const ProcessLine& line, const VertexIndex& index, SearchBudget& budget) {
  budget.spend(Candidates(line, index.conserved(), budget).least_steps(), line);
  for (const ProcessLine& decay : line.decays) foresee(decay, index, budget);
}

/// A hash that swapped beams share, as they do their diagrams. So do crossings, unless a filter parts them.
std::uint64_t particles_in_any_order(const Chain& core, const Model& model) {
  std::uint64_t incoming = 0, outgoing = 0;
  for (const ChainLeg& leg : core.incoming) incoming += VertexIndex::key(model.particles[leg.particle].anti);
  for (const ChainLeg& leg : core.outgoing) outgoing += VertexIndex::key(leg.particle);
  return core.line->filters_s_channels() ? hash_of(incoming, outgoing) : incoming + outgoing;
}

class Expander {
 public:
  Expander(const Model& model, const VertexIndex& index, const DiagramGenerator& generator,
           SearchBudget& budget)
      : model_(model), index_(index), generator_(generator), budget_(budget) {}

  std::vector<Chain> expand(const ProcessLine& line, bool is_decay) {
    const std::vector<Chain> cores = cores_with_diagrams(line, is_decay);
    std::set<int> made;
    for (const Chain& core : cores) {
      for (const ChainLeg& leg : core.outgoing) made.insert(leg.particle);
    }
    std::vector<DecayChoices> clauses;
    for (const ProcessLine& decay : line.decays) {
      DecayChoices clause;
      for (Chain& chain : expand(decay, true)) {
        if (made.contains(chain.incoming[0].particle))
          clause.push_back(std::make_shared<Chain>(std::move(chain)));
      }
      if (clause.empty()) {
        spdlog::warn(
            "{}the decay '{}' is left out, as in MadGraph: no particle that is made there has such a decay "
            "at the lowest order. A decay of a decay product goes in parentheses with its parent's",
            line.where.prefix(), decay.text);
      } else {
        clauses.push_back(std::move(clause));
      }
    }
    std::vector<Chain> chains;
    for (const Chain& core : cores) {
      for (Chain& chain : attach_decays(core, clauses, budget_)) {
        check_legs(chain.incoming.size() + chain.final_state().size(), line);
        if (!line.chain_constraints.empty()) chain.diagrams = generator_.generate(chain, budget_).diagrams();
        if (chain.diagrams == 0) continue;
        budget_.keep_subprocess(line);
        chains.push_back(std::move(chain));
      }
    }
    if (chains.empty())
      throw UserError(line.where,
                      "'{}' has no diagrams: the orders after '@{}' limit the sum over the process and all "
                      "its decays, and each diagram has more",
                      line.text, line.tag);
    return chains;
  }

 private:
  /// A weighted order, and the number of its diagrams.
  using DiagramCount = std::pair<int, std::uint64_t>;

  /// If the line does not search for the lowest order, all diagrams count under order 0.
  DiagramCount count_lowest_diagrams(const Chain& core, bool searches) {
    std::map<int, std::uint64_t> counts;
    const DiagramGraph graph = generator_.generate(core, budget_);
    for (const ClosingTerm& term : graph.terms) {
      Orders orders = generator_.counter().of(model_.vertices[term.join.vertex]);
      for (const int branch : term.join.branches) orders = orders + graph.nodes[branch].orders;
      std::uint64_t& count = counts[searches ? generator_.counter().weighted(orders) : 0];
      count = saturating_add(count, graph.diagrams(term.join));
    }
    return counts.empty() ? DiagramCount() : DiagramCount(*counts.begin());
  }

  std::vector<Chain> cores_with_diagrams(const ProcessLine& line, bool is_decay) {
    const bool searches = searches_orders(line, is_decay);
    std::vector<Chain> cores;
    std::optional<int> lowest;
    std::unordered_map<std::uint64_t, DiagramCount> known;
    Candidates(line, index_.conserved(), budget_).for_each([&](Chain core) {
      if (searches) core.weighted_limit = lowest;
      const auto [order, diagrams] = memoised(known, particles_in_any_order(core, model_),
                                              [&] { return count_lowest_diagrams(core, searches); });
      if (diagrams == 0 || order > lowest.value_or(order)) return;
      if (lowest != order) cores.clear();
      lowest = order;
      core.diagrams = diagrams;
      if (searches) core.weighted_limit = lowest;
      if (is_decay) core.fingerprint = generator_.generate(core, budget_).fingerprint();
      cores.push_back(std::move(core));
      budget_.require_room(cores.size(), line);
    });
    if (cores.empty()) {
      throw UserError(
          line.where,
          "'{}' has no diagrams in the model {}; check its particles, coupling orders and filters, and "
          "whether the model's restriction removes a coupling that it needs",
          line.text, model_.name);
    }
    return cores;
  }

  const Model& model_;
  const VertexIndex& index_;
  const DiagramGenerator& generator_;
  SearchBudget& budget_;
};

std::uint64_t denominator(const Chain& chain, const Model& model) {
  std::uint64_t product = chain.symmetry_factor;
  for (const ChainLeg& leg : chain.incoming) {
    const Particle& particle = model.particles[leg.particle];
    product *= std::abs(particle.colour) *
               (leg.helicities.empty() ? all_helicities(particle) : leg.helicities).size();
  }
  return product;
}

}  // namespace

SubprocessList::SubprocessList(ProcessCard card, bool split_orders)
    : card_(std::move(card)), index_(*card_.model) {
  const Model& model = *card_.model;
  const std::vector<bool> strong = model.parameters.alpha_s ? std::vector<bool>() : strong_vertices(model);
  const bool may_lack_alpha_s = std::ranges::count(strong, true) > 0;
  SearchBudget foreseen, budget;
  for (const ProcessLine& line : card_.lines) foresee(line, index_, foreseen);
  for (const ProcessLine& line : card_.lines) {
    generators_.push_back(
        std::make_unique<DiagramGenerator>(model, index_, OrderCounter(model, line, split_orders)));
    const DiagramGenerator& generator = *generators_.back();
    for (Chain& chain : Expander(model, index_, generator, budget).expand(line, false)) {
      const std::uint64_t states = denominator(chain, model);
      const bool lacks_alpha_s = may_lack_alpha_s && generator.generate(chain, budget).has_vertex(strong);
      subprocesses_.push_back({std::move(chain), &generator, states, lacks_alpha_s});
    }
  }
}

}  // namespace feynjit
