// The numbers of an event that a matrix element depends on.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>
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

/// The numbers that no matrix element depends on. One that can't be read is NaN, or else zero.
struct Details {
  struct OfEntry {
    int last_mother = 0, colour = 0, anticolour = 0;
    double mass = 0;
  };

  double scale = 0, alpha_qed = 0;
  std::vector<OfEntry> entries;
  std::vector<std::pair<std::string_view, double>> weights;  ///< by their ids, which lie in the chunk
};

/// Overwrites both with one event of the chunk. Throws UserError if it is damaged.
void parse_in_full(const Chunk& chunk, std::size_t index, Event& event, Details& details);

/// Overwrites `events` with those of the chunk. Throws UserError, naming the first event that is damaged.
void parse_events(const Chunk& chunk, std::vector<Event>& events, ThreadPool& pool);

}  // namespace feynjit::lhe
