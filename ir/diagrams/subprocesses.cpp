#include "ir/diagrams/subprocesses.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include <spdlog/spdlog.h>

#include "ir/diagrams/decays.h"

namespace feynjit {
namespace {

using Legs = std::vector<ChainLeg>;

constexpr std::size_t max_subprocesses = 200000;
// Generation visits every subset of a line's own legs, and every way to split each.
constexpr std::size_t max_legs_of_a_line = 12;

void check_count(std::size_t count, const ProcessLine& line) {
  if (count > max_subprocesses) {
    throw UserError(line.where, "'{}' has over {} combinations of particles; split it into several cards",
                    line.text, max_subprocesses);
  }
}

/// Each choice of a particle for each word. Unless `ordered`, only the first with the same particles.
std::vector<Legs> combinations(const std::vector<LegChoice>& words, bool ordered, const ProcessLine& line) {
  std::vector<Legs> all(1);
  for (const LegChoice& word : words) {
    std::vector<Legs> longer;
    std::set<std::vector<std::pair<int, std::vector<int>>>> seen;
    for (const Legs& start : all) {
      for (const int particle : word.particles) {
        Legs legs = start;
        legs.push_back({particle, word.helicities, nullptr});
        std::vector<std::pair<int, std::vector<int>>> content;
        for (const ChainLeg& leg : legs) content.emplace_back(leg.particle, leg.helicities);
        if (!ordered) std::ranges::sort(content);
        if (seen.insert(std::move(content)).second) longer.push_back(std::move(legs));
      }
      check_count(longer.size(), line);
    }
    all = std::move(longer);
  }
  return all;
}

class Expander {
 public:
  Expander(const Model& model, const VertexIndex& index, const DiagramGenerator& generator)
      : model_(model), index_(index), generator_(generator) {}

  [[nodiscard]] std::vector<Chain> expand(const ProcessLine& line, bool is_decay) const {
    std::vector<Chain> cores = cores_with_diagrams(line, is_decay);
    for (Chain& core : cores) core.fingerprint = is_decay ? generator_.generate(core).fingerprint() : 0;
    std::vector<DecayChoices> clauses;
    for (const ProcessLine& decay : line.decays) {
      DecayChoices clause;
      for (Chain& chain : expand(decay, true)) {
        if (is_made(chain.incoming[0].particle, cores))
          clause.push_back(std::make_shared<Chain>(std::move(chain)));
      }
      if (clause.empty()) {
        spdlog::warn(
            "{}the decay '{}' is left out, as in MadGraph: no particle that is made there has such a decay "
            "at "
            "the lowest order. A decay of a decay product goes in parentheses with its parent's",
            line.where.prefix(), decay.text);
      } else {
        clauses.push_back(std::move(clause));
      }
    }
    std::vector<Chain> chains;
    for (const Chain& core : cores) {
      std::ranges::move(attach_decays(core, clauses), std::back_inserter(chains));
      check_count(chains.size(), line);
    }
    return chains;
  }

 private:
  static bool is_made(int particle, const std::vector<Chain>& cores) {
    return std::ranges::any_of(cores, [&](const Chain& core) {
      return std::ranges::count(core.outgoing, particle, &ChainLeg::particle) > 0;
    });
  }

  [[nodiscard]] double charge(const Legs& legs) const {
    double sum = 0;
    for (const ChainLeg& leg : legs) sum += model_.particles[leg.particle].charge;
    return sum;
  }

  /// The diagrams at each weighted order if the line searches for the lowest, else all under order 0.
  [[nodiscard]] std::map<int, std::uint64_t> count_diagrams(const Chain& core, bool searches) const {
    std::map<int, std::uint64_t> counts;
    if (index_.conserves_charge() && std::abs(charge(core.incoming) - charge(core.outgoing)) > 1e-6)
      return counts;
    const DiagramGraph graph = generator_.generate(core);
    for (const ClosingTerm& term : graph.terms) {
      Orders orders = generator_.counter().of(model_.vertices[term.join.vertex]);
      for (const int branch : term.join.branches) orders = orders + graph.nodes[branch].orders;
      std::uint64_t& count = counts[searches ? generator_.counter().weighted(orders) : 0];
      count = saturating_add(count, graph.diagrams(term.join));
    }
    return counts;
  }

  [[nodiscard]] std::vector<Chain> cores_with_diagrams(const ProcessLine& line, bool is_decay) const {
    const std::size_t legs = line.incoming.size() + line.outgoing.size();
    if (legs < 3 || legs > max_legs_of_a_line) {
      throw UserError(line.where,
                      "'{}' has {} legs; from 3 to {} are supported, and up to {} with decay chains",
                      line.text, legs, max_legs_of_a_line, max_legs);
    }
    const bool searches = searches_orders(line, is_decay);
    const std::vector<Legs> finals = combinations(line.outgoing, false, line);
    std::vector<Chain> cores;
    std::optional<int> lowest;
    for (const Legs& incoming : combinations(line.incoming, true, line)) {
      for (const Legs& outgoing : finals) {
        Chain core{&line, incoming, outgoing, searches ? lowest : std::nullopt};
        const auto counts = count_diagrams(core, searches);
        if (counts.empty()) continue;
        if (lowest != counts.begin()->first) cores.clear();
        lowest = counts.begin()->first;
        core.diagrams = counts.begin()->second;
        if (searches) core.weighted_limit = lowest;
        cores.push_back(std::move(core));
        check_count(cores.size(), line);
      }
    }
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
  for (const ProcessLine& line : card_.lines) {
    generators_.push_back(
        std::make_unique<DiagramGenerator>(model, index_, OrderCounter(model, line, split_orders)));
    const DiagramGenerator& generator = *generators_.back();
    for (Chain& chain : Expander(model, index_, generator).expand(line, false)) {
      const std::uint64_t states = denominator(chain, model);
      subprocesses_.push_back({std::move(chain), &generator, states});
    }
  }
}

}  // namespace feynjit
