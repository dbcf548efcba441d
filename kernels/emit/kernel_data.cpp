#include "kernels/emit/kernel_data.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

namespace feynjit {
namespace {

using runtime::ColourMethod;

void append_matrix(const ColourPlan::Block& block, const KernelShape& shape, double scale,
                   std::vector<double>& entries) {
  const auto append = [&](int i, int j) {
    entries.push_back(scale * static_cast<double>(block.entry(i, j)));
  };
  if (shape.colour_method == ColourMethod::blas) {
    for (int k = 0; k < block.size * block.size; ++k) append(k / block.size, k % block.size);
    return;
  }
  const int rows = shape.panel_rows;
  for (int first = 0; first < block.size; first += rows) {
    if (shape.colour_method != ColourMethod::tensor) {
      for (int k = 0; k < std::min(first + rows, block.size) * rows; ++k) append(first + k % rows, k / rows);
      continue;
    }
    // See ColourRows::sum_on_tensor_cores.
    for (int k = 0; k < (first + rows) * rows; ++k)
      append(first + k % 2 * 8 + k / 2 % 2 * 4 + k % rows / 4, k / rows);
  }
}

/// The triangle plus its transpose, row by row, which takes the rows to their slopes.
void append_both_triangles(const ColourPlan::Block& block, double scale, std::vector<double>& entries) {
  for (int i = 0; i < block.size; ++i) {
    for (int j = 0; j < block.size; ++j)
      entries.push_back(scale *
                        (static_cast<double>(block.entry(i, j)) + static_cast<double>(block.entry(j, i))));
  }
}

/// `take(cells)` gives the place of that many in a page.
void describe_gradient(const Program& program, const KernelShape& shape, runtime::Tables& tables,
                       const auto& take) {
  std::size_t kept_sums = 0;
  for (const Step& step : program.steps) {
    for (unsigned k = 0; step.kind == StepKind::currents && k < step.tasks; ++k) {
      const Routine& finish = program.finishes[routine_of(program.tasks[step.first_task + k].head)];
      if (!finish.copies_sums()) kept_sums += std::size_t{step.states} * finish.sums;
    }
  }
  tables.kept_sums_at = take(kept_sums);
  tables.transformed_at = take(std::size_t{2} * program.colour.rows() * shape.column_tile);
  tables.current_cells = std::exchange(tables.local_cells, 0);
  tables.currents_at = take(tables.current_cells);
  // A cell and its slope must not fall into the same set of a cache.
  constexpr std::size_t shift = 16;
  tables.slopes_at =
      shift + take(shift + tables.current_cells + program.input_count() + program.slots.size());
}

void describe_events(const Program& program, runtime::Tables& tables) {
  tables.pass_count = program.events->rotation_passes.size();
  tables.block_count = program.colour.blocks.size();
  tables.orbits_of_a_class = program.colour.orbits_of_a_class;
  tables.columns = program.amplitudes.columns;
  tables.row_stride = program.amplitudes.row_stride;
  tables.imaginary_offset = program.amplitudes.sum_stride;
  tables.outputs = program.outputs;
  tables.channels = static_cast<int>(program.channels);
  tables.amplitude_factor[0] = program.events->amplitude_factor.real();
  tables.amplitude_factor[1] = program.events->amplitude_factor.imag();
  const EventLayout::OnDemand& on_demand = program.events->on_demand;
  tables.first_optional_step = on_demand.first_step;
  tables.end_optional_step = on_demand.end_step;
  tables.all_channels_at = on_demand.steps.empty() ? 0 : program.result_cells - 2;
}

void pack_states(const HelicityChoice& choice, const Numbering& numbering, NumberingData& data) {
  data.helicity_columns = {0};
  for (int number = 0; std::cmp_less(number, numbering.helicities.size()); ++number) {
    const std::vector<unsigned char> states = choice.states(numbering.helicities[number]);
    if (states[0] != 0) data.live_combinations.push_back(number);
    data.leg_states.insert(data.leg_states.end(), states.begin(), states.end());
  }
}

}  // namespace

Bytes pack_numbers(std::span<const double> numbers, std::size_t bytes_each) {
  Bytes bytes(numbers.size() * bytes_each);
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const auto single = static_cast<float>(numbers[k]);
    std::memcpy(&bytes[k * bytes_each],
                bytes_each == sizeof single ? static_cast<const void*>(&single) : &numbers[k], bytes_each);
  }
  return bytes;
}

