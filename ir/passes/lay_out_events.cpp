#include "ir/passes/lay_out_events.h"

#include <algorithm>

namespace feynjit {
namespace {

/// Undoes the pairing of h and -h in particle_states, whose first state stands in the place of -h.
Rotation rotation_for(Spin spin, int helicity, bool incoming) {
  if (spin == Spin::vector) return {.twist = incoming ? -1 : 1, .first_sign = 1, .second_sign = -1};
  return {.twist = -1, .first_sign = helicity % 2 == 0 ? 1 : -1, .second_sign = 1};
}

struct Turn {
  int position = 0, helicity = 0;
  Rotation rotation{};
};

/// Only legs with two states share a pass: their rotations touch every column.
std::vector<std::vector<Turn>> turns_by_pass(const Currents& currents) {
  std::vector<std::vector<Turn>> passes;
  std::vector<Turn> sharing;
  for (std::size_t number = 0; number < currents.legs.size(); ++number) {
    const Leg& leg = currents.legs[number];
    const Spin spin = currents.spins[number];
    for (const int helicity : leg.helicities) {
      if (!is_vector_or_tensor(spin) || helicity <= 0 || std::ranges::count(leg.helicities, -helicity) == 0)
        continue;
      (leg.helicities.size() == 2 ? sharing : passes.emplace_back())
          .push_back({leg.position, helicity, rotation_for(spin, helicity, leg.incoming)});
    }
  }
  const std::size_t shared_passes = (sharing.size() + most_rotations - 1) / most_rotations;
  passes.resize(passes.size() + shared_passes);
  for (std::size_t k = 0; k < sharing.size(); ++k)
    passes[passes.size() - 1 - k % shared_passes].push_back(sharing[k]);
  return passes;
}

void add_pass(const std::vector<Turn>& turns, EventLayout& layout) {
  RotationPass pass{.first = static_cast<unsigned>(layout.rotated_columns.size()),
                    .size = static_cast<int>(turns.size())};
  for (const auto& [helicities, column] : layout.helicity_columns) {
    const auto is_first = [&row = helicities](const Turn& turn) {
      return row[turn.position] == -turn.helicity;
    };
    if (!std::ranges::all_of(turns, is_first)) continue;
    for (std::size_t k = 0; k < turns.size(); ++k) {
      std::vector<int> flipped = helicities;
      flipped[turns[k].position] = turns[k].helicity;
      const int distance = layout.helicity_columns.at(flipped) - column;
      FJ_CHECK(pass.count == 0 || distance == pass.rotations[k].distance);
      pass.rotations[k] = turns[k].rotation;
      pass.rotations[k].distance = distance;
    }
    layout.rotated_columns.push_back(column);
    ++pass.count;
  }
  // Neighbouring threads then read neighbouring cells.
  std::ranges::sort(std::span(layout.rotated_columns).last(pass.count));
  layout.rotation_passes.push_back(pass);
}

}  // namespace

EventLayout lay_out_events(const Currents& currents, const Program& program, const StateMaps& maps,
                           std::uint64_t denominator) {
  const AmplitudeLayout& amplitudes = program.amplitudes;
  const std::vector<Leg>& legs = currents.legs;
  EventLayout layout;
  // The amplitudes of one helicity are the first columns, and need no rotation.
  for (int sector = 0; !program.one_helicity && std::cmp_less(sector, currents.sectors.size()); ++sector) {
    for_each_choice(
        {currents.states.begin(), currents.states.end()}, [&](const std::vector<std::size_t>& choice) {
          std::vector<int> helicities(legs.size());
          for (int leg = 0; std::cmp_less(leg, legs.size()); ++leg) {
            const int of_sector = contains(currents.sectors[sector], leg) ? 1 : -1;
            const bool is_chiral = std::cmp_not_equal(currents.states[leg], legs[leg].helicities.size());
            helicities[legs[leg].position] = is_chiral ? of_sector : legs[leg].helicities[choice[leg]];
          }
          const auto [state, in_tile] = maps.state(choice);
          layout.helicity_columns[helicities] = sector * amplitudes.states * amplitudes.sums +
                                                state * amplitudes.state_stride +
                                                2 * in_tile * amplitudes.sum_stride;
        });
  }
  if (!program.one_helicity) {
    for (const std::vector<Turn>& turns : turns_by_pass(currents)) add_pass(turns, layout);
  }
  for (int flow = 0; std::cmp_less(flow, currents.flows.size()); ++flow) {
    layout.flow_rows[currents.flows[flow]] = program.colour.row(0, flow);
  }
  const std::complex<double> common = currents.common_factor.value();
  layout.amplitude_factor =
      common / std::abs(common) *
      std::sqrt(static_cast<double>(denominator) / program.colour.factor.value().real());
  return layout;
}

}  // namespace feynjit
