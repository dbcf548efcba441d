// Reading a program's tables, on any device.
#pragma once

#include "kernels/runtime/events.h"

namespace feynjit::runtime {

template <class K>
FJ_INLINE const typename K::Slot* slots_of(const Job& job, unsigned head) {
  return static_cast<const typename K::Slot*>(job.slots) + (head >> routine_bits);
}

/// The memory of a page, as one lane or thread sees it. Cells are K::cell numbers apart.
template <class K>
struct Page {
  using Real = typename K::Real;
  Real *local, *stored, *amplitudes;

  template <bool may_be_stored = K::stores_currents>
  [[nodiscard]] FJ_INLINE Real* at(unsigned address, unsigned offset = 0) const {
    Real* const start = may_be_stored && (address & stored_bit) != 0 ? stored : local;
    const unsigned cell = may_be_stored ? address & ~stored_bit : address;
#if FJ_ON_GPU
    // One addition in 32 bits, and one multiply-add.
    return reinterpret_cast<Real*>(reinterpret_cast<char*>(start) +
                                   Count{cell + offset} * (K::cell * sizeof(Real)));
#else
    // The first sum is the same for all states.
    return start + cell + offset;
#endif
  }
};

/// Events with parameters of their own have their slots among the cells of their page.
template <class K>
FJ_INLINE void write_own_slots(const Job& job, const Page<K>& page, [[maybe_unused]] Count first) {
  if constexpr (K::parameters > 0) {
    K::slots_of_event(page.stored + job.slots_at * K::cell, OwnParameters<K>(job, first).numbers,
                      table_slots_of<K>(job));
  }
}

template <class K>
FJ_INLINE const typename K::Slot* slots_of(const Job& job, const Page<K>& page, unsigned head) {
  if constexpr (K::parameters > 0) {
    return page.stored + (job.slots_at + (head >> routine_bits)) * K::cell;
  } else {
    return slots_of<K>(job, head);
  }
}

template <class K>
FJ_INLINE const typename K::WideSlot* wide_slots_of(const Job& job, const Page<K>& page, unsigned head) {
  if constexpr (K::parameters > 0) {
    return slots_of<K>(job, page, head);
  } else {
    return wide_slots_of<K>(job) + (head >> routine_bits);
  }
}

/// One call of the routine `R`, decoded.
template <class K, class R>
struct Call {
  using Real = typename K::Real;
  static constexpr int operands = R::mapped + R::fixed, quads = (operands + 5) / 4;
  static constexpr int width = R::split == 0 ? map_width(R::mapped) : 2;
  struct alignas(width == 2 ? 8 : 16) Entries {
    unsigned cell[width];
  };

  const Page<K> page;
  unsigned addresses[operands];
  const Entries* map;
  const typename K::Slot* slots;

  FJ_INLINE Call(const Job& job, const Page<K>& own_page, const Quad& first, const Quad* all)
      : page(own_page),
        map(reinterpret_cast<const Entries*>(job.maps + first.word[1])),
        slots(slots_of<K>(job, own_page, first.word[0])) {
    Quad words[quads] = {first};
    FJ_UNROLL
    for (int k = 1; k < quads; ++k) words[k] = all[k];
    FJ_UNROLL
    for (int k = 0; k < operands; ++k) addresses[k] = words[(k + 2) / 4].word[(k + 2) % 4];
  }

  FJ_INLINE void add_to(Real* sums, unsigned state) const {
    const Entries entries = R::mapped > 0 ? map[state] : Entries{};
    const Real* fields[operands];
    FJ_UNROLL
    for (int k = 0; k < operands; ++k) {
      const int entry = R::split == 0 ? k : (k < R::split ? 0 : 1);
      fields[k] = page.at(addresses[k], k < R::mapped ? entries.cell[entry] : 0);
    }
    R::run(sums, fields, slots);
  }
};

/// Makes the calls from quad `first` to `end` for one state, as a GPU's thread does. `with_routine` is
/// K::with_term or K::with_product.
template <class K, class WithRoutine>
FJ_INLINE void add_calls(const Job& job, const Page<K>& page, const Quad* all, unsigned first, unsigned end,
                         unsigned state, typename K::Real* sums, WithRoutine with_routine) {
  Quad next = all[first];
  unsigned quad = first;
  while (quad != end) {
    with_routine(routine_of(next.word[0]), [&](auto routine) {
      using Decoded = Call<K, decltype(routine)>;
      const Decoded call(job, page, next, all + quad);
      quad += Decoded::quads;
      next = all[quad];
      call.add_to(sums, state);
    });
  }
}

/// Puts the result cells after the outputs, where unrolled code has them.
template <class K>
FJ_INLINE void append_results(const Page<K>& page, typename K::Wide* outputs) {
  if constexpr (K::with_errors) {
    for (int k = 0; k < rounding_cells; ++k)
      outputs[K::outputs + k] = converted<typename K::Wide>(page.stored[k * K::cell]);
  }
}

/// Writes one state of a current with its last routine `R`.
template <class K, class R>
FJ_INLINE void finish_state(const Job& job, const Page<K>& page, const Task& task,
                            const typename K::Real* sums, unsigned state) {
  const typename K::Real* fixed[2] = {page.at(task.fixed[0]), page.at(task.fixed[1])};
  const unsigned offset = state / K::interleave * K::interleave * R::size + state % K::interleave;
  R::run(page.template at<K::stores_anything>(task.out, offset), sums, fixed,
         slots_of<K>(job, page, task.head));
}

/// `component(leg, mu)` gives the event's momenta, `state(leg)` a leg's `input_state`, and `inputs` has
/// all but the seed's own.
template <class K, class Component, class State>
FJ_INLINE void add_own_inputs(unsigned own_legs, typename K::Wide* inputs, Component component, State state) {
  using Wide = typename K::Wide;
  Wide sum[4] = {Wide(0), Wide(0), Wide(0), Wide(0)};
  FJ_NO_UNROLL
  for (unsigned legs = own_legs; legs != 0; legs &= legs - 1) {
    const int leg = FJ_LOWEST_BIT(legs);
    FJ_UNROLL
    for (int mu = 0; mu < 4; ++mu) sum[mu] += (leg < K::incoming ? -1.0 : 1.0) * leading(component(leg, mu));
  }
  FJ_UNROLL
  for (int mu = 0; mu < 4; ++mu) inputs[input_momentum + mu] = sum[mu];
  if constexpr (K::one_helicity) {
    if (own_legs != 0 && (own_legs & (own_legs - 1)) == 0)
      inputs[input_state] = state(FJ_LOWEST_BIT(own_legs));
  }
}

template <class K>
FJ_INLINE void run_seed(const Job& job, const Page<K>& page, const Task& task,
                        const typename K::Wide* inputs) {
  K::with_seed(routine_of(task.head), [&](auto routine) {
    decltype(routine)::run(page.at(task.out), inputs, wide_slots_of<K>(job, page, task.head));
  });
}

}  // namespace feynjit::runtime
