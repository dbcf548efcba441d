// The value and its gradient, with an event in each lane of a CPU or each thread of a GPU. The tables are run
// forwards, and then backwards with the reverse routines of ir/program/gradient_code.h.
#pragma once

#include "kernels/runtime/colour.h"
#include "kernels/runtime/gradient_outputs.h"
#include "kernels/runtime/tables.h"

namespace feynjit::runtime {

/// `slopes` are `stride` apart: those of the inputs of unrolled code, and then those of the slots.
template <class K, int stride>
FJ_INLINE void store_gradient(const Job& job, Count first, const Inputs<K>& inputs,
                              const Normalisation<K>& normalisation, const typename K::Wide* outputs,
                              const typename K::Wide* slopes) {
  using Doubles = typename K::Doubles;
  using Wide = typename K::Wide;
  store_results<K>(job, first, outputs, normalisation);
  const auto write = [&](const Rows<double>& rows, int entry, const Doubles& numbers) {
    if (rows.data == nullptr) return;
    double* const column = rows.data + entry * rows.entry_stride;
    for (int lane = 0; lane < K::lanes && first + lane < job.count; ++lane)
      column[(first + lane) * rows.event_stride] = lane_of<K>(numbers, lane);
  };
  Doubles given[4 * K::legs], by_momenta[4 * K::legs];
  FJ_NO_UNROLL
  for (int k = 0; k < 4 * K::legs; ++k) {
    given[k] =
        K::boosts ? given_component<K>(job, first, k / 4, k % 4) : leading(inputs.numbers[input_legs + k]);
    by_momenta[k] = normalisation.factor * leading(slopes[(input_legs + k) * stride]);
  }
  write_momentum_slopes(job, K::legs, K::incoming, K::boosts, given, by_momenta, write);
  if constexpr (K::wrt > 0) {
    Wide by_inputs[K::wrt];
    const Wide* const of_slots = slopes + (input_legs + 4 * K::legs) * stride;
    K::parameter_slopes(by_inputs, OwnParameters<K>(job, first).numbers, table_slots_of<K>(job), &of_slots);
    FJ_NO_UNROLL
    for (int k = 0; k < K::wrt; ++k)
      write(job.out.d_parameters, k, normalisation.factor * leading(by_inputs[k]));
    if constexpr (K::alpha_s_in_wrt >= 0) {
      Wide of_factor, sum = outputs[0];
      K::normalisation_slope(&of_factor, inputs.numbers, table_slots_of<K>(job));
      for (int output = 1; output < K::outputs; ++output) sum += outputs[output];
      write(job.out.d_parameters, K::alpha_s_in_wrt,
            four_pi *
                (normalisation.factor * leading(slopes[input_coupling * stride]) + leading(of_factor * sum)));
    }
  }
}

template <class K>
FJ_INLINE void run_unrolled_gradient(const Job& job, Count first) {
  const Inputs<K> inputs(job, first);
  const Normalisation<K> normalisation(job, first, inputs);
  typename K::Wide results[K::outputs + input_legs + 4 * K::legs + K::slot_slopes];
  run_unrolled_code<K>(job, first, inputs, results);
  store_gradient<K, 1>(job, first, inputs, normalisation, results, results + K::outputs);
}

/// Both passes over the tables, for the events of one page.
template <class K>
struct GradientSweep {
  using Real = typename K::Real;
  static constexpr Count cell = K::cell;
  static constexpr int group_size = 1 << K::symmetries, tile = K::column_tile;

  const Job& job;
  Page<K> page;
  /// Each cell of a current has its slope at the same address here. Those of the inputs and the slots follow.
  Page<K> slopes = {page.stored + job.slopes_at * cell};
  Real* const of_inputs = slopes.local + job.current_cells * cell;
  Real* const of_slots = of_inputs + (input_legs + 4 * K::legs) * cell;
  /// The sums of the currents with a propagator, one after the other. The way back reads them again.
  Real* kept_sums = page.stored + job.kept_sums_at * cell;

