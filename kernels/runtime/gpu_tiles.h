// Runs a tiled program on a GPU. A block keeps K::cell events in shared memory, and a thread computes a tile
// of the states of one task of one event in its registers, so each number that it loads serves many products.
// kernels/schedules/tiles has dealt out the work beforehand.
#pragma once

#include "kernels/runtime/gpu_pages.h"
#include "kernels/runtime/tile_events.h"
#include "kernels/runtime/tile_steps.h"

namespace feynjit::runtime {

template <class Real>
struct alignas(chunk_bytes) Chunk {
  static constexpr int size = chunk_bytes / sizeof(Real);
  Real number[size];
};

// Up to four neighbouring threads have the same event. Where pairs of them read the same chunk, a warp's load
// takes half the time.
template <class K>
FJ_INLINE unsigned event_of_thread() {
  return FJ_THREAD / neighbouring_tiles(K::cell) % K::cell;
}
template <class K>
FJ_INLINE unsigned tile_of_thread() {
  constexpr unsigned neighbours = neighbouring_tiles(K::cell);
  return (FJ_THREAD / (neighbours * K::cell) * neighbours + FJ_THREAD % neighbours) % K::tiles;
}

/// Shared memory as one event sees it.
template <class K>
struct TileMemory {
  SharedAddress chunks;
  typename K::Real *amplitudes, *results;
  const typename K::Slot* slots;
};

/// One move of one thread, with `entries` entries. The head has the sign of those from `first_signed` to
/// `end_signed`.
template <class K, int entries, int first_signed = 0, int end_signed = 0>
struct TileMove {
  using Real = typename K::Real;
  static constexpr int pairs = pairs_for(entries);
  static constexpr int row_bytes = chunk_bytes * (K::cell > chunks_in_banks ? K::cell : chunks_in_banks);
  const TileMemory<K>& memory;
  WordPair words[pairs];

  template <class Fetched>
  FJ_INLINE TileMove(const TileMemory<K>& own_memory, const Fetched& fetched, int first_pair)
      : memory(own_memory) {
    FJ_UNROLL
    for (int k = 0; k < pairs; ++k) words[k] = fetched.pair(first_pair + k);
  }

  [[nodiscard]] FJ_INLINE unsigned entry(int k) const {
    return k % 2 == 0 ? word_of(k) & 0xFFFFU : word_of(k) >> 16U;
  }
  [[nodiscard]] FJ_INLINE bool is_made() const { return (words[0].word[0] & made_move) != 0; }
  [[nodiscard]] FJ_INLINE unsigned slot() const { return words[0].word[0] >> slot_shift & slot_mask; }

  [[nodiscard]] FJ_INLINE Chunk<Real> load(int field, int row) const {
    Chunk<Real> chunk = *chunk_at(field, row);
    if (field < first_signed || field >= end_signed) return chunk;
    FJ_UNROLL
    for (Real& number : chunk.number) number = with_sign_bit_flipped(number, words[0].word[0] & negated_move);
    return chunk;
  }

  /// To the fields of the last `count` entries.
  template <int count, int size>
  FJ_INLINE void store(const Real* numbers) const {
    constexpr int rows = (size + Chunk<Real>::size - 1) / Chunk<Real>::size;
    FJ_UNROLL
    for (int k = 0; k < count * rows; ++k) {
      Chunk<Real> chunk{};
      FJ_UNROLL
      for (int part = 0; part < Chunk<Real>::size; ++part) {
        const int component = k % rows * Chunk<Real>::size + part;
        if (component < size) chunk.number[part] = numbers[k / rows * size + component];
      }
      *chunk_at(entries - count + k / rows, k % rows) = chunk;
    }
  }

  FJ_INLINE void store_result(Real number) const { memory.results[entry(0) * K::cell] = number; }

  /// The entries are the place of the first state, and the distance that each bit makes.
  template <int parts>
  FJ_INLINE void store_amplitudes(const Real* sums) const {
    FJ_UNROLL
    for (int k = 0; k < parts << (entries - 1); ++k) {
      Real* place = memory.amplitudes + entry(0);
      FJ_UNROLL
      for (int bit = 0; bit < entries - 1; ++bit) place += (k / parts >> bit & 1) != 0 ? entry(1 + bit) : 0;
      place[k % parts * K::part_stride] = sums[k];
    }
  }

