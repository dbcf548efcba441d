// The one argument of every kernel. The host includes this file too.
#pragma once

#include "ir/program/records.h"
#include "kernels/runtime/portability.h"

namespace feynjit::runtime {

using Count = unsigned long long;

/// The parts of the calculation that a launch performs.
constexpr unsigned phase_currents = 1, phase_amplitudes = 2, phase_transform = 4, phase_colour_sum = 8;
constexpr unsigned all_phases = 15;

/// The values of EventStatus.
constexpr unsigned char status_ok = 0, status_bad_input = 1, status_not_finite = 2;
constexpr unsigned char status_bad_channel = 3, status_bad_random_number = 4, status_bad_helicity = 5;
constexpr unsigned char status_bad_momenta = 6;

constexpr double four_pi = 12.566370614359172954;

enum class ColourMethod : unsigned char { kernel, blas, tensor };

struct alignas(16) ColourBlock {
  unsigned first_row, size;
  unsigned matrix;       ///< its first entry
  unsigned product_row;  ///< where BLAS leaves its product with the rows
};

/// What one warp does at a time: consecutive states of consecutive tasks.
struct alignas(16) Bundle {
  unsigned first_task, first_state;
  unsigned states;  ///< of each task
  unsigned items : 8;
  /// 2^16 / states, rounded up, which spares a division. It is 0 if the bundle lies within one task.
  unsigned inverse_states : 24;
};

/// What is the same in every call. Unrolled code needs only the slots.
struct Tables {
  const void* wide_slots;
  const void* slots;  ///< the same in the precision of the currents

  const Quad* calls;
  const unsigned* maps;
  const Task* tasks;
  const Step* steps;
  const Bundle* bundles;  ///< GPU
  const ColourBlock* blocks;
  const unsigned* output_starts;  ///< in `blocks`, and then their end
  const void* matrix;
  const unsigned* places;  ///< of the transformed rows
  unsigned first_step, end_step;
  unsigned orbits;

  /// A page is the events that are worked on together. Its memory starts with the stored currents, and has
  /// the rest at these cells. Each GPU block has a page of memory, unless the pages must outlast the launch.
  Count page_cells, amplitudes_at, transformed_at, products_at;
  bool keeps_pages;
  Count local_cells;

  // For the per-event outputs.
  const RotationPass* rotation_passes;
  const unsigned* rotated_columns;
  unsigned pass_count, block_count, orbits_of_a_class, columns, row_stride, imaginary_offset;
  int channels;
  Count flow_weights_at, helicity_weights_at, column_sums_at;
  double amplitude_factor[2];

  /// The numbering. Each list goes by its numbers less one, and has -1 for what the program lacks.
  int helicities, flows, diagrams;
  const int *helicity_columns, *flow_rows, *channel_cells;
  const int *allowed_starts, *allowed_flows;  ///< by diagram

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

/// Events and Results say what these mean. All arrays but the momenta and the values may be null.
struct Job : Tables {
  const double *momenta, *alpha_s;
  Count count, event_stride, component_stride;
  double default_alpha_s;
  int positions[16];  ///< of each leg in an event
  double masses[16];  ///< that the inspection holds each leg to
  bool allows_off_shell, allows_large_alpha_s, boosts_only_along_z;
  unsigned phases;
  void* pages;
  void* local;  ///< where it is not a GPU's shared memory
  Rows<double> values, orders, errors;
  Rows<unsigned char> status;

  const int *channel, *colour_channel, *helicity;
  const double *random_helicity, *random_colour, *random_diagram;
  int first_number;
  Rows<double> weighted, at_helicity, shares, helicity_values, amplitudes;
  Rows<int> picked_helicity, picked_colour, picked_diagram;

  FJ_EQUALITY(Job)
};

}  // namespace feynjit::runtime
