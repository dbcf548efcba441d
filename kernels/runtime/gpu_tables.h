// Runs a program's tables on a GPU. A block takes a page of K::cell events through all levels, and a thread
// one state of one task of one event, whose sums stay in its registers. So the currents of an event stay near
// one multiprocessor, and a few hundred events fill a card.
#pragma once

#include "kernels/runtime/event_outputs.h"
#include "kernels/runtime/events.h"
#include "kernels/runtime/gpu_colour.h"

namespace feynjit::runtime {

template <class K>
FJ_INLINE void run_gpu_seed(const Job& job, const Page<K>& page, const Task& task, Count event) {
  const auto component = [&](int leg, int mu) { return load_component<K>(job, event, leg, mu); };
  double inputs[input_legs];
  FJ_UNROLL
  for (int mu = 0; mu < 4; ++mu)
    inputs[input_total + mu] = component(0, mu) + (K::incoming == 2 ? component(1, mu) : 0);
  inputs[input_coupling] = load_coupling<K>(job, event);
  run_seed<K>(job, page, task, inputs, component);
}

/// `with_routine` is K::with_term or K::with_product.
template <class K, class WithRoutine>
FJ_INLINE void add_calls(const Job& job, const Page<K>& page, const Task& task, unsigned state,
                         typename K::Real* sums, WithRoutine with_routine) {
  for (unsigned quad = task.first_quad; quad != task.end_quad;) {
    const Quad first = job.calls[quad];
    with_routine(routine_of(first.word[0]), [&](auto routine) {
      using Decoded = Call<K, decltype(routine)>;
      Decoded(job, page, first, job.calls + quad).add_to(sums, state);
      quad += Decoded::quads;
    });
  }
}

template <class K>
FJ_INLINE void run_gpu_current(const Job& job, const Page<K>& page, const Task& task, unsigned state) {
  typename K::Real sums[K::sum_size] = {};
  add_calls<K>(job, page, task, state, sums,
               [](unsigned routine, auto visit) { K::with_term(routine, visit); });
  K::with_finish(routine_of(task.head),
                 [&](auto routine) { finish_state<K, decltype(routine)>(job, page, task, sums, state); });
}

template <class K>
FJ_INLINE void run_gpu_amplitude(const Job& job, const Page<K>& page, const Task& task, unsigned state) {
  constexpr unsigned stride = K::amplitude_sum_stride * K::cell;
  typename K::Real* out = page.amplitudes + Count{task.out + state * K::amplitude_state_stride} * K::cell;
  typename K::Real sums[K::amplitude_sums];
  FJ_UNROLL
  for (int k = 0; k < K::amplitude_sums; ++k) sums[k] = task.head != 0 ? out[k * stride] : 0;
  add_calls<K>(job, page, task, state, sums,
               [](unsigned routine, auto visit) { K::with_product(routine, visit); });
  FJ_UNROLL
  for (int k = 0; k < K::amplitude_sums; ++k) out[k * stride] = sums[k];
}

template <class K>
FJ_INLINE void run_gpu_steps(const Job& job, const Page<K>& page, Count event) {
  // The steps of a level are dealt out as one list.
  unsigned item = FJ_THREAD / K::cell;
  for (unsigned id = job.first_step; id != job.end_step; ++id) {
    const Step step = job.steps[id];
    if ((job.phases & (step.kind == StepKind::amplitudes ? phase_amplitudes : phase_currents)) == 0) continue;
    const unsigned items = step.tasks * step.states;
    for (; item < items; item += K::workers) {
      const Task task = job.tasks[step.first_task + item / step.states];
      if (step.kind == StepKind::currents) {
        run_gpu_current<K>(job, page, task, item % step.states);
      } else if (step.kind == StepKind::amplitudes) {
        run_gpu_amplitude<K>(job, page, task, item % step.states);
      } else {
        run_gpu_seed<K>(job, page, task, event);
      }
    }
    item -= items;
    if (step.ends_level != 0) {
      item = FJ_THREAD / K::cell;
      FJ_BARRIER();
    }
  }
}

template <class K>
FJ_INLINE void write_gpu_values(const Job& job, typename K::Real* memory, Count event, double* shares) {
  using Colour = typename K::ColourScalar;
  const ColourRows<K> rows{job, memory + job.amplitudes_at * K::cell,
                           reinterpret_cast<Colour*>(memory + job.transformed_at * K::cell),
                           reinterpret_cast<Colour*>(memory + job.products_at * K::cell)};
  if ((job.phases & phase_transform) != 0) {
    rows.transform();
    FJ_BARRIER();
  }
  if ((job.phases & phase_colour_sum) == 0) return;
  double outputs[K::outputs];
  FJ_NO_UNROLL
  for (int output = 0; output < K::outputs; ++output) {
    outputs[output] = add_shares<K>(rows.sum(output), rows.share_place(), shares);
  }
  if (FJ_THREAD < K::cell && event < job.count) {
    store_results<K>(job, event, outputs, Normalisation<K>(job, Inputs<K>(job, event)));
  }
}

template <class K>
FJ_INLINE void write_gpu_events(const Job& job, const Page<K>& page, Count event) {
  const unsigned worker = FJ_THREAD / K::cell;
  double factor = 0, faults = 0;
  if (worker == 0 || job.amplitudes.data != nullptr) {
    const Normalisation<K> normalisation(job, Inputs<K>(job, event));
    factor = normalisation.factor;
    faults = normalisation.faults;
  }
  EventOutputs<K>{job, page.stored, page.amplitudes, event, worker}.run(&factor, &faults);
}

/// `shared` has a double for each thread, then the local cells and the amplitudes if K puts them there.
template <class K>
FJ_INLINE void run_gpu_tables(const Job& job, double* shared) {
  using Real = typename K::Real;
  const unsigned lane = FJ_THREAD % K::cell;
  Real* const shared_cells = reinterpret_cast<Real*>(shared + K::threads);
  Real* const local = K::local_is_shared
                          ? shared_cells
                          : static_cast<Real*>(job.local) + FJ_BLOCK * job.local_cells * K::cell;
  for (Count number = FJ_BLOCK; number * K::cell < job.count; number += FJ_BLOCKS) {
    Real* const memory = K::page_is_shared
                             ? shared_cells + job.local_cells * K::cell
                             : static_cast<Real*>(job.pages) +
                                   (job.keeps_pages ? number : FJ_BLOCK) * job.page_cells * K::cell;
    const Count event = number * K::cell + lane;
    const Page<K> page{local + lane, memory + lane, memory + job.amplitudes_at * K::cell + lane};
    run_gpu_steps<K>(job, page, event);
    if constexpr (!K::for_events) {
      write_gpu_values<K>(job, memory, event, shared);
    } else if ((job.phases & phase_colour_sum) != 0) {
      write_gpu_events<K>(job, page, event);
    }
  }
}

}  // namespace feynjit::runtime
