// Runs a program's tables on a GPU. A block takes a page of K::cell events through all levels, and a thread
// one state of one task of one event, whose sums stay in its registers. So the currents of an event stay near
// one multiprocessor, and a few hundred events fill a card.
#pragma once

#include "kernels/runtime/event_outputs.h"
#include "kernels/runtime/gpu_pages.h"
#include "kernels/runtime/gpu_staging.h"
#include "kernels/runtime/spin_correlations.h"

namespace feynjit::runtime {

/// What a block does with one page.
template <class K>
struct GpuPage : PageEvent<K> {
  using Real = typename K::Real;
  using PageEvent<K>::job;
  using PageEvent<K>::page;
  Quad* stage;

  /// All steps for the first slice, and the amplitudes alone for the others.
  FJ_INLINE void run_steps(unsigned slice) const {
    for (unsigned id = slice == 0 ? job.first_step : job.end_step - 1; id != job.end_step; ++id) {
      const Step level = job.steps[id];
      const unsigned phase = level.kind == StepKind::amplitudes ? phase_amplitudes : phase_currents;
      if ((job.phases & phase) == 0) continue;
      run_staged(id, level.kind);
      if (level.ends_level == 0) continue;
      const unsigned place = FJ_THREAD % K::bundle_threads / K::cell;
      for (unsigned k = FJ_THREAD / K::bundle_threads; k < level.tasks; k += K::threads / K::bundle_threads) {
        const Bundle bundle = load_whole(job.bundles[level.first_task + k]);
        if (place >= bundle.items) continue;
        const unsigned item = bundle.first_state + place;
        if (!K::stages_amplitudes && level.kind == StepKind::amplitudes) {
          run_amplitude(job.tasks[bundle.first_task + item / K::amplitude_states], item % K::amplitude_states,
                        slice);
        } else if (level.kind == StepKind::currents) {
          const unsigned task = item * bundle.inverse_states >> 16U;
          run_current(job.tasks[bundle.first_task + task], item - task * bundle.states);
        } else {
          run_own_seed(job.tasks[bundle.first_task + item]);
        }
      }
      FJ_BARRIER();
    }
  }

 private:
  FJ_INLINE void run_own_seed(const Task task) const {
    typename K::Wide own[input_legs];
    this->fill_seed_inputs(task.legs, own);
    run_seed<K>(job, page, task, own);
  }

  struct WithTerm {
    template <class Visit>
    FJ_INLINE void operator()(unsigned routine, Visit visit) const {
      K::with_term(routine, visit);
    }
  };
  struct WithProduct {
    template <class Visit>
    FJ_INLINE void operator()(unsigned routine, Visit visit) const {
      K::with_product(routine, visit);
    }
  };

  FJ_INLINE void run_staged([[maybe_unused]] unsigned step, [[maybe_unused]] StepKind kind) const {
    if constexpr (K::stages_currents) {
      const auto finish = [this](const Quad* run, const Real* sums, unsigned state) {
        const Quad last = run[1];
        finish_current({run->word[run_out], 0, 0, last.word[0], {last.word[1], last.word[2]}}, sums, state);
      };
      if (kind == StepKind::currents)
        run_staged_step<K, StepKind::currents, K::sum_size>(job, page, step, stage, WithTerm(), finish);
    }
    if constexpr (K::stages_amplitudes) {
      const auto finish = [this](const Quad* run, const Real* sums, unsigned state) {
        store_amplitude(run->word[run_out] + state, sums);
      };
      if (kind == StepKind::amplitudes)
        run_staged_step<K, StepKind::amplitudes, K::amplitude_sums>(job, page, step, stage, WithProduct(),
                                                                    finish);
    }
  }

  FJ_INLINE void run_current(const Task task, unsigned state) const {
    Real sums[K::sum_size] = {};
    add_calls<K>(job, page, job.calls, task.first_quad, task.end_quad, state, sums, WithTerm());
    finish_current(task, sums, state);
  }

  FJ_INLINE void finish_current(const Task& task, const Real* sums, unsigned state) const {
    K::with_finish(routine_of(task.head),
                   [&](auto routine) { finish_state<K, decltype(routine)>(job, page, task, sums, state); });
  }

  FJ_INLINE void run_amplitude(const Task task, unsigned state, unsigned slice) const {
    Real sums[K::amplitude_sums];
    FJ_UNROLL
    for (int k = 0; k < K::amplitude_sums; ++k)
      sums[k] = task.head != 0 ? amplitude(task.out + state, k) : Real(0);
    add_calls<K>(job, page, job.calls, task.first_quad, task.end_quad, slice * K::amplitude_states + state,
                 sums, WithProduct());
    store_amplitude(task.out + state, sums);
  }

  [[nodiscard]] FJ_INLINE Real& amplitude(unsigned cell, int sum) const {
    return (page.amplitudes + Count{cell} * K::cell)[sum * K::amplitude_states * K::cell];
  }

