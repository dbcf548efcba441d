// Runs a step on copies of its operands in shared memory, as kernels/schedules/staging.h has planned it.
#pragma once

#include "kernels/runtime/tables.h"
#include "kernels/runtime/team.h"

namespace feynjit::runtime {

/// A thread's part in filling the stage.
template <class K>
class StageFiller {
 public:
  static constexpr unsigned quads_of_a_half = K::threads + K::staged_lines * quads_of_a_line;

  /// A phase ahead, since the lookup takes as long as the copy.
  FJ_INLINE void look_up(const Job& job, unsigned phase) {
    const unsigned lane = FJ_THREAD % warp_threads;
    FJ_UNROLL
    for (unsigned k = 0; k < held; ++k) {
      const unsigned copy = k * quads_of_a_line + lane / of_a_warp;
      const unsigned line = copy * at_once + FJ_THREAD / warp_threads * of_a_warp + lane % of_a_warp;
      cells_[k] = line < K::staged_lines ? job.staged_lines[Count{phase} * K::staged_lines + line] : no_line;
    }
  }

  /// `page` is as the first event sees it.
  FJ_INLINE void begin(const Job& job, const Page<K>& page, unsigned phase, Quad* stage) const {
    Quad* const own = stage + phase % 2 * quads_of_a_half + FJ_THREAD;
    begin_copy_to_shared(own, job.scripts + Count{phase} * K::threads + FJ_THREAD);
    [[maybe_unused]] const unsigned line = FJ_THREAD % warp_threads / quads_of_a_line;
    FJ_UNROLL
    for (unsigned copy = 0; copy < copies; ++copy) {
      const unsigned cell =
          FJ_SHUFFLE(~0U, cells_[copy / quads_of_a_line], copy % quads_of_a_line * of_a_warp + line);
      if (cell == no_line) continue;
      begin_copy_to_shared(own + (1 + copy) * K::threads,
                           reinterpret_cast<const Quad*>(page.at(cell)) + FJ_THREAD % quads_of_a_line);
    }
  }

 private:
  /// Lines, in one copy.
  static constexpr unsigned of_a_warp = warp_threads / quads_of_a_line,
                            at_once = K::threads / quads_of_a_line;
  static constexpr unsigned copies = (K::staged_lines + at_once - 1) / at_once;
  static constexpr unsigned held = (copies + quads_of_a_line - 1) / quads_of_a_line;
  unsigned cells_[held];  // the first of each of its warp's lines, shared out among the threads
};

/// An address in the stage may be below zero, and its highest bit says nothing.
template <class K>
struct InStage : K {
  static constexpr bool stores_currents = false;
};

/// `finish(run, sums, state)` writes a state that is complete, and `with_routine` is as for `add_calls`.
template <class K, StepKind kind, int sum_count, class WithRoutine, class Finish>
FJ_INLINE void run_staged_step(const Job& job, const Page<K>& page, unsigned step, Quad* stage,
                               WithRoutine with_routine, Finish finish) {
  using Real = typename K::Real;
  const unsigned first = job.first_phases[step], end = job.first_phases[step + 1], lane = FJ_THREAD % K::cell;
  if (first == end) return;
  const Page<K> first_event{page.local - lane, page.stored - lane};
  StageFiller<K> filler;
  filler.look_up(job, first);
  filler.begin(job, first_event, first, stage);
  if (first + 1 != end) filler.look_up(job, first + 1);
  Real sums[sum_count] = {};
  FJ_NO_UNROLL
  for (unsigned phase = first; phase != end; ++phase) {
    end_copies_to_shared();
    FJ_BARRIER();
    if (phase + 1 != end) filler.begin(job, first_event, phase + 1, stage);
    if (phase + 2 < end) filler.look_up(job, phase + 2);
    Quad* const script = stage + phase % 2 * filler.quads_of_a_half;
    Real* const cells = FJ_PIN_SHARED(reinterpret_cast<Real*>(script + K::threads) + lane);
    const Quad part = script[FJ_THREAD / warp_threads];
    for (unsigned quad = part.word[0]; quad != part.word[1];) {
      const Quad* const run = script + quad;
      const Quad head = *run;
      const unsigned state = head.word[run_first_state] + FJ_THREAD % warp_threads / K::cell;
      add_calls<InStage<K>>(job, {cells}, script, quad + quads_before_calls(kind),
                            quad + head.word[run_length], state, sums, with_routine);
      quad += head.word[run_length];
      if (run->word[run_completes] == 0) continue;
      finish(run, sums, state);
      FJ_UNROLL
      for (Real& sum : sums) sum = 0;
    }
  }
}

}  // namespace feynjit::runtime
