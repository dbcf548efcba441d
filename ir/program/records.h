// The records of a program's tables. Kernels include this file too.
#pragma once

#include "ir/program/portable.h"

namespace feynjit {

/// An address counts cells: one real number for each of the events that are worked on together.
/// With this bit it lies among the values that later groups need; without, in memory that the next group
/// reuses.
constexpr unsigned stored_bit = 1U << 31;

/// The head of a call holds its routine in these low bits, and its first slot above them.
constexpr unsigned routine_bits = 12;
FJ_INLINE unsigned routine_of(unsigned head) { return head % (1U << routine_bits); }

/// A map has this many entries for each state, and starts at a multiple of that: one load fetches them all.
constexpr int map_width(int operands) { return operands <= 2 ? 2 : (operands + 3) / 4 * 4; }

/// A call is its head, the start of its map, and the address of each operand, padded to whole quads.
/// Entry `state * map_width + k` of the map is where operand k has its field for that state of the result.
struct alignas(16) Quad {
  unsigned word[4];
};

/// The quads that follow the call of a routine that spreads its sums: the currents or amplitudes that get
/// them.
struct Targets {
  const Quad* start;

  /// The first ones add the sums, and the others subtract them.
  [[nodiscard]] FJ_INLINE unsigned adding() const { return start->word[0]; }
  [[nodiscard]] FJ_INLINE unsigned count() const { return start->word[1]; }
  [[nodiscard]] FJ_INLINE const unsigned* addresses() const {
    return reinterpret_cast<const unsigned*>(start) + 2;
  }
  [[nodiscard]] FJ_INLINE unsigned quads() const { return (count() + 5) / 4; }
};

/// One seed, one current or one amplitude.
struct alignas(16) Task {
  unsigned out;
  unsigned first_quad, end_quad;  ///< of its calls
  unsigned head;      ///< of a seed's routine or a current's last one; 1 if an amplitude is added to
  unsigned fixed[2];  ///< the operands of a current's last routine
  unsigned legs;      ///< whose momenta a seed adds up
  unsigned padding;
};

/// Turns the amplitudes (a, b) of two real polarisations into those of two helicities: a + i twist b and
/// a - i twist b, each with its sign and over the root of two.
struct Rotation {
  int distance;  ///< from the column of a to that of b
  int twist, first_sign, second_sign;
};

constexpr int most_rotations = 3;

/// Rotations of different legs, which are done together in registers.
struct RotationPass {
  unsigned first, count;  ///< in the list of the columns that are an `a` for all of them
  int size;
  Rotation rotations[most_rotations];
};

enum class StepKind : unsigned { seeds, currents, amplitudes };

/// Tasks that don't depend on each other, and have equally many states.
struct Step {
  StepKind kind;
  unsigned first_task, tasks, states;
  unsigned ends_level;  ///< the next step may read what this one and those before it wrote
};

/// The inputs of a seed's routine. The normalisation has the same, and unrolled code has the legs' momenta
/// from `input_legs` on. In a kernel for one helicity, the legs' states follow those.
constexpr int input_momentum = 0;  ///< outgoing
constexpr int input_total = 4;     ///< the sum of the incoming momenta
constexpr int input_coupling = 8;  ///< 4 pi alpha_s
/// In a kernel for one helicity: which of its own an external leg has, from 1. Zero makes the amplitude zero.
constexpr int input_state = 9;
constexpr int input_legs = 10;

/// Makes an event of one subprocess into the inputs of a program for another crossing of it.
struct Crossing {
  int legs[16];      ///< for each of the program's legs, that of the event
  double signs[16];  ///< of its momentum: -1 if it changes sides
  double factor;     ///< of every output
};

}  // namespace feynjit
