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

/// Shared memory begins with a wide number for each thread, and the inputs of a few pages.
template <class K>
struct PageMemory {
  static constexpr unsigned input_count = (4 * K::legs + 1) * K::cell,
                            input_room = (input_count + 15) / 16 * 16;
  double* shared;

  [[nodiscard]] FJ_INLINE typename K::Wide* shares() const {
    return reinterpret_cast<typename K::Wide*>(shared);
  }
  [[nodiscard]] FJ_INLINE double* inputs(unsigned turn) const {
    return reinterpret_cast<double*>(shares() + K::threads) + turn * input_room;
  }
  [[nodiscard]] FJ_INLINE double* end_of_memory() const { return inputs(K::input_pages); }
};

/// `Work` is a PageEvent with `run_steps(slice)`, which leaves that slice of the amplitudes.
template <class K, class Work>
FJ_INLINE void write_gpu_values(const Work& work, const ColourRows<K>& rows, typename K::Wide* shares) {
  typename K::Wide outputs[K::outputs] = {};
  FJ_NO_UNROLL
  for (unsigned slice = 0; slice < K::slices; ++slice) {
    work.run_steps(slice);
    if constexpr (K::correlates_colours) {
      if ((work.job.phases & phase_colour_sum) != 0)
        ColourCorrelator<K>{work.cells()}.run(work.normalisation().factor);
    }
    rows.add_to(outputs);
  }
  if ((work.job.phases & phase_colour_sum) == 0) return;
  FJ_NO_UNROLL
  for (auto& output : outputs) output = add_shares<K>(output, rows.share_place(), shares);
  if (late_rank<K>() >= K::cell || work.event >= work.job.count) return;
  typename K::Wide results[K::outputs + rounding_cells];
  FJ_UNROLL
  for (int k = 0; k < K::outputs; ++k) results[k] = outputs[k];
  append_results<K>(work.page, results);
  store_results<K>(work.job, work.event, results, work.normalisation());
}

}  // namespace feynjit::runtime