ColourData pack_colour(const Program& program, const KernelShape& shape, std::size_t entry_bytes) {
  ColourData data{.output_starts = std::vector<unsigned>(program.outputs + 1)};
  std::vector<double> entries;
  unsigned product_row = 0;
  for (const ColourPlan::Block& block : program.colour.blocks) {
    entries.resize(round_up(entries.size(), 4));
    data.blocks.push_back({static_cast<unsigned>(block.first_row), static_cast<unsigned>(block.size),
                           static_cast<unsigned>(entries.size()),
                           program.colour.is_by_pairs ? static_cast<unsigned>(block.gap) : product_row});
    product_row += block.size;
    std::fill(data.output_starts.begin() + block.output + 1, data.output_starts.end(), data.blocks.size());
    const double scale = program.colour.entry_scale.value().real();
    if (program.gradient) {
      append_both_triangles(block, scale, entries);
    } else {
      append_matrix(block, shape, scale, entries);
    }
  }
  if (shape.colour_method == ColourMethod::tensor) entry_bytes = sizeof(double);
  data.matrix = pack_numbers(
      entries, entry_bytes != 0
                   ? entry_bytes
                   : std::min(sizeof(double), colour_bytes(program.precision, shape.colour_method)));
  return data;
}

NumberingData pack_numbering(const Program& program, const MatchedNumbering& matched) {
  const auto find = [](const auto& map, const auto& key) { return map.contains(key) ? map.at(key) : -1; };
  NumberingData data{.channel_cells = matched.channels, .allowed_starts = {0}};
  data.combinations = matched.numbering.helicities.size();
  if (program.one_helicity) pack_states(*program.one_helicity, matched.numbering, data);
  if (!program.events) return data;
  for (int& cell : data.channel_cells) cell += cell >= 0 && program.rounding ? rounding_cells : 0;
  for (const std::vector<int>& helicities : matched.numbering.helicities) {
    if (!program.one_helicity)
      data.helicity_columns.push_back(find(program.events->helicity_columns, helicities));
  }
  for (const ColourFlow& flow : matched.flows)
    data.flow_rows.push_back(find(program.events->flow_rows, flow));
  std::vector<std::set<std::uint32_t>> allowed(matched.channels.size());
  for (const Channel& channel : matched.numbering.channels) {
    allowed[channel.diagram - 1] = {channel.flows.begin(), channel.flows.end()};
  }
  for (std::size_t diagram = 0; diagram < allowed.size(); ++diagram) {
    for (const std::uint32_t flow : allowed[diagram])
      data.allowed_flows.push_back(static_cast<int>(flow) - 1);
    data.allowed_starts.push_back(static_cast<int>(data.allowed_flows.size()));
  }
  return data;
}

int choose_panel_rows(const ColourPlan& plan, int most) {
  std::pair<std::uint64_t, int> best(UINT64_MAX, 1);
  for (int rows = 1; rows <= most; ++rows) {
    std::uint64_t cost = 0;
    for (const ColourPlan::Block& block : plan.blocks) {
      for (int first = 0; first < block.size; first += rows)
        cost += std::min(first + rows, block.size) * (rows + 1ULL);
    }
    best = std::min(best, {cost, rows});
  }
  return best.second;
}

runtime::Tables table_outline(const Program& program, const KernelShape& shape) {
  runtime::Tables tables{};
  if (program.unrolled) return tables;
  tables.end_step = static_cast<unsigned>(program.steps.size());
  tables.orbits = program.colour.orbits;
  const auto take = [&tables](std::size_t cells) { return take_cells(tables, cells); };
  take(program.stored_cells);
  if (program.event_parameters() > 0) tables.slots_at = take(program.slots.size());
  tables.local_cells = round_up(program.local_cells, 32);
  tables.amplitudes_at = tables.transformed_at = take(program.amplitude_cells());
  if (program.gradient) {
    describe_gradient(program, shape, tables, take);
    return tables;
  }
  outline_correlations(program, shape, tables);
  const std::size_t narrowing =
      real_bytes(program.precision) / colour_bytes(program.precision, shape.colour_method);
  if (program.events) {
    tables.flow_weights_at = take(program.colour.rows());
    const bool sums_by_block = shape.dialect != Dialect::cpp && !program.column_sum;
    const std::size_t parts = sums_by_block ? program.colour.blocks.size() : program.outputs;
    // A sum in one part takes the place of the first row, unless the spin correlations read that.
    tables.column_sums_at = sums_by_block || parts > 1 || program.spin_correlations
                                ? take(parts * program.amplitudes.columns)
                                : tables.amplitudes_at;
    tables.helicity_weights_at = take(program.helicities);
    describe_events(program, tables);
  } else if (program.column_sum) {
    return tables;
  } else if (shape.dialect == Dialect::cpp) {
    tables.transformed_at =
        take(static_cast<std::size_t>(program.colour.rows()) * shape.staged_columns / narrowing);
  } else if (narrowing > 1 && shape.staged_columns == 0) {
    tables.transformed_at = take((program.amplitude_cells() + 1) / narrowing);
  }
  std::size_t product_rows = 0;
  for (const ColourPlan::Block& block : program.colour.blocks) product_rows += block.size;
  tables.products_at = take(shape.colour_method == ColourMethod::blas
                                ? (product_rows * program.amplitudes.columns + 1) / narrowing
                                : 0);
  return tables;
}

std::size_t sum_cells(const Program& program) {
  std::size_t states = 0;
  for (const Step& step : program.steps) {
    if (step.kind == StepKind::currents) states = std::max<std::size_t>(states, step.states);
  }
  return states * program.sum_size;
}

}  // namespace feynjit
