// Runs a tiled program on a GPU. A block keeps K::cell events in shared memory, and a thread computes a tile
// of the states of one task of one event in its registers, so each number that it loads serves many products.
// kernels/schedules/tiles has dealt out the work beforehand.
#pragma once

#include "kernels/runtime/gpu_pages.h"
#include "kernels/runtime/tile_events.h"
#include "kernels/runtime/tile_inputs.h"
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

  /// The entries are the place of the first state, and then what each bit does to it: it adds a distance, and
  /// flips those bits of the place that are in K::flipped_place.
  template <int parts>
  FJ_INLINE void store_amplitudes(const Real* sums) const {
    FJ_UNROLL
    for (int state = 0; state < 1 << (entries - 1); ++state) {
      unsigned place = entry(0);
      FJ_UNROLL
      for (int bit = entries - 2; bit >= 0; --bit) {
        if ((state >> bit & 1) != 0)
          place = (place + (entry(1 + bit) & ~K::flipped_place)) ^ (entry(1 + bit) & K::flipped_place);
      }
      FJ_UNROLL
      for (int part = 0; part < parts; ++part)
        memory.amplitudes[place + part * K::part_stride] = sums[state * parts + part];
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

  /// The table begins with the place of each warp's steps, and of the first that makes seeds.
  static FJ_INLINE const WordPair* first_step(const Job& job, bool of_seeds) {
    const unsigned warp = FJ_THREAD / (K::tiles * K::cell);
    return job.warp_steps + job.warp_steps[warp].word[of_seeds ? 1 : 0] + tile_of_thread<K>();
  }

  FJ_INLINE void move_to(const WordPair* step) {
    place = step;
    FJ_UNROLL
    for (int k = 0; k < K::pairs_ahead; ++k) pairs[k] = load_whole(step[k * K::tiles]);
  }

  /// Calls `make(run, fetched)` for each step up to the end of a level, and gives the last head.
  template <class Make>
  FJ_INLINE unsigned run_level(unsigned mask, Make make) {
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

/// Of the page whose inputs have been copied.
template <class K>
FJ_INLINE void run_seeds(const PageInputs<K>& page, const TileMemory<K>& memory, StepCursor<K>& cursor) {
  const unsigned own = event_of_thread<K>();
  const PageEvent<K> event{page.job, {}, page.inputs + own, page.first + own};
  cursor.run_level(page.first < page.job.count ? page.job.current_mask : ~run_mask,
                   [&](unsigned run, const auto& fetched)
                       FJ_INLINE_LAMBDA { K::make_seed(run, memory, fetched, event); });
}

/// What a block does with one page.
template <class K>
struct TilePage : PageEvent<K> {
  using Real = typename K::Real;
  const TileMemory<K>& memory;
  StepCursor<K>& cursor;
  PageInputs<K> present, next;

  FJ_INLINE void run_steps(unsigned slice) const {
    if (!K::has_seeds_ahead && slice == 0) {
      run_seeds<K>(present, memory, cursor);
      FJ_BARRIER();
    }
    // No thread reads the inputs that these replace any more.
    if (slice == 0) next.begin_copy();
    for (unsigned head = 0; (head & last_of_currents) == 0;) {
      Real sums[K::sum_size] = {};
      head = cursor.run_level(this->job.current_mask,
                              [&](unsigned run, const auto& fetched)
                                  FJ_INLINE_LAMBDA { K::make_current(run, memory, fetched, sums); });
      if (K::has_seeds_ahead && slice == 0 && (head & last_of_currents) != 0) next.end_copy();
      FJ_BARRIER();
    }
    if (!K::has_seeds_ahead && slice == 0) next.end_copy();
    if (K::has_seeds_ahead && slice == K::slices - 1) run_seeds<K>(next, memory, cursor);
    run_amplitudes();
  }

 private:
  FJ_INLINE void run_amplitudes() const {
    Real sums[K::amplitude_sums] = {};
    cursor.run_level(this->job.amplitude_mask, [&](unsigned run, const auto& fetched) FJ_INLINE_LAMBDA {
      K::make_amplitude(run, memory, fetched, sums);
    });
    FJ_BARRIER();
    if constexpr (K::overwrites) {
      // All amplitudes are in registers now, and no current is read again.
      cursor.run_level(this->job.amplitude_mask, [&](unsigned run, const auto& fetched) FJ_INLINE_LAMBDA {
        K::overwrite(run, memory, fetched, sums);
      });
      FJ_BARRIER();
    }
  }
};

/// The sums of one event, which wait until each thread has some. The code that inspects and stores an event
/// is long, and would push the steps out of the instruction cache if it ran after every page.
template <class K>
class WaitingSums {
 public:
  FJ_INLINE void keep(const typename K::Wide* sums) {
    FJ_NO_UNROLL
    for (int k = 0; k < size; ++k) numbers_[k] = sums[k];
  }

  /// The block's pages since the last time begin with the event `first`, and are `stride` apart.
  FJ_INLINE void store(const Job& job, Count first, unsigned stride) const {
    const Count event = first + Count{FJ_THREAD / K::cell} * stride + FJ_THREAD % K::cell;
    if (event >= job.count || (job.phases & phase_colour_sum) == 0) return;
    typename K::Wide sums[size];
    for (int k = 0; k < size; ++k) sums[k] = numbers_[k];
    store_results<K>(job, event, sums, {job, event, Inputs<K>(job, event)});
  }

 private:
  static constexpr int size = K::outputs + (K::with_errors ? rounding_cells : 0);
  volatile typename K::Wide numbers_[size];  // so that they leave the registers to the steps
};

/// Leaves what the picks need in the page's `weights`.
template <class K>
FJ_INLINE void weigh_page(const TilePage<K>& work, TileMemory<K>& memory, typename K::Real* weights) {
  const Job& job = work.job;
  memory.results = weights + event_of_thread<K>();
  FJ_NO_UNROLL
  for (unsigned slice = 0; slice < K::slices; ++slice) {
    work.run_steps(slice);
    if ((job.phases & phase_colour_sum) == 0) continue;
    SliceWeigher<K>{job, work.page.amplitudes, weights + FJ_THREAD % K::cell, work.event, slice}.run();
  }
}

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
  const WordPair* const first_step = StepCursor<K>::first_step(job, false);
  StepCursor<K> cursor;
  cursor.move_to(StepCursor<K>::first_step(job, true));
  const PageInputs<K> at_first{job, Count{FJ_BLOCK} * K::cell, pages.inputs(0)};
  at_first.begin_copy();
  at_first.end_copy();
  FJ_BARRIER();
  if constexpr (K::has_seeds_ahead) {
    run_seeds<K>(at_first, memory, cursor);
    cursor.move_to(first_step);
    FJ_BARRIER();
  }
  const unsigned stride = FJ_BLOCKS * K::cell;
  WaitingSums<K> waiting;
  Count first = at_first.first;
  for (unsigned page = 0; first < job.count; ++page, first += stride) {
    // The steps end with a copy of their start.
    cursor.place = first_step;
    double* const inputs = pages.inputs(page % K::input_pages);
    const TilePage<K> work{{job, {nullptr, results + lane, rows + lane}, inputs + lane, first + lane},
                           memory,
                           cursor,
                           {job, first, inputs},
                           {job, first + stride, pages.inputs((page + 1) % K::input_pages)}};
    if constexpr (K::for_events) {
      weigh_page<K>(work, memory, weight_page<K>(job, first));
    } else if constexpr (K::stores_each_page) {
      write_page<K>(work, {job, rows, rows, nullptr}, pages.shares());
    } else {
      const unsigned place = page % K::workers;
      sum_page<K>(work, {job, rows, rows, nullptr}, pages.shares(), place == FJ_THREAD / K::cell,
                  [&](const typename K::Wide* sums) { waiting.keep(sums); });
      if (place + 1 == K::workers || first + stride >= job.count)
        waiting.store(job, first - Count{place} * stride, stride);
    }
  }
}

}  // namespace feynjit::runtime
