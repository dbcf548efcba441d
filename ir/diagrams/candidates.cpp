#include "ir/diagrams/candidates.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "ir/diagrams/vertex_index.h"

namespace feynjit {
namespace {

constexpr std::uint64_t steps_of_a_side = 10;

std::vector<ChainLeg> legs_of(const std::vector<LegChoice>& words, std::span<const int> particles) {
  std::vector<ChainLeg> legs;
  for (const LegChoice& word : words) legs.push_back({particles[legs.size()], word.helicities, nullptr});
  return legs;
}

}  // namespace

Candidates::Candidates(const ProcessLine& line, const ConservedNumbers& conserved, SearchBudget& budget)
    : line_(&line) {
  const std::size_t legs = line.incoming.size() + line.outgoing.size();
  if (legs < 3 || legs > max_legs_of_a_line) {
    throw UserError(line.where,
                    "'{:.200}' has {} legs; from 3 to {} are supported, and up to {} with decay chains",
                    line.text, legs, max_legs_of_a_line, max_legs);
  }
  incoming_ = sides(line.incoming, true, conserved, budget);
  outgoing_ = sides(line.outgoing, false, conserved, budget);
  std::ranges::stable_sort(outgoing_, {}, &Side::numbers);
}

/// Each choice of a particle for each word. Unless `ordered`, only the first with the same particles.
std::vector<Candidates::Side> Candidates::sides(const std::vector<LegChoice>& words, bool ordered,
                                                const ConservedNumbers& conserved,
                                                SearchBudget& budget) const {
  std::vector<Side> all(1);
  for (std::size_t place = 0; place < words.size(); ++place) {
    const LegChoice& word = words[place];
    budget.spend(steps_of_a_side * all.size() * word.particles.size(), *line_);
    const std::uint64_t kind = hash_of(ordered ? place : 0, word.helicities.size(), word.helicities);
    std::vector<Side> longer;
    std::unordered_set<std::uint64_t> seen;
    for (const Side& start : all) {
      for (const int particle : word.particles) {
        Side side = start;
        side.particles.at(place) = particle;
        side.numbers = conserved.add(side.numbers, particle);
        side.content += mix(mix(kind, VertexIndex::key(particle)), particle);
        if (seen.insert(side.content).second) longer.push_back(side);
      }
      SearchBudget().require_room(longer.size(), *line_);
    }
    all = std::move(longer);
  }
  return all;
}

std::span<const Candidates::Side> Candidates::reachable(const Side& incoming) const {
  const auto [first, last] = std::ranges::equal_range(outgoing_, incoming.numbers, {}, &Side::numbers);
  return {first, last};
}

void Candidates::for_each(const std::function<void(Chain)>& visit) const {
  for (const Side& incoming : incoming_) {
    for (const Side& outgoing : reachable(incoming)) {
      visit({line_, legs_of(line_->incoming, incoming.particles),
             legs_of(line_->outgoing, outgoing.particles)});
    }
  }
}

std::uint64_t Candidates::least_steps() const {
  std::uint64_t count = 0;
  for (const Side& incoming : incoming_) count += reachable(incoming).size();
  // A subset of the legs and a part of it put each leg into one of three places.
  const auto of_each =
      static_cast<std::uint64_t>(std::pow(3, line_->incoming.size() + line_->outgoing.size()));
  // Swapped beams are searched once.
  return saturating_multiply(count, of_each) / line_->incoming.size();
}

}  // namespace feynjit
