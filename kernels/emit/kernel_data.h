// The constant arrays that a kernel reads beside the program's tables, and the size of its memory.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "ir/passes/match_numbering.h"
#include "kernels/emit/correlation_data.h"
#include "kernels/emit/kernel_shape.h"

namespace feynjit {

using Bytes = std::vector<std::byte>;

inline std::size_t round_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit * unit; }

/// Adds cells to a page, and gives the first. They are whole cache lines, whatever the size of a cell.
inline runtime::Count take_cells(runtime::Tables& tables, std::size_t cells) {
  return std::exchange(tables.page_cells, tables.page_cells + round_up(cells, 32));
}

/// As floats or as doubles.
Bytes pack_numbers(std::span<const double> numbers, std::size_t bytes_each);

struct ColourData {
  std::vector<runtime::ColourBlock> blocks;
  std::vector<unsigned> output_starts;
  /// In panels, or for BLAS as square matrices, row by row.
  Bytes matrix;
};

/// Without `entry_bytes`, the entries have the precision that the kernel wants.
ColourData pack_colour(const Program& program, const KernelShape& shape, std::size_t entry_bytes = 0);

/// The lists that runtime::Tables describes.
struct NumberingData {
  std::vector<int> helicity_columns, flow_rows, channel_cells, allowed_starts, allowed_flows;
  std::size_t combinations = 0;
  std::vector<int> live_combinations;
  std::vector<unsigned char> leg_states;
};

NumberingData pack_numbering(const Program& program, const MatchedNumbering& matched);

/// The rows of a panel, up to `most`, that waste the least on the zeros above the diagonal and on loads.
int choose_panel_rows(const ColourPlan& plan, int most);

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
  tables.places = place(program.colour.places);
  point_at_correlations(tables, program, place);
  if (!program.events) return;
  tables.rotation_passes = place(program.events->rotation_passes);
  tables.rotated_columns = place(program.events->rotated_columns);
  tables.channel_steps = place(program.events->on_demand.steps);
  tables.channel_starts = place(program.events->on_demand.starts);
}

void point_at_numbering(runtime::Tables& tables, const NumberingData& data, const auto& place) {
  tables.helicities = static_cast<int>(data.helicity_columns.size());
  tables.flows = static_cast<int>(data.flow_rows.size());
  tables.diagrams = static_cast<int>(data.channel_cells.size());
  tables.helicity_columns = place(data.helicity_columns);
  tables.flow_rows = place(data.flow_rows);
  tables.channel_cells = place(data.channel_cells);
  tables.allowed_starts = place(data.allowed_starts);
  tables.allowed_flows = place(data.allowed_flows);
  tables.combinations = static_cast<int>(data.combinations);
  tables.live_count = static_cast<int>(data.live_combinations.size());
  tables.live_combinations = place(data.live_combinations);
  tables.leg_states = place(data.leg_states);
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

}  // namespace feynjit
