// The one argument of every kernel. The host includes this file too.
#pragma once

#include "ir/program/records.h"

namespace feynjit::runtime {

using Count = unsigned long long;

/// The parts of the calculation that a launch performs.
constexpr unsigned phase_currents = 1, phase_amplitudes = 2, phase_transform = 4, phase_colour_sum = 8;
constexpr unsigned all_phases = 15;

/// The values of EventStatus.
constexpr unsigned char status_ok = 0, status_bad_input = 1, status_not_finite = 2;

enum class ColourMethod : unsigned char { kernel, blas, tensor };

struct alignas(16) ColourBlock {
  unsigned first_row, size;
  unsigned matrix;       ///< its first entry
  unsigned product_row;  ///< where BLAS leaves its product with the rows
};

/// What is the same in every call. Unrolled code needs only the slots.
struct Tables {
  const double* wide_slots;
  const void* slots;  ///< the same in the precision of the currents

  const Quad* calls;
  const unsigned* maps;
  const Task* tasks;
  const Step* steps;
  const ColourBlock* blocks;
  const unsigned* output_starts;  ///< in `blocks`, and then their end
  const void* matrix;
  unsigned first_step, end_step;
  unsigned orbits;

  /// A page is the events that are worked on together. Its memory starts with the stored currents, and has
  /// the rest at these cells. Each GPU block has a page of memory, unless the pages must outlast the launch.
  Count page_cells, amplitudes_at, transformed_at, products_at;
  bool keeps_pages;
  Count local_cells;

#if __cplusplus >= 202002L
  bool operator==(const Tables&) const = default;
#endif
};

struct Job : Tables {
  const double* momenta;
  const double* alpha_s;  ///< may be null
  double* values;
  double* orders;         ///< may be null
  unsigned char* status;  ///< may be null
  Count count, event_stride, component_stride;
  double default_alpha_s;
  int positions[16];  ///< of each leg in an event
  unsigned phases;

  void* pages;
  void* local;  ///< where it is not a GPU's shared memory

#if __cplusplus >= 202002L
  bool operator==(const Job&) const = default;
#endif
};

}  // namespace feynjit::runtime
