#include "ir/diagrams/decays.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "ir/algebra/legs.h"

namespace feynjit {
namespace {

int parent(const std::shared_ptr<const Chain>& decay) { return decay->incoming[0].particle; }

/// Equal for decays with the same products and the same diagrams, in whatever order they are written.
std::string signature(const Chain& decay) {
  std::vector<std::string> parts;
  for (const ChainLeg& leg : decay.outgoing) {
    parts.push_back(fmt::format("{}{{{}}}{}", leg.particle, fmt::join(leg.helicities, ","),
                                leg.decay ? signature(*leg.decay) : ""));
  }
  std::ranges::sort(parts);
  return fmt::format("({}>{};{})", decay.incoming[0].particle, fmt::join(parts, " "), decay.fingerprint);
}

/// The product of n! over the sets of n equal elements.
template <class T>
std::uint64_t permutations_among(const std::vector<T>& elements) {
  std::map<T, std::uint64_t> counts;
  std::uint64_t product = 1;
  for (const T& element : elements) product *= ++counts[element];
  return product;
}

std::uint64_t symmetry_factor(const Chain& chain, bool in_turn) {
  const bool has_decays =
      std::ranges::any_of(chain.outgoing, [](const ChainLeg& leg) { return leg.decay != nullptr; });
  std::vector<std::tuple<int, std::string, std::vector<int>>> kinds;
  std::uint64_t inner = 1;
  for (const ChainLeg& leg : chain.outgoing) {
    const std::string decay = leg.decay ? signature(*leg.decay) : "";
    const bool all_decay_alike = leg.decay && std::ranges::all_of(chain.outgoing, [&](const ChainLeg& other) {
                                   return other.particle != leg.particle || signature(*other.decay) == decay;
                                 });
    // In a decay chain MadGraph tells polarisations apart in this one case.
    const bool by_polarisation = !has_decays || (all_decay_alike && !in_turn);
    kinds.emplace_back(leg.particle, decay, by_polarisation ? leg.helicities : std::vector<int>());
    if (leg.decay) inner *= leg.decay->symmetry_factor;
  }
  return inner * permutations_among(kinds);
}

DecayChoices decays_of(int particle, std::span<const DecayChoices> clauses) {
  DecayChoices fitting;
  for (const DecayChoices& clause : clauses) {
    std::ranges::copy_if(clause, std::back_inserter(fitting),
                         [&](const auto& d) { return parent(d) == particle; });
  }
  return fitting;
}

}  // namespace

std::vector<Chain> attach_decays(const Chain& core, const std::vector<DecayChoices>& clauses,
                                 SearchBudget& budget) {
  constexpr std::uint64_t steps_of_a_signature = 150;
  for (const DecayChoices& clause : clauses) budget.spend(core.outgoing.size() * clause.size(), *core.line);
  std::vector<std::size_t> decaying;
  for (std::size_t leg = 0; leg < core.outgoing.size(); ++leg) {
    if (!decays_of(core.outgoing[leg].particle, clauses).empty()) decaying.push_back(leg);
  }
  const auto own_clause = [&](std::size_t k) {
    return decays_of(core.outgoing[decaying[k]].particle, {&clauses[k], 1});
  };
  bool in_turn = decaying.size() == clauses.size();
  for (std::size_t k = 0; in_turn && k < decaying.size(); ++k) in_turn = !own_clause(k).empty();

  std::vector<DecayChoices> choices;
  std::vector<std::size_t> sizes;
  for (std::size_t k = 0; k < decaying.size(); ++k) {
    choices.push_back(in_turn ? own_clause(k) : decays_of(core.outgoing[decaying[k]].particle, clauses));
    sizes.push_back(choices.back().size());
  }
  const std::uint64_t ways =
      std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{1}, saturating_multiply);
  budget.require_room(ways, *core.line);
  budget.spend(ways * decaying.size() * steps_of_a_signature, *core.line);
  std::vector<Chain> chains;
  std::set<std::multiset<std::pair<std::string, std::vector<int>>>> seen;
  for_each_choice(sizes, [&](const std::vector<std::size_t>& choice) {
    Chain chain = core;
    std::multiset<std::pair<std::string, std::vector<int>>> content;
    for (std::size_t k = 0; k < decaying.size(); ++k) {
      ChainLeg& leg = chain.outgoing[decaying[k]];
      leg.decay = choices[k][choice[k]];
      content.emplace(signature(*leg.decay), leg.helicities);
      chain.diagrams = saturating_multiply(chain.diagrams, leg.decay->diagrams);
    }
    if (!seen.insert(std::move(content)).second) return;
    chain.symmetry_factor = symmetry_factor(chain, in_turn);
    chains.push_back(std::move(chain));
  });
  return chains;
}

}  // namespace feynjit
