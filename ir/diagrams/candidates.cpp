#include "ir/diagrams/candidates.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace feynjit {
namespace {

constexpr std::uint64_t steps_of_a_side = 10;

std::vector<ChainLeg> legs_of(const std::vector<LegChoice>& words, std::span<const int> particles) {
  std::vector<ChainLeg> legs;
  for (const LegChoice& word : words) legs.push_back({particles[legs.size()], word.helicities, nullptr});
  return legs;
}

}  // namespace

Candidates::Candidates(const ProcessLine& line, const Model& model, const VertexIndex& index,
                       SearchBudget& budget)
    : line_(&line), conserves_charge_(index.conserves_charge()) {
  const std::size_t legs = line.incoming.size() + line.outgoing.size();
  if (legs < 3 || legs > max_legs_of_a_line) {
    throw UserError(line.where,
                    "'{:.200}' has {} legs; from 3 to {} are supported, and up to {} with decay chains",
                    line.text, legs, max_legs_of_a_line, max_legs);
  }
  incoming_ = sides(line.incoming, true, model, budget);
  outgoing_ = sides(line.outgoing, false, model, budget);
  budget.spend(incoming_.size() * outgoing_.size(), line);
}

/// Each choice of a particle for each word. Unless `ordered`, only the first with the same particles.
std::vector<Candidates::Side> Candidates::sides(const std::vector<LegChoice>& words, bool ordered,
                                                const Model& model, SearchBudget& budget) const {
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
        side.charge += model.particles[particle].charge;
        side.content += mix(mix(kind, VertexIndex::key(particle)), particle);
        if (seen.insert(side.content).second) longer.push_back(side);
      }
      SearchBudget().require_room(longer.size(), *line_);
    }
    all = std::move(longer);
  }
  return all;
}

bool Candidates::balances(const Side& incoming, const Side& outgoing) const {
  return !conserves_charge_ || std::abs(incoming.charge - outgoing.charge) <= 1e-6;
}

void Candidates::for_each(const std::function<void(Chain)>& visit) const {
  for (const Side& incoming : incoming_) {
    for (const Side& outgoing : outgoing_) {
      if (!balances(incoming, outgoing)) continue;
      visit({line_, legs_of(line_->incoming, incoming.particles),
             legs_of(line_->outgoing, outgoing.particles)});
    }
  }
}

std::uint64_t Candidates::least_steps() const {
  std::uint64_t count = 0;
  for (const Side& incoming : incoming_)
    count +=
        std::ranges::count_if(outgoing_, [&](const Side& outgoing) { return balances(incoming, outgoing); });
  // A subset of the legs and a part of it put each leg into one of three places.
  const auto of_each =
      static_cast<std::uint64_t>(std::pow(3, line_->incoming.size() + line_->outgoing.size()));
  return saturating_multiply(count, of_each);
}

}  // namespace feynjit
