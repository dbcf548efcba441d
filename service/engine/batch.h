// The arrays of one evaluate call. The caller owns them all.
#pragma once

#include <cstddef>
#include <cstdint>

namespace feynjit {

enum class Memory : std::uint8_t { host, device };

enum class EventStatus : std::uint8_t {
  ok = 0,
  bad_input = 1,          ///< a momentum is NaN or infinite, or alpha_s lies outside [0, 1]. The value is NaN
  not_finite = 2,         ///< the input is finite and the value is not, as on a pole without a width
  bad_channel = 3,        ///< for this and those below, values are NaN and nothing is picked
  bad_random_number = 4,  ///< outside [0, 1]
  bad_helicity = 5,
  bad_momenta = 6,  ///< a leg is far off its mass shell, or momentum is far from conserved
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

  // Optional, with one entry for each event. Numbers are those of Process::numbering.
  const std::int32_t* channel = nullptr;  ///< a diagram that is a channel, or none
  const std::int32_t* colour_channel =
      nullptr;  ///< unless it is none, it replaces `channel` in the pick of a colour
  const std::int32_t* helicity = nullptr;   ///< for Results::at_helicity
  const double* random_helicity = nullptr;  ///< these three lie in [0, 1], and are 0.5 if absent
  const double* random_colour = nullptr;
  const double* random_diagram = nullptr;
  /// The number of the first diagram, helicity and flow, in and out. One less means none.
  std::int32_t first_number = 1;
};

/// An array with a row for each event. Entry k of a row is at event * event_stride + k * entry_stride.
struct ResultRows {
  double* data = nullptr;
  std::size_t event_stride = 0;  ///< zero for rows that lie end to end
  std::size_t entry_stride = 1;
};

/// All but the values are optional, and what is not asked for costs nothing.
struct Results {
  double* values = nullptr;
  /// Without it, an event in host memory with bad momenta, too large an alpha_s, or a bad number or random
  /// number is a UserError.
  EventStatus* status = nullptr;
  double* orders = nullptr;  ///< a row for each event, a column for each of Summary::squared_orders
  double* errors = nullptr;  ///< an estimate of the relative rounding error of each value

  double* weighted = nullptr;     ///< the value times the share of the event's channel
  double* at_helicity = nullptr;  ///< the part of the value that has the event's helicity
  std::int32_t* helicity = nullptr;
  std::int32_t* colour = nullptr;  ///< among the flows that the channel allows; none without a channel
  /// Picked by the shares, unless the event names its channel. It then serves as the channel.
  std::int32_t* diagram = nullptr;
  ResultRows shares;           ///< of each diagram; zero for those that are not channels
  ResultRows helicity_values;  ///< the parts of the value
  /// For each helicity and in that for each flow: the real and the imaginary part of the flow's coefficient.
  ResultRows amplitudes;
};

/// RAMBO events in the centre-of-mass frame, each with its own alpha_s. Event `first + i` depends on its
/// number and the seed alone.
struct RandomEvents {
  std::size_t count = 0;
  std::uint64_t first = 0, seed = 1;
  double energy = 0;  ///< of the collision; a decay takes its parent's mass instead
};

}  // namespace feynjit
