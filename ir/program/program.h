// What a back end runs: small routines, and tables that say on what to call them.
#pragma once

#include <optional>

#include "ir/program/colour_plan.h"
#include "ir/program/correlation_plan.h"
#include "ir/program/event_layout.h"
#include "ir/program/gradient_code.h"
#include "ir/program/helicity_choice.h"
#include "ir/program/precision.h"
#include "ir/program/records.h"
#include "ir/program/rounding.h"
#include "ir/program/routine_writer.h"

namespace feynjit {

constexpr int most_tile = 16;

inline bool has_single(Precision precision) {
  return precision == Precision::mixed || precision == Precision::fp32;
}

/// How a schedule wants memory laid out.
struct Layout {
  /// This many consecutive states of a current lie side by side, component by component. A power of two.
  int interleave = 1;
  /// A call of an amplitude works on up to this many states at once. A power of two.
  int tile = 1;
  int events = 0;  ///< that lie side by side in each cell; zero if the kernel's vectors decide
  /// The amplitudes are computed and their colours summed in up to this many turns, each for its own states,
  /// so that they stay in a cache. A power of two. It takes one group, and no per-event outputs.
  int slices = 1;
  /// Costs a few products, and halves the routines.
  bool signs_in_slots = false;
  /// For workers that take a state each: neighbouring states are neighbouring cells, in amplitudes too.
  /// Otherwise the states of a tile are.
  bool states_side_by_side = false;
  /// This many states run in lockstep. Amplitudes with fewer are ordered by routine, so as not to diverge.
  int states_in_lockstep = 1;
  /// Unless it is zero, a row of amplitudes takes an odd multiple of this many cells.
  int row_unit = 0;
  /// A product is summed by itself, and then added to its amplitude. With few sums in a tile, each step would
  /// otherwise wait for the one before.
  bool products_apart = false;
  /// The states of vectors and tensors are the lowest digits, so that slices keep their rotations together.
  bool rotated_legs_lowest = false;
  /// Densities pass through the vertices of a channel in place of states. See weigh_channels.
  bool channels_by_densities = false;
  /// With those, a page of few events weighs only their own channels, and the sum over all.
  bool channels_on_demand = false;
  /// The groups leave their currents, and the last takes the products of all. That writes each amplitude
  /// once.
  bool products_last = false;
  /// A call may add to several tasks, which must then run one after the other. See share_calls.
  bool shares_calls = false;

  /// Of the first component of a state, for a field of `size` real numbers. The others follow `interleave`
  /// apart.
  [[nodiscard]] int offset(int size, int state) const {
    return state / interleave * interleave * size + state % interleave;
  }
};

struct Routine {
  Code code;
  int mapped = 0, fixed = 0;  ///< operands: those that depend on the state come first
  int size = 0;               ///< of the field that a current's last routine writes
  int sums = 0;               ///< that such a routine reads
  /// If not zero, the map has two entries a state: one for this many operands, and one for the other mapped
  /// ones.
  int split = 0;
  int spreads = 0;  ///< if not zero, it has this many sums of its own, which then go to its Targets

  [[nodiscard]] int map_entry(int state, int operand) const {
    return split == 0 ? state * map_width(mapped) + operand : 2 * state + (operand < split ? 0 : 1);
  }
  /// Whether it only writes its sums as they are, side by side.
  [[nodiscard]] bool copies_sums() const;
  [[nodiscard]] int quads() const { return (2 + mapped + fixed + 3) / 4; }
  bool operator==(const Routine&) const = default;
  [[nodiscard]] std::size_t hash() const { return code.hash(); }
};

/// A row of amplitudes has a column for each sector, state, and real or imaginary part.
struct AmplitudeLayout {
  int sums = 1;    ///< the columns that one call adds to: the tile's states, times one or two parts
  int states = 1;  ///< of the legs outside the tile, in one slice
  int slices = 1;
  int columns = 0, row_stride = 0;
  int state_stride = 1, sum_stride = 1;
};

struct Program {
  Precision precision = Precision::fp64;
  Layout layout;
  int legs = 0, incoming = 0, outputs = 1;
  bool in_rest_frame = false;  ///< its inputs are boosted into that of the incoming legs
  bool is_crossable = false;   ///< its inputs come through a Crossing
  bool has_terms = false;      ///< its outputs are those of a polynomial: see runtime::Terms
  Constants constants;
  std::vector<Slot> slots;

  /// Seeds are what depends on momenta alone: external states, momentum sums, denominators, powers of g_s.
  std::vector<Routine> seeds, terms, finishes, products;
  std::vector<Quad> calls;
  std::vector<unsigned> maps;
  std::vector<Task> tasks;
  std::vector<Step> steps;
  std::vector<unsigned> group_starts;  ///< in `steps`, and then their end
  unsigned local_cells = 0, stored_cells = 0;
  /// The first stored cells: what the estimate of the error needs, and then each channel's squared amplitude.
  unsigned result_cells = 0;
  int sum_size = 1;  ///< the most accumulators that a current needs
  AmplitudeLayout amplitudes;
  ColourPlan colour;
  Code normalisation;  ///< the factor of every output

  /// Replaces the loops of a small colour sum: see unroll_colour_sum.
  std::optional<Code> column_sum;
  std::optional<EventLayout> events;
  std::optional<ColourCorrelations> colour_correlations;
  std::optional<SpinCorrelations> spin_correlations;
  std::optional<HelicityChoice> one_helicity;
  std::optional<RoundingModel> rounding;
  std::size_t channels = 0, helicities = 0;

  /// The groups and the colour sum as one piece of code, with a result for each output and each result cell.
  /// It replaces the tables.
  std::optional<Code> unrolled;
  /// If there are any, the kernel has these values in place of the slots that unrolled code reads.
  std::vector<double> frozen_slots;
  std::optional<ParameterCode> parameter_code;  ///< if inputs of the model vary
  std::optional<GradientCode> gradient;

  struct Counts {
    std::uint64_t currents = 0, stored_currents = 0;
    std::uint64_t current_operations = 0, amplitude_operations = 0, colour_operations = 0;
  } counts;

  [[nodiscard]] std::size_t amplitude_cells() const {
    return static_cast<std::size_t>(colour.rows()) * amplitudes.row_stride;
  }
  /// Of unrolled code.
  [[nodiscard]] int input_count() const { return input_legs + (one_helicity ? 5 : 4) * legs; }
  [[nodiscard]] bool can_be_frozen() const {
    return unrolled && precision != Precision::quad && !parameter_code && !gradient;
  }
  /// The parameters that each event brings. If there are any, it has slots of its own.
  [[nodiscard]] std::size_t event_parameters() const {
    return parameter_code ? parameter_code->inputs.of_events.size() : 0;
  }
  [[nodiscard]] std::size_t wrt() const { return parameter_code ? parameter_code->inputs.wrt.size() : 0; }
  /// With the numbers that the parameter code reads.
  [[nodiscard]] std::size_t slot_count() const {
    return slots.size() + (parameter_code ? parameter_code->number_count : 0);
  }
  /// For one event.
  [[nodiscard]] std::uint64_t operations() const;
  /// In quad precision each slot is a Twofold: two numbers.
  [[nodiscard]] std::vector<double> slot_values(const Parameters& parameters, const Model& model) const;
};

std::string to_text(const Program& program);

}  // namespace feynjit