  FJ_INLINE void run(Count first) {
    Inputs<K> inputs(job, first);
    const Normalisation<K> normalisation(job, first, inputs);
    write_own_slots<K>(job, page, first);
    clear(slopes.local, job.current_cells + input_legs + 4 * K::legs + K::slot_slopes);
    const Step* const last = job.steps + job.end_step - 1;
    for (const Step* step = job.steps; step != last; ++step) {
      for (unsigned k = 0; k < step->tasks; ++k) forwards(*step, job.tasks[step->first_task + k], inputs);
    }
    Real outputs[K::outputs + rounding_cells] = {};
    FJ_NO_UNROLL
    for (unsigned slice = 0; slice < K::slices; ++slice) through_amplitudes(*last, slice, outputs);
    for (const Step* step = last; step-- != job.steps;) {
      for (unsigned k = step->tasks; k-- > 0;) backwards(*step, job.tasks[step->first_task + k], inputs);
    }
    store_gradient<K, K::cell>(job, first, inputs, normalisation, outputs, of_inputs);
  }

  static FJ_INLINE void clear(Real* cells, Count count) {
    for (Count k = 0; k < count; ++k) cells[k * cell] = Real(0);
  }

  /// The states from `first` on, whose sums are `size` cells apart. On the way back `sums` are their slopes.
  template <class R, bool is_reverse>
  FJ_APART const Quad* run_call(const Quad* quad, unsigned first, unsigned states, Real* __restrict sums,
                                Count size) const {
    using Decoded = Call<K, R>;
    constexpr int count = Decoded::operands;
    const Decoded call(job, page, *quad, quad);
    const Count to_slopes = slopes.local - page.local;
    Real* const own_slots = of_slots + (quad->word[0] >> routine_bits) * cell;
    FJ_NO_UNROLL
    for (unsigned state = first; state != first + states; ++state, sums += size * cell) {
      if constexpr (is_reverse) {
        const typename Decoded::Entries entries = call.map[state];
        Real* operands[2 * count + 2];
        FJ_UNROLL
        for (int k = 0; k < count; ++k) {
          operands[k] = call.page.at(call.addresses[k], k < R::mapped ? entries.cell[k] : 0);
          operands[count + k] = operands[k] + to_slopes;
        }
        operands[2 * count] = sums;
        operands[2 * count + 1] = own_slots;
        R::reverse(operands, call.slots);
      } else {
        call.add_to(sums, state);
      }
    }
    return quad + Decoded::quads;
  }

  template <bool is_reverse>
  FJ_INLINE void run_terms(const Task& task, unsigned states, Real* sums, Count size) const {
    const Quad *quad = job.calls + task.first_quad, *end = job.calls + task.end_quad;
    while (quad != end) {
      K::with_term(routine_of(quad->word[0]), [&](auto routine) {
        quad = this->template run_call<decltype(routine), is_reverse>(quad, 0, states, sums, size);
      });
    }
  }

  template <bool is_reverse>
  FJ_INLINE void run_products(const Task& task, unsigned slice) const {
    Real* const sums = page.amplitudes + task.out * cell;
    if (!is_reverse) clear(sums, K::amplitude_states * K::amplitude_sums);
    const Quad *quad = job.calls + task.first_quad, *end = job.calls + task.end_quad;
    while (quad != end) {
      K::with_product(routine_of(quad->word[0]), [&](auto routine) {
        quad = this->template run_call<decltype(routine), is_reverse>(
            quad, slice * K::amplitude_states, K::amplitude_states, sums, K::amplitude_sums);
      });
    }
  }

