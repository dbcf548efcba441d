#include "ir/passes/correlate_spins.h"

#include <algorithm>
#include <map>

#include "ir/diagrams/generate.h"

namespace feynjit {
namespace {

int leg_at(const std::vector<Leg>& legs, int position) {
  return static_cast<int>(std::ranges::find(legs, position, &Leg::position) - legs.begin());
}

void check_pair(const DensityChoice& choice, const std::vector<Leg>& legs, const Model& model,
                std::string_view name) {
  if (choice.legs.size() != 2)
    throw UserError({}, "the k, n, r basis is that of a pair, so density-legs must name two legs, as in 3,4");
  for (const int position : choice.legs) {
    const Leg& leg = legs[leg_at(legs, position)];
    const Particle& particle = model.particles[leg.particle];
    const auto refuse = [&](bool is_unfit, std::string_view cause) {
      if (is_unfit)
        throw UserError({}, "leg {} of {} {}, and has no k, n, r basis; take the helicity basis",
                        position + 1, name, cause);
    };
    refuse(leg.incoming, "comes in");
    refuse(leg.helicities.size() != all_helicities(particle).size(), "is polarised");
  }
}

void list_matrix(const ColourPlan& colour, SpinCorrelations& plan) {
  std::vector<std::map<unsigned, double>> rows(colour.rows());
  const double half = colour.entry_scale.value().real() / 2;
  for (const ColourPlan::Block& block : colour.blocks) {
    for (int i = 0; i < block.size; ++i) {
      for (int j = 0; j <= i; ++j) {
        if (block.entry(i, j) == 0) continue;
        const double share = half * static_cast<double>(block.entry(i, j));
        rows[block.first_row + i][block.first_row + j] += share;
        rows[block.first_row + j][block.first_row + i] += share;
      }
    }
  }
  plan.row_starts = {0};
  for (const std::map<unsigned, double>& row : rows) {
    for (const auto& [other, entry] : row) {
      plan.other_rows.push_back(other);
      plan.matrix.push_back(entry);
    }
    plan.row_starts.push_back(plan.matrix.size());
  }
}

/// The density matrix of the legs at `positions`, up to its diagonal: the pairs of columns of each entry.
std::vector<std::vector<IndexPair>> paired_columns(const std::vector<Leg>& legs, const EventLayout& layout,
                                                   const std::vector<int>& positions) {
  std::size_t states = 1;
  for (const int position : positions) states *= legs[leg_at(legs, position)].helicities.size();
  // By the other legs' helicities, and then by state.
  std::map<std::vector<int>, std::map<std::size_t, unsigned>> groups;
  for (const auto& [helicities, column] : layout.helicity_columns) {
    std::vector<int> others = helicities;
    std::size_t state = 0;
    for (const int position : positions) {
      const std::vector<int>& own = legs[leg_at(legs, position)].helicities;
      const int helicity = std::exchange(others[position], 0);
      state = state * own.size() + std::ranges::count_if(own, [helicity](int h) { return h < helicity; });
    }
    groups[others][state] = column;
  }
  std::vector<std::vector<IndexPair>> entries(states * (states + 1) / 2);
  for (const auto& [others, columns] : groups) {
    for (const auto& [row, a] : columns) {
      for (const auto& [column, b] : columns) {
        if (column <= row) entries[row * (row + 1) / 2 + column].push_back({a, b});
      }
    }
  }
  return entries;
}

}  // namespace

unsigned density_states(const DensityChoice& choice, const std::vector<Leg>& legs, const Model& model,
                        std::string_view name) {
  constexpr std::size_t most_states = 1024;
  if (choice.legs.empty()) return 0;
  std::size_t states = 1;
  for (const int position : choice.legs) {
    if (std::cmp_greater_equal(position, legs.size())) {
      throw UserError({},
                      "density-legs names leg {}, and {} has {}; they count from 1, the incoming ones first",
                      position + 1, name, legs.size());
    }
    states *= legs[leg_at(legs, position)].helicities.size();
  }
  if (states > most_states) {
    throw UserError({},
                    "these legs of {} have {} states, and a density matrix may have {}; take fewer, or the "
                    "output `amplitudes`",
                    name, states, most_states);
  }
  if (choice.basis != SpinBasis::helicity) check_pair(choice, legs, model, name);
  return states;
}

SpinCorrelations correlate_spins(const Currents& currents, const Program& program,
                                 const DensityChoice& choice, unsigned states, const Parameters& parameters) {
  FJ_CHECK(program.events.has_value());
  const std::vector<Leg>& legs = currents.legs;
  SpinCorrelations plan{.sum_starts = {0}, .states = states};
  list_matrix(program.colour, plan);
  const auto of_legs = [&](const std::vector<int>& positions) {
    return paired_columns(legs, *program.events, positions);
  };
  const auto add_sum = [&plan](const std::vector<IndexPair>& columns) {
    plan.columns.insert(plan.columns.end(), columns.begin(), columns.end());
    plan.sum_starts.push_back(plan.columns.size());
  };
  if (states > 0) std::ranges::for_each(of_legs(choice.legs), add_sum);
  add_sum(of_legs({})[0]);
  for (int position = 0; std::cmp_less(position, legs.size()); ++position) {
    const int leg = leg_at(legs, position);
    const bool has_tensor = currents.spins[leg] == Spin::vector && parameters.mass(legs[leg].particle) == 0;
    plan.tensors.push_back(
        {leg, has_tensor ? static_cast<int>(plan.sums()) : -1, legs[leg].incoming ? -1 : 1});
    if (has_tensor)
      add_sum(legs[leg].helicities.size() == 2 ? of_legs({position})[1] : std::vector<IndexPair>());
  }
  if (choice.basis == SpinBasis::helicity || choice.legs.empty()) return plan;
  PairAxes& axes = plan.pair_axes.emplace_back(PairAxes{.basis = choice.basis, .beam = leg_at(legs, 0)});
  for (int k = 0; k < 2; ++k) {
    const int leg = axes.legs[k] = leg_at(legs, choice.legs[k]);
    axes.twice_spin[k] = spin_states(currents.spins[leg]) - 1;
    axes.states[k] = static_cast<int>(legs[leg].helicities.size());
  }
  return plan;
}

std::string to_text(const SpinCorrelations& plan) {
  return fmt::format(
      "spin correlations: a density matrix of {} states, and {} sums over {} pairs of columns\n", plan.states,
      plan.sums(), plan.columns.size());
}

}  // namespace feynjit