 private:
  [[nodiscard]] FJ_INLINE unsigned word_of(int entry) const {
    const int half = entries_in_head + entry;
    return words[half / entries_in_pair].word[half % entries_in_pair / 2];
  }
  [[nodiscard]] FJ_INLINE Chunk<Real>* chunk_at(int field, int row) const {
    return reinterpret_cast<Chunk<Real>*>(memory.chunks.plus_half(word_of(field), field % 2, chunk_bytes) +
                                          row * row_bytes);
  }
};

template <int count, class Real>
FJ_INLINE void clear(Real* sums) {
  FJ_UNROLL
  for (int k = 0; k < count; ++k) sums[k] = 0;
}

/// A thread's place in the steps of its warp.
template <class K>
struct StepCursor {
  const WordPair* place;
  WordPair pairs[K::pairs_ahead];  ///< the first of the step there

  [[nodiscard]] FJ_INLINE WordPair pair(int k) const {
    return k < K::pairs_ahead ? pairs[k % K::pairs_ahead] : load_whole(place[k * K::tiles]);
  }

  /// The table begins with the place of each warp's steps.
  static FJ_INLINE const WordPair* first_step(const Job& job) {
    const unsigned warp = FJ_THREAD / (K::tiles * K::cell);
    return job.warp_steps + job.warp_steps[warp].word[0] + tile_of_thread<K>();
  }

  FJ_INLINE void move_to(const WordPair* step) {
    place = step;
    FJ_UNROLL
    for (int k = 0; k < K::pairs_ahead; ++k) pairs[k] = load_whole(step[k * K::tiles]);
  }

  /// Calls `make(run, fetched)` for each step up to the end of a level, and gives the last head.
  template <class Make>
  FJ_INLINE unsigned run_level(bool is_wanted, Make make) {
    const unsigned mask = hidden_from_compiler(is_wanted ? ~0U : ~run_mask);
    for (;;) {
      // The mask also frees the head's register for the next, which else would be awaited at once, and moved.
      StepCursor fetched = *this;
      const unsigned head = fetched.pairs[0].word[0] &= mask;
      move_to(place + (head >> pairs_shift & pairs_mask) * K::tiles);
      make(head & run_mask, fetched);
      if ((head & last_of_level) != 0) return head;
    }
  }
};

/// Copies the inputs of a page to shared memory, while the threads go on with their work.
template <class K>
struct NextInputs {
  const Job& job;
  Count first;  ///< event
  double* inputs;

  FJ_INLINE void begin_copy() const {
    for_each([&](unsigned k, Count event) {
      if (k < 4 * K::legs * K::cell && !K::boosts) {
        const int component = 4 * job.positions[k / K::cell / 4] + k / K::cell % 4;
        begin_copy_to_shared(inputs + k,
                             job.momenta + component * job.component_stride + event * job.event_stride);
      } else if (k >= 4 * K::legs * K::cell && job.in.alpha_s != nullptr) {
        begin_copy_to_shared(inputs + k, job.in.alpha_s + event);
      } else {
        inputs[k] = load_input<K>(job, event, k / K::cell);
      }
    });
  }

  FJ_INLINE void end_copy() const {
    end_copies_to_shared();
    for_each([&](unsigned k, Count) {
      if (k >= 4 * K::legs * K::cell && job.in.alpha_s != nullptr) inputs[k] *= four_pi;
    });
  }

 private:
  /// Events beyond the batch repeat its last.
  template <class Visit>
  FJ_INLINE void for_each(Visit visit) const {
    if (first >= job.count) return;
    const unsigned rank = K::threads - 1 - FJ_THREAD;
    const Count event = first + rank % K::cell < job.count ? first + rank % K::cell : job.count - 1;
    for (unsigned k = rank; k < PageMemory<K>::input_count; k += K::threads) visit(k, event);
  }
};

/// What a block does with one page.
template <class K>
struct TilePage : PageEvent<K> {
  using Real = typename K::Real;
  const TileMemory<K>& memory;
  StepCursor<K>& cursor;
  NextInputs<K> next;

