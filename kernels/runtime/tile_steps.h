// The steps that a warp goes through in a tiled kernel. The host includes this file too.
//
// A step makes a run of moves, each with a head of 32 bits and then entries of 16. Most entries are the first
// chunk of a field. They lie in pairs of words: first pair 0 of every tile of the warp, then pair 1, and so
// on.
#pragma once

#include "ir/program/portable.h"

namespace feynjit::runtime {

/// A compiler keeps two words in place from their load to their use a step later, and not four.
struct alignas(8) WordPair {
  unsigned word[2];
};

constexpr int chunk_bytes = 16, chunks_in_banks = 8;
constexpr int entries_in_pair = 4, entries_in_head = 2;
/// A thread has up to this many of the next step on their way while it works.
constexpr int most_pairs_ahead = 5;

/// The tiles whose threads are neighbours, in a block of so many events.
FJ_INLINE constexpr int neighbouring_tiles(int events) { return events > 4 ? 1 : (events > 2 ? 2 : 4); }

/// The parts of a head. Only the first of a step has its run, which does nothing if it is 0, and its length.
constexpr unsigned run_mask = 0x7FF;
constexpr unsigned pairs_shift = 11, pairs_mask = 0x3F;
constexpr unsigned slot_shift = 17, slot_mask = 0x7FF;
constexpr unsigned made_move = 1U << 28, negated_move = 1U << 31;
constexpr unsigned last_of_level = 1U << 29, last_of_currents = 1U << 30;

/// Of a move with so many entries.
FJ_INLINE constexpr int pairs_for(int entries) {
  return (entries_in_head + entries + entries_in_pair - 1) / entries_in_pair;
}

}  // namespace feynjit::runtime