  FJ_INLINE void store_amplitude(unsigned cell, const Real* sums) const {
    FJ_UNROLL
    for (int k = 0; k < K::amplitude_sums; ++k) amplitude(cell, k) = sums[k];
  }
};

/// A warp makes the picks of an event. The last ones do, while the first start on the next page.
template <class K>
FJ_INLINE void write_gpu_events(const GpuPage<K>& work) {
  const Job& job = work.job;
  work.run_steps(0);
  if ((job.phases & phase_colour_sum) == 0) return;
  const bool needs_factor = K::correlates_colours || K::correlates_spins ||
                            job.out.amplitudes.data != nullptr || job.out.orders.data != nullptr;
  const double factor = needs_factor ? work.normalisation().factor : 0;
  if constexpr (K::correlates_colours) ColourCorrelator<K>{work.cells()}.run(factor);
  EventOutputs<K>{work.cells()}.weigh(&factor);
  if constexpr (K::correlates_spins) {
    SpinCorrelator<K>{work.cells()}.run(
        factor, [&](int leg, int mu) { return work.inputs[(4 * leg + mu) * K::cell]; });
  }
  constexpr int warps = K::threads / warp_threads;
  for (int lane = warps - 1 - static_cast<int>(FJ_THREAD / warp_threads); lane < K::cell; lane += warps) {
    const int shift = lane - static_cast<int>(FJ_THREAD % K::cell);
    const PageEvent<K> other{
        job, {nullptr, work.page.stored + shift}, work.inputs + shift, work.event + shift};
    if (other.event >= job.count) return;
    const Normalisation<K> normalisation = other.normalisation();
    write_event<K>(
        job, other.event, normalisation.factor, normalisation.status, Team<warp_threads>(),
        StoredWeights(job, [&](Count k) -> double { return leading(other.page.stored[k * K::cell]); }));
  }
}

/// After the part of shared memory that all pages have comes what K puts there of the colour sum's stage, the
/// local cells and the page. Staged operands take the place of all three.
template <class K>
FJ_INLINE void run_gpu_tables(const Job& job, double* shared) {
  using Real = typename K::Real;
  using Colour = typename K::ColourNumber;
  const PageMemory<K> pages{shared};
  const unsigned lane = FJ_THREAD % K::cell;
  Colour* const stage = reinterpret_cast<Colour*>(pages.end_of_memory());
  Real* const shared_cells = reinterpret_cast<Real*>(stage + K::stage_size);
  Real* const local = K::local_is_shared
                          ? FJ_PIN_SHARED(shared_cells + lane)
                          : static_cast<Real*>(job.local) + FJ_BLOCK * job.local_cells * K::cell + lane;
  // The last threads fetch a page's inputs while the first work on the page before, and the one before that
  // may still be storing its results.
  const auto fetch = [&](Count number, unsigned turn) {
    for (unsigned k = K::threads - 1 - FJ_THREAD; k < pages.input_count && number * K::cell < job.count;
         k += K::threads) {
      pages.inputs(turn)[k] = load_input<K>(job, number * K::cell + k % K::cell, k / K::cell);
    }
  };
  fetch(FJ_BLOCK, 0);
  unsigned turn = 0;
  for (Count number = FJ_BLOCK; number * K::cell < job.count; number += FJ_BLOCKS, turn = (turn + 1) % 3) {
    // Else the barriers of the steps keep the pages apart.
    if (number == FJ_BLOCK || job.first_step == job.end_step) FJ_BARRIER();
    fetch(number + FJ_BLOCKS, (turn + 1) % 3);
    const double* const inputs = pages.inputs(turn) + lane;
    Real* const memory = K::page_is_shared
                             ? shared_cells + (K::local_is_shared ? job.local_cells * K::cell : 0)
                             : static_cast<Real*>(job.pages) +
                                   (job.keeps_pages ? number : FJ_BLOCK) * job.page_cells * K::cell;
    const auto part = [memory](Count cell) { return memory + cell * K::cell; };
    const GpuPage<K> work{
        {job, {local, memory + lane, part(job.amplitudes_at) + lane}, inputs, number * K::cell + lane},
        reinterpret_cast<Quad*>(stage)};
    if constexpr (K::parameters > 0) {
      if (FJ_THREAD < K::cell) write_own_slots<K>(job, work.page, work.event);
      FJ_BARRIER();
    }
    if constexpr (K::for_events) {
      write_gpu_events<K>(work);
    } else {
      Colour* const transformed =
          K::stage_size > 0 ? stage : reinterpret_cast<Colour*>(part(job.transformed_at));
      write_page<K>(
          work, {job, part(job.amplitudes_at), transformed, reinterpret_cast<Colour*>(part(job.products_at))},
          pages.shares());
    }
  }
}

}  // namespace feynjit::runtime
