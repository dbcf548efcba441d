// At the edges of phase space, a generator's rounding now and then leaves a point far off shell or out of
// balance. That must not end a run, while a wrong mass, which spoils many events, must.
#pragma once

#include <cstdint>
#include <span>

namespace feynjit {

class LostEvents {
 public:
  /// Counts a batch. True while those with bad momenta are at most one in a thousand of all so far: the
  /// caller then gives them the value 0. The first of them draws a warning.
  bool are_rare_after(std::span<const std::uint8_t> status);

 private:
  std::uint64_t seen_ = 0, lost_ = 0;
};

}  // namespace feynjit