  /// On the way back, the slopes of a state's sums take their place.
  template <class R, bool is_reverse>
  FJ_APART void run_finish(const Task& task, unsigned states, Real* sums) const {
    FJ_NO_UNROLL
    for (unsigned state = 0; state < states; ++state, sums += R::sums * cell) {
      Real own[R::sums];
      FJ_UNROLL
      for (int k = 0; k < R::sums; ++k) own[k] = sums[k * cell];
      if constexpr (is_reverse) {
        Real* operands[2 * R::fixed + 3];
        FJ_UNROLL
        for (int k = 0; k < R::fixed; ++k) {
          operands[k] = page.at(task.fixed[k]);
          operands[R::fixed + k] = slopes.at(task.fixed[k]);
        }
        operands[2 * R::fixed] = slopes.at(task.out, state * R::size);
        operands[2 * R::fixed + 1] = of_slots + (task.head >> routine_bits) * cell;
        operands[2 * R::fixed + 2] = sums;
        R::reverse(operands, own, slots_of<K>(job, page, task.head));
      } else {
        finish_state<K, R>(job, page, task, own, state);
      }
    }
  }

  /// The sums of each state of a current, and whether they are the current itself.
  static FJ_INLINE Count sums_of(const Task& task, bool& is_amputated) {
    Count size = 0;
    K::with_finish(routine_of(task.head), [&](auto routine) {
      size = decltype(routine)::sums;
      is_amputated = decltype(routine)::copies;
    });
    return size;
  }

  template <bool is_reverse>
  FJ_INLINE void finish(const Task& task, unsigned states, Real* sums) const {
    K::with_finish(routine_of(task.head), [&](auto routine) {
      if constexpr (!decltype(routine)::copies)
        this->template run_finish<decltype(routine), is_reverse>(task, states, sums);
    });
  }

  static FJ_INLINE void give_seed_its_momentum(const Task& task, Inputs<K>& inputs) {
    add_own_inputs<K>(
        task.legs, inputs.numbers, [&](int leg, int mu) { return inputs.numbers[input_legs + 4 * leg + mu]; },
        [](int /*leg*/) { return 0; });
  }

  FJ_APART void forwards(const Step& step, const Task& task, Inputs<K>& inputs) {
    if (step.kind == StepKind::seeds) {
      give_seed_its_momentum(task, inputs);
      return run_seed<K>(job, page, task, inputs.numbers);
    }
    bool is_amputated = false;
    const Count size = sums_of(task, is_amputated);
    Real* const sums = is_amputated ? page.at(task.out) : kept_sums;
    if (!is_amputated) kept_sums += step.states * size * cell;
    clear(sums, step.states * size);
    run_terms<false>(task, step.states, sums, size);
    finish<false>(task, step.states, sums);
  }

  FJ_APART void backwards(const Step& step, const Task& task, Inputs<K>& inputs) {
    if (step.kind == StepKind::seeds) return seed_backwards(task, inputs);
    bool is_amputated = false;
    const Count size = sums_of(task, is_amputated);
    if (!is_amputated) kept_sums -= step.states * size * cell;
    Real* const sums = is_amputated ? slopes.at(task.out) : kept_sums;
    finish<true>(task, step.states, sums);
    run_terms<true>(task, step.states, sums, size);
  }

  FJ_INLINE void seed_backwards(const Task& task, Inputs<K>& inputs) const {
    give_seed_its_momentum(task, inputs);
    clear(of_inputs + input_momentum * cell, 4);
    Real* const operands[] = {slopes.at(task.out), of_slots + (task.head >> routine_bits) * cell, of_inputs};
    K::with_seed(routine_of(task.head), [&](auto routine) {
      decltype(routine)::reverse(operands, inputs.numbers, wide_slots_of<K>(job, page, task.head));
    });
    FJ_NO_UNROLL
    for (unsigned legs = task.legs; legs != 0; legs &= legs - 1) {
      const int leg = FJ_LOWEST_BIT(legs);
      FJ_UNROLL
      for (int mu = 0; mu < 4; ++mu) {
        const Real slope = of_inputs[(input_momentum + mu) * cell];
        of_inputs[(input_legs + 4 * leg + mu) * cell] += leg < K::incoming ? -slope : slope;
      }
    }
  }

