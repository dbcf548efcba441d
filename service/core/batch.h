// The arrays of one evaluate call. The caller owns them all.
#pragma once

#include <cstddef>
#include <cstdint>

namespace feynjit {

enum class Memory : std::uint8_t { host, device };

enum class EventStatus : std::uint8_t {
  ok = 0,
  bad_input = 1,   ///< a momentum or alpha_s is NaN or infinite, or alpha_s is negative. The value is NaN
  not_finite = 2,  ///< the input is finite and the value is not, as on a pole without a width
};

struct Events {
  std::size_t count = 0;
  /// Component mu (E, px, py, pz) of a leg is at event * event_stride + (4 * leg + mu) * component_stride.
  const double* momenta = nullptr;
  std::size_t event_stride = 0;  ///< zero for rows that lie end to end: 4 * legs
  std::size_t component_stride = 1;
  const double* alpha_s = nullptr;  ///< one for each event; null for the param card's
  Memory memory = Memory::host;     ///< of the results too
  /// With device memory: the caller's stream. The call returns once its work is queued there.
  /// Without one, it returns when the work is done.
  void* stream = nullptr;
};

struct Results {
  double* values = nullptr;
  EventStatus* status = nullptr;  ///< optional
  double* orders = nullptr;  ///< optional: a row for each event, a column for each of Summary::squared_orders
};

/// RAMBO events in the centre-of-mass frame, each with its own alpha_s. Event `first + i` depends on its
/// number and the seed alone.
struct RandomEvents {
  std::size_t count = 0;
  std::uint64_t first = 0, seed = 1;
  double energy = 0;  ///< of the collision; a decay takes its parent's mass instead
};

}  // namespace feynjit
