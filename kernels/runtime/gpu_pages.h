// What the schedules have in common in which a GPU block works on a page of K::cell events at a time.
#pragma once

#include "kernels/runtime/colour_correlations.h"
#include "kernels/runtime/events.h"
#include "kernels/runtime/gpu_colour.h"

namespace feynjit::runtime {

/// The event of a page that a thread works on.
template <class K>
struct PageEvent {
  const Job& job;
  Page<K> page;          ///< as this event sees it
  const double* inputs;  ///< K::cell apart: its momenta, then its coupling
  Count event;

  [[nodiscard]] FJ_INLINE Normalisation<K> normalisation() const {
    return {job, event, Inputs<K>([this](int k) { return inputs[k * K::cell]; })};
  }

  [[nodiscard]] FJ_INLINE PageCells<K> cells() const {
    return {job, page.stored, page.amplitudes, event, FJ_THREAD / K::cell};
  }

  FJ_INLINE void fill_seed_inputs(unsigned legs, typename K::Wide* own) const {
    const auto component = [this](int leg, int mu) { return inputs[(4 * leg + mu) * K::cell]; };
    FJ_UNROLL
    for (int mu = 0; mu < 4; ++mu)
      own[input_total + mu] = component(0, mu) + (K::incoming == 2 ? component(1, mu) : 0);
    own[input_coupling] = component(K::legs, 0);
    add_own_inputs<K>(legs, own, component, [this](int leg) {
      return event < job.count ? OneHelicity(job, event).state(job, K::legs, leg) : 0.0;
    });
  }
};

/// Shared memory begins with a wide number for each warp and event, and the inputs of `input_pages` pages.
template <class K>
struct PageMemory {
  static constexpr unsigned input_count = (4 * K::legs + 1) * K::cell,
                            input_room = (input_count + 15) / 16 * 16,
                            share_room = (K::threads / warp_threads * K::cell + 15) / 16 * 16;
  double* shared;

  [[nodiscard]] FJ_INLINE typename K::Wide* shares() const {
    return reinterpret_cast<typename K::Wide*>(shared);
  }
  [[nodiscard]] FJ_INLINE double* inputs(unsigned turn) const {
    return reinterpret_cast<double*>(shares() + share_room) + turn * input_room;
  }
  [[nodiscard]] FJ_INLINE double* end_of_memory() const { return inputs(K::input_pages); }
};

/// `Work` is a PageEvent with `run_steps(slice)`, which leaves that slice of the amplitudes. The threads that
/// ask call `take` with their event's outputs, before the normalisation, and then its result cells.
template <class K, class Work, class Take>
FJ_INLINE void sum_page(const Work& work, const ColourRows<K>& rows, typename K::Wide* shares, bool asks,
                        Take take) {
  typename K::Wide outputs[K::outputs] = {};
  FJ_NO_UNROLL
  for (unsigned slice = 0; slice < K::slices; ++slice) {
    if (slice > 0) FJ_BARRIER();
    work.run_steps(slice);
    if constexpr (K::correlates_colours) {
      if ((work.job.phases & phase_colour_sum) != 0)
        ColourCorrelator<K>{work.cells()}.run(work.normalisation().factor);
    }
    rows.add_to(outputs);
  }
  if ((work.job.phases & phase_colour_sum) == 0) return;
  typename K::Wide sums[K::outputs + rounding_cells];
  // Before the last barrier, after which other warps may write those of the next page.
  if (asks) append_results<K>(work.page, sums);
  FJ_NO_UNROLL
  for (auto& output : outputs) output = add_shares<K>(output, asks, shares);
  if (!asks) return;
  FJ_UNROLL
  for (int k = 0; k < K::outputs; ++k) sums[k] = outputs[k];
  take(sums);
}

/// The last warp stores them, since it has the least to do at the start of the next page.
template <class K, class Work>
FJ_INLINE void write_page(const Work& work, const ColourRows<K>& rows, typename K::Wide* shares) {
  const bool stores = FJ_THREAD >= K::threads - K::cell && work.event < work.job.count;
  sum_page<K>(work, rows, shares, stores, [&](const typename K::Wide* sums) FJ_INLINE_LAMBDA {
    store_results<K>(work.job, work.event, sums, work.normalisation());
  });
}

}  // namespace feynjit::runtime
