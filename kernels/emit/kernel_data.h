// The constant arrays that a kernel reads beside the program's tables, and the size of its memory.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/emit/kernel_shape.h"

namespace feynjit {

using Bytes = std::vector<std::byte>;

/// As floats or as doubles.
Bytes pack_numbers(std::span<const double> numbers, std::size_t bytes_each);

struct ColourData {
  std::vector<runtime::ColourBlock> blocks;
  std::vector<unsigned> output_starts;
  /// In panels, or for BLAS as square matrices, row by row.
  Bytes matrix;
};

ColourData pack_colour(const Program& program, const KernelShape& shape);

/// The rows of a panel, up to `most`, that waste the least on the zeros above the diagonal and on loads.
int choose_panel_rows(const ColourPlan& plan, int most, int step = 1);

/// With the sizes and offsets filled in, for all steps. It has no addresses yet.
runtime::Tables table_outline(const Program& program, const KernelShape& shape);

/// `place(array)` gives the address at which the kernel finds a vector's elements.
void point_at_tables(runtime::Tables& tables, const Program& program, const ColourData& colour,
                     const auto& place) {
  tables.calls = place(program.calls);
  tables.maps = place(program.maps);
  tables.tasks = place(program.tasks);
  tables.steps = place(program.steps);
  tables.blocks = place(colour.blocks);
  tables.output_starts = place(colour.output_starts);
  tables.matrix = place(colour.matrix);
}

/// Split fusion: calls `launch` with a job for each group, and then with one for the colour sum.
void for_each_launch(const runtime::Job& whole, const Program& program, const auto& launch) {
  constexpr unsigned of_groups = runtime::phase_currents | runtime::phase_amplitudes;
  runtime::Job job = whole;
  job.phases = whole.phases & of_groups;
  for (std::size_t group = 1; group < program.group_starts.size(); ++group) {
    job.first_step = program.group_starts[group - 1];
    job.end_step = program.group_starts[group];
    launch(job);
  }
  job.first_step = job.end_step;
  job.phases = whole.phases & ~of_groups;
  if (job.phases != 0) launch(job);
}

/// What a CPU needs after the local cells, to add up the states of one current.
std::size_t sum_cells(const Program& program);

/// Of a GPU block.
std::size_t shared_bytes(const Program& program, const KernelShape& shape);

}  // namespace feynjit
