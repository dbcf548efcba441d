// The numbers of an event that a matrix element depends on.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "ir/support/thread_pool.h"
#include "service/formats/lhe/chunk.h"

namespace feynjit::lhe {

struct Entry {
  static constexpr int incoming = -1, outgoing = 1, resonance = 2;
  static constexpr int unknown_helicity = 9;

  int pdg = 0, status = 0;
  int mother = 0;                    ///< the first one, counted from 1; zero for none
  int helicity = unknown_helicity;   ///< also where the file has no whole number
  std::array<double, 4> momentum{};  ///< E, px, py, pz

  [[nodiscard]] bool is_external() const { return status == incoming || status == outgoing; }
};

struct Event {
  int process = 0;                 ///< IDPRUP
  double weight = 0, alpha_s = 0;  ///< XWGTUP, and AQCDUP, which is not positive if unknown
  std::vector<Entry> entries;
};

/// Overwrites `events` with those of the chunk. Throws UserError, naming the first event that is damaged.
void parse_events(const Chunk& chunk, std::vector<Event>& events, ThreadPool& pool);

}  // namespace feynjit::lhe