  FJ_APART void through_amplitudes(const Step& step, unsigned slice, Real* outputs) const {
    for (unsigned k = 0; k < step.tasks; ++k) run_products<false>(job.tasks[step.first_task + k], slice);
    FJ_NO_UNROLL
    for (int column = 0; column < K::columns; column += tile)
      sum_colours(page.amplitudes + column * cell, outputs);
    for (unsigned k = step.tasks; k-- > 0;) run_products<true>(job.tasks[step.first_task + k], slice);
  }

  /// Between two arrays of rows, whose strides are in cells. The transform is its own transpose.
  FJ_INLINE void transform(const Real* from, Count from_stride, Real* to, Count to_stride) const {
    FJ_NO_UNROLL
    for (Count k = 0; k < Count{job.orbits} * tile; ++k) {
      const Count orbit = k / tile, column = k % tile, orbits = job.orbits;
      Real rows[group_size];
      FJ_UNROLL
      for (int g = 0; g < group_size; ++g)
        rows[g] = from[((g * orbits + orbit) * from_stride + column) * cell];
      walsh_hadamard<group_size>(rows);
      FJ_UNROLL
      for (int g = 0; g < group_size; ++g) to[((g * orbits + orbit) * to_stride + column) * cell] = rows[g];
    }
  }

  /// Adds a tile of columns to the outputs, and leaves their slopes in their place. A block's matrix is its
  /// triangle plus the transpose.
  FJ_APART void sum_colours(Real* amplitudes, Real* outputs) const {
    const Count cells = Count{job.orbits} * group_size * tile;
    Real *const rows = page.stored + job.transformed_at * cell, *const of_rows = rows + cells * cell;
    transform(amplitudes, K::row_stride, rows, tile);
    clear(of_rows, cells);
    FJ_NO_UNROLL
    for (int output = 0; output < K::outputs; ++output) {
      Real totals[tile] = {};
      for (unsigned id = job.output_starts[output]; id < job.output_starts[output + 1]; ++id) {
        const ColourBlock block = job.blocks[id];
        const Count start = Count{block.first_row} * tile * cell;
        multiply(static_cast<const double*>(job.matrix) + block.matrix, block.size, rows + start,
                 of_rows + start, totals);
      }
      FJ_UNROLL
      for (int column = 0; column < tile; ++column) outputs[output] += Real(0.5) * totals[column];
    }
    transform(of_rows, tile, amplitudes, K::row_stride);
  }

  static FJ_INLINE void multiply(const double* entry, unsigned size, const Real* rows, Real* products,
                                 Real* totals) {
    for (Count i = 0; i < size; ++i) {
      Real sums[tile] = {};
      FJ_NO_UNROLL
      for (Count j = 0; j < size; ++j, ++entry) {
        FJ_UNROLL
        for (int column = 0; column < tile; ++column)
          sums[column] += Real(*entry) * rows[(j * tile + column) * cell];
      }
      FJ_UNROLL
      for (int column = 0; column < tile; ++column) {
        products[(i * tile + column) * cell] += sums[column];
        totals[column] += sums[column] * rows[(i * tile + column) * cell];
      }
    }
  }
};

/// A CPU is one block of one thread.
template <class K>
FJ_INLINE void run_gradient(const Job& job) {
  using Real = typename K::Real;
  // The currents lie in the page, so that their slopes are a fixed distance away.
  Real* const memory = static_cast<Real*>(job.pages) + FJ_BLOCK * job.page_cells * K::cell + FJ_THREAD;
  const Page<K> page{memory + job.currents_at * K::cell, memory, memory + job.amplitudes_at * K::cell};
  for (Count first = (Count{FJ_BLOCK} * K::cell + FJ_THREAD) * K::lanes; first < job.count;
       first += Count{FJ_BLOCKS} * K::cell * K::lanes) {
    GradientSweep<K>{job, page}.run(first);
  }
}

}  // namespace feynjit::runtime
