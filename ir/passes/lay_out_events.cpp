#include "ir/passes/lay_out_events.h"

#include <algorithm>

namespace feynjit {
namespace {

/// Undoes the pairing of h and -h in particle_states, whose first state stands in the place of -h.
Rotation rotation_for(int spin, int helicity, bool incoming) {
  if (spin == 3) return {.twist = incoming ? -1 : 1, .first_sign = 1, .second_sign = -1};
  return {.twist = -1, .first_sign = helicity % 2 == 0 ? 1 : -1, .second_sign = 1};
}

}  // namespace

EventLayout lay_out_events(const Currents& currents, const Program& program, const StateMaps& maps,
                           std::uint64_t denominator) {
  const AmplitudeLayout& amplitudes = program.amplitudes;
  const std::vector<Leg>& legs = currents.legs;
  EventLayout layout;
  for (int sector = 0; std::cmp_less(sector, currents.sectors.size()); ++sector) {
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
  for (std::size_t number = 0; number < legs.size(); ++number) {
    const Leg& leg = legs[number];
    for (const int helicity : leg.helicities) {
      if (currents.spins[number] < 3 || helicity <= 0 || std::ranges::count(leg.helicities, -helicity) == 0)
        continue;
      Rotation& rotation =
          layout.rotations.emplace_back(rotation_for(currents.spins[number], helicity, leg.incoming));
      rotation.first = layout.rotated_columns.size();
      for (const auto& [helicities, column] : layout.helicity_columns) {
        if (helicities[leg.position] != -helicity) continue;
        std::vector<int> flipped = helicities;
        flipped[leg.position] = helicity;
        const unsigned first = column, second = layout.helicity_columns.at(flipped),
                       imaginary = amplitudes.sum_stride;
        layout.rotated_columns.push_back({{first, first + imaginary, second, second + imaginary}});
      }
      rotation.count = layout.rotated_columns.size() - rotation.first;
      // Neighbouring threads then read neighbouring cells.
      std::ranges::sort(std::span(layout.rotated_columns).last(rotation.count), {},
                        [](const Quad& columns) { return columns.word[0]; });
    }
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
