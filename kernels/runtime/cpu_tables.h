// Runs a program's tables on a CPU, one event in each SIMD lane. A term loops over all states of its current
// and adds in memory: that keeps the dispatch and the fixed operands out of the inner loop.
#pragma once

#include "kernels/runtime/colour_correlations.h"
#include "kernels/runtime/cpu_colour.h"
#include "kernels/runtime/event_outputs.h"
#include "kernels/runtime/events.h"
#include "kernels/runtime/spin_correlations.h"
#include "kernels/runtime/tables.h"

namespace feynjit::runtime {

template <class K, class R>
__attribute__((noinline)) const Quad* add_call(const Job& job, const Page<K>& page, const Quad* quad,
                                               unsigned states, typename K::Real* __restrict sums,
                                               Count stride) {
  const Call<K, R> call(job, page, *quad, quad);
  // Else the compiler would move most of the work before the loop, and spill it.
  if constexpr (R::mapped == 0 || K::one_helicity) states = 1;
  FJ_NO_UNROLL
  for (unsigned state = 0; state < states; ++state) call.add_to(sums + state * stride, state);
  return quad + call.quads;
}

/// Makes a call once, and adds it to all its targets.
template <class K, class R, bool is_product>
__attribute__((noinline)) const Quad* spread_call(const Job& job, const Page<K>& page, const Quad* quad,
                                                  unsigned first_state, unsigned states) {
  using Real = typename K::Real;
  const Call<K, R> call(job, page, *quad, quad);
  const Targets targets{quad + call.quads};
  const unsigned *const first = targets.addresses(), *const middle = first + targets.adding(),
                        *const end = first + targets.count();
  if constexpr (is_product) states = K::amplitude_states;
  if constexpr (K::one_helicity) states = 1;
  FJ_NO_UNROLL
  for (unsigned state = 0; state < states; ++state) {
    Real sums[R::spreads];
    // The compiler drops an addition to -0, but not one to +0.
    FJ_UNROLL
    for (Real& sum : sums) sum = Real(-0.0F);
    call.add_to(sums, first_state + state);
    const auto field = [&](unsigned address) {
      return (is_product ? call.page.amplitudes + address : call.page.at(address)) +
             Count{state} * R::spreads;
    };
    FJ_NO_UNROLL
    for (const unsigned* target = first; target != middle; ++target) {
      Real* const out = field(*target);
      FJ_UNROLL
      for (int k = 0; k < R::spreads; ++k) out[k] += sums[k];
    }
    FJ_NO_UNROLL
    for (const unsigned* target = middle; target != end; ++target) {
      Real* const out = field(*target);
      FJ_UNROLL
      for (int k = 0; k < R::spreads; ++k) out[k] = out[k] - sums[k];
    }
  }
  return targets.start + targets.quads();
}

/// Leaves the sums zero for the next current.
template <class K, class R>
__attribute__((noinline)) void finish_current(const Job& job, const Page<K>& page, const Task& task,
                                              unsigned states, typename K::Real* __restrict sums) {
  if constexpr (K::one_helicity) states = 1;
  FJ_NO_UNROLL
  for (unsigned state = 0; state < states; ++state, sums += R::sums) {
    typename K::Real own[K::sum_size];
    FJ_UNROLL
    for (int k = 0; k < R::sums; ++k) {
      own[k] = sums[k];
      sums[k] = 0;
    }
    finish_state<K, R>(job, page, task, own, state);
  }
}

/// A current without a propagator is added up in its own place.
template <class K>
FJ_INLINE void run_current(const Job& job, const Page<K>& page, const Task& task, unsigned states,
                           typename K::Real* sums) {
  Count stride = 0;
  K::with_finish(routine_of(task.head), [&](auto routine) {
    stride = decltype(routine)::sums;
    if constexpr (decltype(routine)::copies) {
      sums = page.template at<K::stores_anything>(task.out);
      stride = decltype(routine)::size;
      FJ_NO_UNROLL
      for (typename K::Real* own = sums; own != sums + states * stride; own += stride) {
        FJ_UNROLL
        for (int k = 0; k < decltype(routine)::size; ++k) own[k] = 0;
      }
    }
  });
  const Quad *quad = job.calls + task.first_quad, *end = job.calls + task.end_quad;
  while (quad != end) {
    K::with_term(routine_of(quad->word[0]), [&](auto routine) {
      using R = decltype(routine);
      if constexpr (R::spreads > 0) {
        quad = spread_call<K, R, false>(job, page, quad, 0, states);
      } else {
        quad = add_call<K, R>(job, page, quad, states, sums, stride);
      }
    });
  }
  K::with_finish(routine_of(task.head), [&](auto routine) {
    if constexpr (!decltype(routine)::copies)
      finish_current<K, decltype(routine)>(job, page, task, states, sums);
  });
}

template <class K, class R>
__attribute__((noinline)) const Quad* add_product(const Job& job, const Page<K>& page, const Quad* quad,
                                                  unsigned slice, typename K::Real* __restrict out) {
  const Call<K, R> call(job, page, *quad, quad);
  FJ_NO_UNROLL
  for (unsigned state = 0; state < K::amplitude_states; ++state)
    call.add_to(out + Count{state} * K::amplitude_sums, slice * K::amplitude_states + state);
  return quad + call.quads;
}

/// The sums of a state stay in registers through all calls.
template <class K>
__attribute__((noinline)) void add_in_registers(const Job& job, const Page<K> page, const Task& task,
                                                unsigned slice) {
  typename K::Real* __restrict out = page.amplitudes + task.out;
  const Quad *first = job.calls + task.first_quad, *end = job.calls + task.end_quad;
  FJ_NO_UNROLL
  for (unsigned state = 0; state < K::amplitude_states; ++state, out += K::amplitude_sums) {
    typename K::Real sums[K::amplitude_sums] = {};
    if (task.head != 0) {
      FJ_UNROLL
      for (int k = 0; k < K::amplitude_sums; ++k) sums[k] = out[k];
    }
    const Quad* quad = first;
    while (quad != end) {
      K::with_product(routine_of(quad->word[0]), [&](auto routine) __attribute__((always_inline)) {
        const Call<K, decltype(routine)> call(job, page, *quad, quad);
        call.add_to(sums, slice * K::amplitude_states + state);
        quad += call.quads;
      });
    }
    FJ_UNROLL
    for (int k = 0; k < K::amplitude_sums; ++k) out[k] = sums[k];
  }
}

/// With many states, a loop for each call saves more in finding the calls than it costs in memory.
template <class K>
FJ_INLINE void add_in_memory(const Job& job, const Page<K>& page, const Task& task, unsigned slice) {
  typename K::Real* __restrict out = page.amplitudes + task.out;
  if (task.head == 0) __builtin_memset(out, 0, sizeof *out * K::amplitude_states * K::amplitude_sums);
  const Quad *quad = job.calls + task.first_quad, *end = job.calls + task.end_quad;
  while (quad != end) {
    K::with_product(routine_of(quad->word[0]), [&](auto routine) {
      using R = decltype(routine);
      if constexpr (R::spreads > 0) {
        quad = spread_call<K, R, true>(job, page, quad, slice * K::amplitude_states, K::amplitude_states);
      } else {
        quad = add_product<K, R>(job, page, quad, slice, out);
      }
    });
  }
}

template <class K>
void run_step(const Job& job, const Page<K>& page, const Step& step, Inputs<K>& inputs, unsigned slice) {
  typename K::Real* sums = page.local + job.local_cells;
  for (const Task* task = job.tasks + step.first_task; task != job.tasks + step.first_task + step.tasks;
       ++task) {
    if (step.kind == StepKind::seeds) {
      add_own_inputs<K>(
          task->legs, inputs.numbers,
          [&](int leg, int mu) { return inputs.numbers[input_legs + 4 * leg + mu]; },
          [&](int leg) { return inputs.numbers[input_legs + 4 * K::legs + leg]; });
      run_seed<K>(job, page, *task, inputs.numbers);
    } else if (step.kind == StepKind::currents) {
      run_current<K>(job, page, *task, step.states, sums);
    } else if constexpr (K::amplitude_states == 1) {
      add_in_registers<K>(job, page, *task, slice);
    } else {
      add_in_memory<K>(job, page, *task, slice);
    }
  }
}

/// All steps for the first slice, and the amplitudes alone for the others.
template <class K>
void run_steps(const Job& job, const Page<K>& page, Inputs<K>& inputs, unsigned slice) {
  for (unsigned id = slice == 0 ? job.first_step : job.end_step - 1; id != job.end_step; ++id) {
    if (K::for_events && id >= job.first_optional_step && id < job.end_optional_step) continue;
    const unsigned phase = job.steps[id].kind == StepKind::amplitudes ? phase_amplitudes : phase_currents;
    if ((job.phases & phase) != 0) run_step<K>(job, page, job.steps[id], inputs, slice);
  }
}

/// Each event's own, unless an output or their sum needs them all.
template <class K>
void weigh_single_channels(const Job& job, const Page<K>& page, Inputs<K>& inputs, Count first) {
  const auto run = [&](const Step* step, const Step* end) {
    for (; step != end; ++step) run_step<K>(job, page, *step, inputs, 0);
  };
  bool needs_all = job.out.shares.data != nullptr || job.out.diagram.data != nullptr;
  for (int lane = 0; lane < K::lanes; ++lane) {
    const auto cell = [&](Count k) -> double { return leading(page.stored[k])[lane]; };
    needs_all = needs_all || !has_sum_of_channels(job, cell);
  }
  if (needs_all) return run(job.steps + job.first_optional_step, job.steps + job.end_optional_step);
  int previous = no_number;
  for (Count event = first; event < first + K::lanes && event < job.count; ++event) {
    const int channel = Wishes(job, event).channel;
    if (channel == previous || channel == no_number || !is_channel(job, channel)) continue;
    const unsigned* starts = job.channel_starts + job.channel_cells[channel];
    run(job.channel_steps + starts[0], job.channel_steps + starts[1]);
    previous = channel;
  }
}

template <class K, class Colour>
FJ_INLINE void write_values(const Job& job, const Page<K>& page, Inputs<K>& inputs,
                            const Normalisation<K>& normalisation, Count first) {
  const bool finishes = (job.phases & phase_colour_sum) != 0;
  Colour colour;
  FJ_NO_UNROLL
  for (unsigned slice = 0; slice < K::slices; ++slice) {
    run_steps<K>(job, page, inputs, slice);
    if constexpr (K::correlates_colours) {
      if (finishes)
        ColourCorrelator<K>{{job, page.stored, page.amplitudes, first, 0}}.run(normalisation.factor);
    }
    if (finishes) colour.add(job, page);
  }
  typename K::Wide outputs[K::outputs + rounding_cells];
  colour.write(outputs);
  append_results<K>(page, outputs);
  if (finishes) store_results<K>(job, first, outputs, normalisation);
}

/// The page's memory must start out as zeros.
template <class K>
void run_tables(const Job& job, Count first) {
  using Real = typename K::Real;
  Real* memory = static_cast<Real*>(job.pages);
  const Page<K> page{static_cast<Real*>(job.local), memory, memory + job.amplitudes_at};
  Inputs<K> inputs(job, first);
  Normalisation<K> normalisation(job, first, inputs);
  cross<K>(job, inputs, normalisation);
  write_own_slots<K>(job, page, first);
  if constexpr (K::for_events) {
    run_steps<K>(job, page, inputs, 0);
    if ((job.phases & phase_colour_sum) == 0) return;
    if (job.all_channels_at != 0) weigh_single_channels<K>(job, page, inputs, first);
    const PageCells<K> cells{job, page.stored, page.amplitudes, first, 0};
    if constexpr (K::correlates_colours) ColourCorrelator<K>{cells}.run(normalisation.factor);
    EventOutputs<K>{cells}.run(reinterpret_cast<const double*>(&normalisation.factor),
                               reinterpret_cast<const double*>(&normalisation.status));
    if constexpr (K::correlates_spins) {
      SpinCorrelator<K>{cells}.run(normalisation.factor, [&](int leg, int mu) {
        return leading(inputs.numbers[input_legs + 4 * leg + mu]);
      });
    }
  } else if constexpr (K::has_column_sum) {
    write_values<K, CpuColumnSum<K>>(job, page, inputs, normalisation, first);
  } else {
    write_values<K, CpuColour<K>>(job, page, inputs, normalisation, first);
  }
}

}  // namespace feynjit::runtime
