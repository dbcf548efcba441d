// The per-event outputs of a tiled kernel. Its blocks leave the weights of the channels, flows and helicities
// in global memory, as kernels/schedules/tiles/weight_page.h lays them out. The picks are long chains of
// loads, so a second kernel with many more threads makes them.
#pragma once

#include "kernels/runtime/colour.h"
#include "kernels/runtime/events.h"
#include "kernels/runtime/picks.h"
#include "kernels/runtime/rotator.h"

namespace feynjit::runtime {

/// The weights of the page that begins with the event `first`.
template <class K>
FJ_INLINE typename K::Real* weight_page(const Job& job, Count first) {
  return static_cast<typename K::Real*>(job.pages) + first * K::weight_cells;
}

/// A thread's share of the work on one slice of the amplitudes. A row has the real parts of its states, and
/// then the imaginary ones.
template <class K>
struct SliceWeigher {
  using Real = typename K::Real;
  static constexpr unsigned states = K::columns / 2, rows = K::orbits << K::symmetries;
  static constexpr unsigned pitch = K::columns * K::cell + K::row_padding;
  const Job& job;
  Real *amplitudes, *weights;  ///< as its event sees them
  Count event;
  unsigned slice;

  FJ_INLINE void run() const {
    if (job.out.colour.data != nullptr || job.out.flow_values.data != nullptr) weigh_flows();
    K::rotate(*this);
    if (job.out.amplitudes.data != nullptr) write_amplitudes();
    if constexpr (!K::has_column_sum && K::symmetries > 0) transform();
    weigh_states();
  }

  template <int size>
  FJ_INLINE void rotate(const RotationPass& pass) const {
    const Rotator<K, size> rotator(pass);
    for_each(pass.count, rows, [&](unsigned number, unsigned row) {
      Real* const real_parts = &at(row, job.rotated_columns[pass.first + number]);
      rotator.apply(real_parts, real_parts + states * K::cell);
    });
  }

 private:
  [[nodiscard]] FJ_INLINE Real& at(unsigned row, unsigned column) const {
    return amplitudes[row * pitch + column * K::cell];
  }

  /// Neighbouring workers differ in the inner number. Neither rows nor columns then meet in a bank.
  template <class Visit>
  FJ_INLINE void for_each(unsigned outer, unsigned inner, Visit visit) const {
    FJ_NO_UNROLL
    for (unsigned item = FJ_THREAD / K::cell; item < outer * inner; item += K::workers)
      visit(item / inner, item % inner);
    FJ_BARRIER();
  }

  [[nodiscard]] FJ_INLINE Real of_all_classes(unsigned row, unsigned column) const {
    Real sum = at(row, column);
    FJ_UNROLL
    for (unsigned k = K::orbits_of_a_class; k < K::orbits; k += K::orbits_of_a_class)
      sum += at(row + k, column);
    return sum;
  }

  /// A flow's weight is the same for real polarisations.
  FJ_INLINE void weigh_flows() const {
    constexpr unsigned width = K::columns / K::flow_parts, chains = width % 8 == 0 ? 8 : 2;
    for_each(K::flow_parts, rows, [&](unsigned part, unsigned row) {
      if (row % K::orbits >= K::orbits_of_a_class) return;
      Real sums[chains] = {};
      for (unsigned column = part * width; column < (part + 1) * width; column += chains) {
        FJ_UNROLL
        for (unsigned k = 0; k < chains; ++k) {
          const Real amplitude = of_all_classes(row, column + k);
          sums[k] += amplitude * amplitude;
        }
      }
      FJ_UNROLL
      for (unsigned k = 1; k < chains; ++k) sums[0] += sums[k];
      weights[(K::flows_at + (slice * K::flow_parts + part) * rows + row) * K::cell] = sums[0];
    });
  }

  /// The first slice has the helicities that vanish too.
  FJ_INLINE void write_amplitudes() const {
    const double factor = event < job.count ? Normalisation<K>(job, event, Inputs<K>(job, event)).factor : 0;
    for_each(job.helicities, job.flows, [&](unsigned helicity, unsigned flow) {
      const int row = job.flow_rows[flow], column = job.helicity_columns[helicity];
      const unsigned state = column < 0 ? 0 : column / 2;
      if (event >= job.count || state / states != slice) return;
      const auto part = [&](unsigned first) {
        return row >= 0 && column >= 0 ? of_all_classes(row, first + state % states) : Real(0);
      };
      put_amplitude(job, event, helicity, flow, factor, part(0), part(states));
    });
  }