  FJ_INLINE void run_steps(unsigned slice) const {
    const bool wants_currents = (this->job.phases & phase_currents) != 0;
    if (slice == 0) {
      const int shift = static_cast<int>(event_of_thread<K>() - FJ_THREAD % K::cell);
      const PageEvent<K> own{this->job, {}, this->inputs + shift, this->event + shift};
      cursor.run_level(wants_currents, [&](unsigned run, const auto& fetched)
                                           FJ_INLINE_LAMBDA { K::make_seed(run, memory, fetched, own); });
      FJ_BARRIER();
      // Nobody reads those of the page before any more.
      next.begin_copy();
    }
    for (unsigned head = 0; (head & last_of_currents) == 0;) {
      Real sums[K::sum_size] = {};
      head = cursor.run_level(wants_currents, [&](unsigned run, const auto& fetched) FJ_INLINE_LAMBDA {
        K::make_current(run, memory, fetched, sums);
      });
      FJ_BARRIER();
    }
    if (slice == 0) next.end_copy();
    run_amplitudes();
  }

 private:
  FJ_INLINE void run_amplitudes() const {
    const bool is_wanted = (this->job.phases & phase_amplitudes) != 0;
    Real sums[K::amplitude_sums] = {};
    cursor.run_level(is_wanted, [&](unsigned run, const auto& fetched)
                                    FJ_INLINE_LAMBDA { K::make_amplitude(run, memory, fetched, sums); });
    FJ_BARRIER();
    if constexpr (K::overwrites) {
      // All amplitudes are in registers now, and no current is read again.
      cursor.run_level(is_wanted, [&](unsigned run, const auto& fetched)
                                      FJ_INLINE_LAMBDA { K::overwrite(run, memory, fetched, sums); });
      FJ_BARRIER();
    }
  }
};

/// After the part of shared memory that all pages have come the slots, the result cells unless there are
/// per-event outputs, and the rows of chunks.
template <class K>
FJ_INLINE void run_gpu_tiles(const Job& job, double* shared) {
  using Real = typename K::Real;
  using Slot = typename K::Slot;
  const PageMemory<K> pages{shared};
  const unsigned lane = FJ_THREAD % K::cell, own = event_of_thread<K>();
  Slot* const slots = reinterpret_cast<Slot*>(pages.end_of_memory());
  Real* const results = reinterpret_cast<Real*>(slots + K::slot_room);
  Real* const rows = results + K::result_room;
  for (unsigned k = FJ_THREAD; k < K::slots; k += K::threads)
    slots[k] = static_cast<const Slot*>(job.slots)[k];
  TileMemory<K> memory{SharedAddress(reinterpret_cast<char*>(rows) + own * chunk_bytes), rows + own,
                       results + own, slots};
  const WordPair* const first_step = StepCursor<K>::first_step(job);
  StepCursor<K> cursor;
  cursor.move_to(first_step);
  const NextInputs<K> at_first{job, Count{FJ_BLOCK} * K::cell, pages.inputs(0)};
  at_first.begin_copy();
  at_first.end_copy();
  FJ_BARRIER();
  unsigned turn = 0;
  for (Count first = at_first.first; first < job.count; first += FJ_BLOCKS * K::cell, turn ^= 1U) {
    // The steps end with a copy of their start.
    cursor.place = first_step;
    const TilePage<K> work{
        {job, {nullptr, results + lane, rows + lane}, pages.inputs(turn) + lane, first + lane},
        memory,
        cursor,
        {job, first + FJ_BLOCKS * K::cell, pages.inputs(turn ^ 1U)}};
    if constexpr (K::for_events) {
      Real* const weights = weight_page<K>(job, first);
      memory.results = weights + own;
      FJ_NO_UNROLL
      for (unsigned slice = 0; slice < K::slices; ++slice) {
        work.run_steps(slice);
        if ((job.phases & phase_colour_sum) == 0) continue;
        SliceWeigher<K>{job, rows + lane, weights + lane, work.event, slice}.run(
            [&] { return work.normalisation().factor; });
      }
    } else {
      write_gpu_values<K>(work, {job, rows, rows, nullptr}, pages.shares());
    }
  }
}

}  // namespace feynjit::runtime
