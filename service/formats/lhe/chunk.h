// A stretch of an event file that holds whole events. It needs nothing else, so it can travel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "service/formats/events/kinematics.h"

namespace feynjit::lhe {

/// Positions in a chunk's text.
struct EventText {
  std::size_t begin = 0, end = 0;  ///< of what lies between <event> and </event>
  std::size_t weights_end = 0;     ///< where its </rwgt> or <rwgt/> begins; zero if it has none
  int line = 0;                    ///< of <event> in the file; zero if that is too large for a Location
};

/// The header and the texts of all chunks, end to end, are the file.
struct Chunk {
  std::string file, text;
  std::uint64_t first = 0;  ///< the number of events before it
  std::vector<EventText> events;

  [[nodiscard]] EventPlace place(std::size_t event) const {
    return {file, events[event].line, first + event + 1};
  }
};

}  // namespace feynjit::lhe