  FJ_INLINE void transform() const {
    for_each(K::orbits, K::columns, [&](unsigned orbit, unsigned column) {
      transform_orbit<1 << K::symmetries>(&at(orbit, column), K::orbits * pitch);
    });
  }

  /// A state's colour sum has a part for each output, or else for each block.
  FJ_INLINE void weigh_states() const {
    for_each(K::has_column_sum ? 1 : K::state_parts, states, [&](unsigned block, unsigned state) {
      Real sums[K::outputs] = {};
      FJ_NO_UNROLL
      for (unsigned column = state; column < K::columns; column += states) add_column(block, column, sums);
      Real* const out = weights + (K::states_at + (block * K::slices + slice) * states + state) * K::cell;
      FJ_UNROLL
      for (int output = 1; output < K::outputs; ++output) {
        if constexpr (K::has_column_sum) {
          out[output * K::slices * states * K::cell] = sums[output];
        } else {
          sums[0] += sums[output];
        }
      }
      *out = sums[0];
    });
  }

  FJ_INLINE void add_column([[maybe_unused]] unsigned block, unsigned column, Real* sums) const {
    const Real* const first = &at(0, column);
    if constexpr (K::has_column_sum) {
      K::column_sum(sums, &first);
    } else if constexpr (K::has_block_sums) {
      K::block_sum(block, sums, &first);
    } else {
      const ColourBlock own = job.blocks[block];
      sums[0] += quadratic_form<K::panel_rows, 1, Real>(
          static_cast<const Real*>(job.matrix) + own.matrix, own.size,
          [&](unsigned row, int) { return first[(own.first_row + row) * pitch]; });
    }
  }
};

/// What the blocks have left of one event, for `write_event`.
template <class K>
struct PageWeights {
  static constexpr unsigned all_states = K::slices * SliceWeigher<K>::states;
  const Job& job;
  const typename K::Real* cells;

  [[nodiscard]] FJ_INLINE double cell(Count k) const { return cells[k * K::cell]; }
  [[nodiscard]] FJ_INLINE double flow(int row) const {
    return sum_of(K::flows_at + row, K::slices * K::flow_parts, SliceWeigher<K>::rows);
  }
  [[nodiscard]] FJ_INLINE double helicity(int number) const {
    return zero_if_absent(job.helicity_columns[number], [&](int column) {
      return sum_of(K::states_at + column / 2, K::state_parts, all_states);
    });
  }

  template <class Workers>
  [[nodiscard]] FJ_INLINE double output(int number, Workers team) const {
    const auto first_part = [&](int k) { return K::has_column_sum ? k : job.output_starts[k]; };
    const unsigned first = first_part(number) * all_states, end = first_part(number + 1) * all_states;
    return total_of(team, static_cast<int>(end - first),
                    [&](int k) { return cell(K::states_at + first + k); });
  }

 private:
  [[nodiscard]] FJ_INLINE double sum_of(unsigned first, unsigned parts, unsigned distance) const {
    double sum = cell(first);
    for (unsigned part = 1; part < parts; ++part) sum += cell(first + part * distance);
    return sum;
  }
};

/// The second kernel, with K::pickers threads for each event.
template <class K>
FJ_INLINE void run_picks(const Job& job, unsigned threads) {
  constexpr unsigned events_of_a_warp = warp_threads / K::pickers;
  const Count event = (Count{FJ_BLOCK} * threads + FJ_THREAD) / warp_threads * events_of_a_warp +
                      FJ_THREAD % events_of_a_warp;
  if (event >= job.count) return;
  const Normalisation<K> normalisation(job, event, Inputs<K>(job, event));
  const Team<K::pickers, events_of_a_warp> team;
  const PageWeights<K> weights{job, weight_page<K>(job, event - event % K::cell) + event % K::cell};
  for (int output = 0; job.out.orders.data != nullptr && output < K::outputs; ++output) {
    const double sum = weights.output(output, team);
    if (team.rank == 0) put(job.out.orders, event, output, normalisation.factor * sum);
  }
  write_event<K>(job, event, normalisation.factor, normalisation.status, team, weights);
}

}  // namespace feynjit::runtime
