// The one argument of every kernel. The host includes this file too.
#pragma once

#include "ir/program/records.h"
#include "kernels/runtime/arrays.h"
#include "kernels/runtime/correlation_tables.h"
#include "kernels/runtime/portability.h"
#include "kernels/runtime/tile_steps.h"

namespace feynjit::runtime {

using Count = unsigned long long;

/// The parts of the calculation that a launch performs.
constexpr unsigned phase_currents = 1, phase_amplitudes = 2, phase_transform = 4, phase_colour_sum = 8;
constexpr unsigned all_phases = 15;

constexpr double four_pi = 12.566370614359172954;

enum class ColourMethod : unsigned char { kernel, blas, tensor };

enum class HelicityFrom : unsigned char { sum, input, draw };

struct alignas(16) ColourBlock {
  unsigned first_row, size;
  unsigned matrix;       ///< its first entry
  unsigned product_row;  ///< where BLAS leaves its product with the rows; in a plan by pairs, the gap
};

/// What one warp does at a time: consecutive states of consecutive tasks.
struct alignas(16) Bundle {
  unsigned first_task, first_state;
  unsigned states;  ///< of each task
  unsigned items : 8;
  /// 2^16 / states, rounded up, which spares a division. It is 0 if the bundle lies within one task.
  unsigned inverse_states : 24;
};

/// A line of the cache, which a GPU copies to its stage as a whole.
constexpr unsigned line_bytes = 128, quads_of_a_line = line_bytes / sizeof(Quad), no_line = ~0U;

/// The script of a phase begins with a quad for each warp: the first of its runs' quads, and their end. A run
/// has calls of one task, whose addresses count from the first line. Before them comes a quad with these
/// words, and for a current another with its Task::head and Task::fixed.
constexpr int run_length = 0, run_first_state = 1, run_out = 2, run_completes = 3;
FJ_INLINE constexpr unsigned quads_before_calls(StepKind kind) { return kind == StepKind::currents ? 2 : 1; }

/// What is the same in every call. Unrolled code needs only the slots.
struct Tables {
  const void* wide_slots;
  const void* slots;  ///< the same in the precision of the currents

  const Quad* calls;
  const unsigned* maps;
  const Task* tasks;
  const Step* steps;
  const Bundle* bundles;       ///< GPU
  const WordPair* warp_steps;  ///< of a tiled kernel, in place of all those
  const ColourBlock* blocks;
  const unsigned* output_starts;  ///< in `blocks`, and then their end
  const void* matrix;
  const unsigned* places;  ///< of the transformed rows
  unsigned first_step, end_step;
  unsigned orbits;
  /// See Staging.
  const unsigned *first_phases, *staged_lines;
  const Quad* scripts;

  /// A page is the events that are worked on together. Its memory starts with the stored currents, and has
  /// the rest at these cells. Each GPU block has a page of memory, unless the pages must outlast the launch.
  Count page_cells, amplitudes_at, transformed_at, products_at;
  bool keeps_pages;
  Count local_cells;
  Count slots_at;  ///< if each event has its own
  /// A gradient's page has the currents too, their slopes, and the sums that the way back needs.
  Count currents_at, current_cells, slopes_at, kept_sums_at;

  // For the per-event outputs.
  const RotationPass* rotation_passes;
  const unsigned* rotated_columns;
  unsigned pass_count, block_count, orbits_of_a_class, columns, row_stride, imaginary_offset;
  int channels, outputs;
  Count flow_weights_at, helicity_weights_at, column_sums_at;
  double amplitude_factor[2];
  /// See EventLayout::OnDemand. The sum over the channels and its size are in the cells from
  /// `all_channels_at` on, unless that is 0.
  unsigned first_optional_step, end_optional_step, all_channels_at;
  const Step* channel_steps;
  const unsigned* channel_starts;

  /// The numbering. Each list goes by its numbers less one, and has -1 for what the program lacks.
  int helicities, flows, diagrams;
  const int *helicity_columns, *flow_rows, *channel_cells;
  const int *allowed_starts, *allowed_flows;  ///< by diagram
  /// A kernel for one helicity has one in the lists above, and the numbering's combinations here.
  int combinations, live_count;
  const int* live_combinations;     ///< those that don't vanish
  const unsigned char* leg_states;  ///< a row for each combination

  ColourCorrelationTables colour_correlations;
  SpinCorrelationTables spin_correlations;

  FJ_EQUALITY(Tables)
};

constexpr unsigned stage_padding = 4;

/// A result with `width` entries for each event. It may be null.
template <class T>
struct Rows {
  T* data;
  Count event_stride, entry_stride, width;

  FJ_EQUALITY(Rows)
};

struct JobInputs {
#define FJ_MEMBER(name, Type, ...) const Type* name;
  FJ_INPUTS(FJ_MEMBER)
#undef FJ_MEMBER
  FJ_EQUALITY(JobInputs)
};

struct JobOutputs {
#define FJ_MEMBER(name, Type, ...) Rows<Type> name;
  FJ_OUTPUTS(FJ_MEMBER, FJ_MEMBER)
#undef FJ_MEMBER
  FJ_EQUALITY(JobOutputs)
};

/// Events and Results say what these mean. All arrays but the momenta and the values may be null.
struct Job : Tables {
  const double* momenta;
  Count count, event_stride, component_stride;
  const double* parameters;  ///< a row for each event
  Count parameter_count;
  double default_alpha_s;
  int positions[16];         ///< of each leg in an event
  double masses[16];         ///< of each leg, with their signs
  const Crossing* crossing;  ///< for a crossable program, on a CPU
  bool allows_off_shell, allows_large_alpha_s, boosts_only_along_z;
  /// Unless it is the sum, the outputs that usually come from that are those of one helicity.
  HelicityFrom helicity_from;
  unsigned phases;
  /// What a tiled kernel keeps of the heads of its steps. It would work these out from the phases at each
  /// one.
  unsigned current_mask, amplitude_mask;
  void* pages;
  void* local;  ///< where it is not a GPU's shared memory
  int first_number;
  JobInputs in;
  JobOutputs out;

  FJ_EQUALITY(Job)
};

template <class T>
FJ_INLINE void put(const Rows<T>& rows, Count event, Count entry, T value) {
  if (rows.data != nullptr) rows.data[event * rows.event_stride + entry * rows.entry_stride] = value;
}

/// A vector of statuses holds them as doubles.
FJ_INLINE constexpr double as_number(EventStatus status) { return static_cast<int>(status); }

/// An event whose input is good has the status of its value.
FJ_INLINE EventStatus status_of(double of_input, double value) {
  if (of_input != 0) return static_cast<EventStatus>(static_cast<int>(of_input));
  return value * 0 == 0 ? EventStatus::ok : EventStatus::not_finite;
}

}  // namespace feynjit::runtime
