#include "kernels/schedules/gpu_blocks.h"

#include <bit>

#include "kernels/emit/kernel_data.h"

namespace feynjit {

using runtime::ColourMethod;

void check_gpu_knobs(const KernelSpec& spec) {
  const int events = spec.schedule.shape.events_per_block, threads = spec.schedule.shape.threads_per_block;
  if (events != 0 && (events > 32 || !std::has_single_bit(static_cast<unsigned>(events)))) {
    throw UserError({}, "the events of a block must be a power of two up to 32, not {}", events);
  }
  if (threads < 0 || threads > 1024 || threads % 32 != 0) {
    throw UserError({}, "the threads of a block must be a multiple of 32 up to 1024, not {}", threads);
  }
  constexpr int least_shared_kib = 32;
  if (const int asked = spec.schedule.shape.shared_kib; asked != 0 && asked < least_shared_kib)
    throw UserError({}, "a block needs at least {} KiB of shared memory, not {}", least_shared_kib, asked);
  if (spec.target.dialect == Dialect::hip && spec.schedule.colour_sum == ColourSum::blas) {
    throw UserError({}, "a colour sum by hipBLAS is not supported; use the one in the kernel");
  }
  if (spec.schedule.colour_sum != ColourSum::tensor) return;
  if (spec.target.compute_capability() < 80) {
    throw UserError({}, "a colour sum on tensor cores needs CUDA and sm_80 or later, not {}",
                    spec.target.gpu_architecture);
  }
  if (events > most_events_on_tensor_cores) {
    throw UserError({}, "a colour sum on tensor cores takes at most {} events a block",
                    most_events_on_tensor_cores);
  }
}

std::size_t page_memory_bytes(const Program& program, int threads, int events, int input_pages) {
  const std::size_t inputs = input_pages * round_up((4 * program.legs + 1) * events, 16);
  const std::size_t shares = round_up(threads / warp_size * events, 16);
  return shares * std::max(sizeof(double), real_bytes(program.precision)) + inputs * sizeof(double);
}

std::string_view name_of(ColourMethod method) {
  constexpr std::array<std::string_view, 3> names = {"kernel", "blas", "tensor"};
  return names[static_cast<std::size_t>(method)];
}

ColourMethod colour_method(int orbits, const KernelSpec& spec) {
  if (spec.schedule.colour_sum == ColourSum::blas) return ColourMethod::blas;
  if (spec.schedule.colour_sum == ColourSum::tensor) return ColourMethod::tensor;
  // Only the cards with much shared memory have fast tensor cores for doubles.
  const bool tensor_cores_win = spec.schedule.colour_sum == ColourSum::automatic && orbits >= 12 &&
                                spec.request.precision != Precision::fp32 &&
                                spec.request.precision != Precision::quad &&
                                spec.target.shared_memory() > 100 * kib &&
                                spec.schedule.shape.events_per_block <= most_events_on_tensor_cores;
  return tensor_cores_win ? ColourMethod::tensor : ColourMethod::kernel;
}

void choose_colour_tile(const Program& program, int columns, KernelShape& shape) {
  constexpr int tensor_panel_rows = 16;
  if (shape.colour_method == ColourMethod::tensor) shape.panel_rows = tensor_panel_rows;
  if (shape.colour_method != ColourMethod::kernel) return;
  shape.panel_rows = choose_panel_rows(program.colour, 8);
  const std::size_t items = (columns * shape.cell) << program.colour.group.symmetries;
  while (shape.column_tile < 4 && columns % (2 * shape.column_tile) == 0 &&
         items >= 2U * shape.column_tile * shape.threads) {
    shape.column_tile *= 2;
  }
}

}  // namespace feynjit
