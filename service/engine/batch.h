// The arrays of one evaluate call. The caller owns them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "kernels/runtime/arrays.h"

namespace feynjit {

enum class Memory : std::uint8_t { host, device };

struct Events {
  std::size_t count = 0;
  /// Component mu (E, px, py, pz) of a leg is at event * event_stride + (4 * leg + mu) * component_stride.
  const double* momenta = nullptr;
  std::size_t event_stride = 0;  ///< zero for rows that lie end to end: 4 * legs
  std::size_t component_stride = 1;
  // With one entry for each event. Numbers are those of Process::numbering.
#define FJ_MEMBER(name, Type, ...) const Type* name = nullptr;
  FJ_INPUTS(FJ_MEMBER)
#undef FJ_MEMBER
  Memory memory = Memory::host;  ///< of the results too
  /// With device memory: the caller's stream. The call returns once its work is queued there.
  /// Without one, it returns when the work is done.
  void* stream = nullptr;
  /// The number of the first diagram, helicity and flow, in and out. One less means none.
  std::int32_t first_number = 1;
  /// For device memory, where the caller can't look at a status without waiting. While events with bad
  /// momenta are at most one in a thousand of all so far, they get the value 0, and all of it in the first
  /// channel.
  bool forgives_rare_losses = false;
  /// Inputs of the model for which each event has a value of its own, in a row of `parameters`. They take the
  /// place of the param card's, in all that depends on them. Each list of names has kernels of its own.
  std::span<const std::string> parameter_names = {};
  const double* parameters = nullptr;
};

/// An array with a row for each event. Entry k of a row is at event * event_stride + k * entry_stride.
struct ResultRows {
  double* data = nullptr;
  std::size_t event_stride = 0;  ///< zero for rows that lie end to end
  std::size_t entry_stride = 1;
};

/// All but the values are optional, and those too if only outputs for one helicity are asked for. What is not
/// asked for costs nothing. Without the status, an event in
/// host memory with bad momenta, too large an alpha_s, or a bad number or random number is a UserError.
struct Results {
#define FJ_ONE(name, Type, ...) Type* name = nullptr;
#define FJ_ROWS(name, ...) ResultRows name;
  FJ_OUTPUTS(FJ_ONE, FJ_ROWS)
#undef FJ_ONE
#undef FJ_ROWS
};

/// RAMBO events in the centre-of-mass frame, each with its own alpha_s. Event `first + i` depends on its
/// number and the seed alone.
struct RandomEvents {
  std::size_t count = 0;
  std::uint64_t first = 0, seed = 1;
  double energy = 0;  ///< of the collision; a decay takes its parent's mass instead
};

}  // namespace feynjit
