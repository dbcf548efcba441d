// Runs a program's tables on a CPU, one event in each SIMD lane. A call loops over all states of its task and
// adds in memory: that keeps the dispatch and the fixed operands out of the inner loop.
#pragma once

#include "kernels/runtime/colour.h"
#include "kernels/runtime/event_outputs.h"
#include "kernels/runtime/events.h"
#include "kernels/runtime/tables.h"

namespace feynjit::runtime {

template <class K, class R, int stride>
__attribute__((noinline)) const Quad* add_call(const Job& job, const Page<K>& page, const Quad* quad,
                                               unsigned states, typename K::Real* __restrict sums) {
  const Call<K, R> call(job, page, *quad, quad);
  FJ_NO_UNROLL
  for (unsigned state = 0; state < states; ++state) call.add_to(sums + Count{state} * stride, state);
  return quad + call.quads;
}

/// Leaves the sums zero for the next current.
template <class K, class R>
__attribute__((noinline)) void finish_current(const Job& job, const Page<K>& page, const Task& task,
                                              unsigned states, typename K::Real* __restrict sums) {
  FJ_NO_UNROLL
  for (unsigned state = 0; state < states; ++state, sums += K::sum_size) {
    typename K::Real own[K::sum_size];
    FJ_UNROLL
    for (int k = 0; k < R::sums; ++k) {
      own[k] = sums[k];
      sums[k] = 0;
    }
    finish_state<K, R>(job, page, task, own, state);
  }
}

template <class K>
void run_step(const Job& job, const Page<K>& page, const Step& step, Inputs<K>& inputs,
              typename K::Real* sums) {
  for (const Task* task = job.tasks + step.first_task; task != job.tasks + step.first_task + step.tasks;
       ++task) {
    const Quad *quad = job.calls + task->first_quad, *end = job.calls + task->end_quad;
    if (step.kind == StepKind::seeds) {
      run_seed<K>(job, page, *task, inputs.numbers,
                  [&](int leg, int mu) { return inputs.numbers[input_legs + 4 * leg + mu]; });
    } else if (step.kind == StepKind::currents) {
      while (quad != end) {
        K::with_term(routine_of(quad->word[0]), [&](auto routine) {
          quad = add_call<K, decltype(routine), K::sum_size>(job, page, quad, step.states, sums);
        });
      }
      K::with_finish(routine_of(task->head), [&](auto routine) {
        finish_current<K, decltype(routine)>(job, page, *task, step.states, sums);
      });
    } else {
      typename K::Real* amplitudes = page.amplitudes + task->out;
      if (task->head == 0)
        __builtin_memset(amplitudes, 0, sizeof(*amplitudes) * step.states * K::amplitude_sums);
      while (quad != end) {
        K::with_product(routine_of(quad->word[0]), [&](auto routine) {
          quad = add_call<K, decltype(routine), K::amplitude_sums>(job, page, quad, step.states, amplitudes);
        });
      }
    }
  }
}

/// Transforms a few columns at a time into a buffer that stays in the cache. In mixed precision two columns
/// share a vector.
template <class K>
void sum_colours(const Job& job, const Page<K>& page, typename K::Wide* outputs) {
  constexpr int packed = sizeof(typename K::Scalar) / sizeof(typename K::ColourScalar),
                lanes = packed * K::lanes;
  constexpr int tile = K::column_tile, orbit_size = 1 << K::symmetries;
  using Amplitude = typename K::Scalar __attribute__((ext_vector_type(lanes)));
  using Number = typename K::ColourScalar __attribute__((ext_vector_type(lanes)));
  using Total = double __attribute__((ext_vector_type(lanes)));
  auto* __restrict transformed = reinterpret_cast<Number*>(page.stored + job.transformed_at);
  const Count orbits = job.orbits;
  Total totals[K::outputs] = {};
  for (int first = 0; first < K::columns; first += tile * packed) {
    for (Count orbit = 0; orbit < orbits; ++orbit) {
      FJ_NO_UNROLL
      for (int column = 0; column < tile; ++column) {
        Amplitude rows[orbit_size];
        FJ_UNROLL
        for (int g = 0; g < orbit_size; ++g) {
          rows[g] = reinterpret_cast<const Amplitude*>(page.amplitudes +
                                                       (g * orbits + orbit) * K::row_stride + first)[column];
        }
        walsh_hadamard<orbit_size>(rows);
        FJ_UNROLL
        for (int g = 0; g < orbit_size; ++g)
          transformed[(g * orbits + orbit) * tile + column] = FJ_CONVERT(Number, rows[g]);
      }
    }
    for (int output = 0; output < K::outputs; ++output) {
      for (unsigned id = job.output_starts[output]; id < job.output_starts[output + 1]; ++id) {
        const ColourBlock& block = job.blocks[id];
        const Number* rows = transformed + Count{block.first_row} * tile;
        const auto sum = quadratic_form<K::panel_rows, tile, Number>(
            static_cast<const typename K::ColourScalar*>(job.matrix) + block.matrix, block.size,
            [rows](Count row, int column) { return rows[row * tile + column]; });
        totals[output] += FJ_CONVERT(Total, sum);
      }
    }
  }
  for (int output = 0; output < K::outputs; ++output) {
    outputs[output] = 0;
    for (int lane = 0; lane < lanes; ++lane) outputs[output][lane % K::lanes] += totals[output][lane];
  }
}

/// The page's memory must start out as zeros.
template <class K>
void run_tables(const Job& job, Count first) {
  using Real = typename K::Real;
  Real* memory = static_cast<Real*>(job.pages);
  const Page<K> page{static_cast<Real*>(job.local), memory, memory + job.amplitudes_at};
  Inputs<K> inputs(job, first);
  for (const Step* step = job.steps + job.first_step; step != job.steps + job.end_step; ++step) {
    const unsigned phase = step->kind == StepKind::amplitudes ? phase_amplitudes : phase_currents;
    if ((job.phases & phase) != 0) run_step<K>(job, page, *step, inputs, page.local + job.local_cells);
  }
  if ((job.phases & phase_colour_sum) == 0) return;
  const Normalisation<K> normalisation(job, inputs);
  if constexpr (K::for_events) {
    EventOutputs<K>{job, page.stored, page.amplitudes, first, 0}.run(
        reinterpret_cast<const double*>(&normalisation.factor),
        reinterpret_cast<const double*>(&normalisation.faults));
  } else {
    typename K::Wide outputs[K::outputs];
    sum_colours<K>(job, page, outputs);
    store_results<K>(job, first, outputs, normalisation);
  }
}

}  // namespace feynjit::runtime
