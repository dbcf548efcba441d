#include "service/engine/gpu_shape.h"

#include <algorithm>
#include <bit>
#include <charconv>

#include "kernels/emit/kernel_data.h"

namespace feynjit {
namespace {

using runtime::ColourMethod;

constexpr std::size_t kib = 1024;
/// Neighbouring threads together read this much: one line of the cache, and one row of shared memory.
constexpr int row_bytes = 128;
constexpr int warp = 32, unrolled_threads = 128;
constexpr int tensor_panel_rows = 16, most_events_on_tensor_cores = 8;

/// 90 for sm_90; 0 for a card that is not NVIDIA's.
int compute_capability(const Options& options) {
  const std::string& name = options.gpu_arch;
  int capability = 0;
  if (name.starts_with("sm_")) std::from_chars(name.data() + 3, name.data() + name.size(), capability);
  return capability;
}

/// Of a multiprocessor. Each block costs 1 KiB beside what it asks for.
std::size_t shared_memory(const Options& options) {
  const int capability = compute_capability(options);
  if (capability >= 90 && capability < 120) return 228 * kib;
  if (capability == 80 || capability == 87) return 164 * kib;
  return capability > 80 ? 100 * kib : 64 * kib;
}

/// As many as leave each the registers for a tile's sums and operands.
int threads_per_multiprocessor(const Program& program) {
  const std::size_t bytes_of_sums =
      std::max(program.amplitudes.sums, program.sum_size) * real_bytes(program.precision);
  return bytes_of_sums <= 64 ? 768 : 512;
}

ColourMethod colour_method(int orbits, const Options& options) {
  if (options.colour_sum == ColourSum::blas) return ColourMethod::blas;
  if (options.colour_sum == ColourSum::tensor) return ColourMethod::tensor;
  // Only the cards with much shared memory have fast tensor cores for doubles.
  const bool tensor_cores_win = options.colour_sum == ColourSum::automatic && orbits >= 12 &&
                                options.precision != Precision::fp32 &&
                                options.precision != Precision::quad && shared_memory(options) > 100 * kib &&
                                options.shape.events_per_block <= most_events_on_tensor_cores;
  return tensor_cores_win ? ColourMethod::tensor : ColourMethod::kernel;
}

void choose_colour_tile(const Program& program, KernelShape& shape) {
  if (shape.colour_method == ColourMethod::tensor) shape.panel_rows = tensor_panel_rows;
  if (shape.colour_method != ColourMethod::kernel) return;
  shape.panel_rows = choose_panel_rows(program.colour, 8);
  const int columns = shape.staged_columns > 0 ? shape.staged_columns : program.amplitudes.columns;
  const std::size_t items = (columns * shape.events_per_block) << program.colour.group.symmetries;
  while (shape.column_tile < 4 && columns % (2 * shape.column_tile) == 0 &&
         items >= 2U * shape.column_tile * shape.threads) {
    shape.column_tile *= 2;
  }
}

/// Amplitudes in global memory are read once, if a warp's width of them fits in shared memory.
void choose_stage(const Program& program, KernelShape& shape, std::size_t available) {
  if (shape.page_is_shared || shape.colour_method == ColourMethod::blas || program.column_sum ||
      program.events)
    return;
  for (const int width : {2 * warp, warp}) {
    shape.staged_columns = std::max(1, width / shape.events_per_block);
    // What the stage takes, the cache loses.
    const std::size_t limit = width == warp ? available : available / 3;
    if (program.amplitudes.columns % shape.staged_columns == 0 && shared_bytes(program, shape) + kib <= limit)
      return;
  }
  shape.staged_columns = 0;
}

}  // namespace

// Shared memory holds, by preference, all of a page of many events, or the currents of two pages. A warp
// should lie within one row of amplitudes.
Layout gpu_layout(const Currents& currents, const ColourPlan& colour, const Options& options) {
  constexpr std::uint64_t many_events = 8;
  const std::uint64_t row = row_bytes / real_bytes(options.precision);
  const std::uint64_t states = currents.state_count(first_legs(static_cast<int>(currents.legs.size())));
  const std::uint64_t room = shared_memory(options) * 9 / 10 / real_bytes(options.precision);
  const std::uint64_t whole_pages =
      room / (currents.cells() + 2 * states * currents.sectors.size() * colour.rows() + 1);
  std::uint64_t events = whole_pages >= many_events ? whole_pages : room / 2 / (currents.cells() + 1);
  events = std::max({events, 4 * warp / states, row / 16});
  const bool on_tensor_cores = colour_method(colour.orbits, options) == ColourMethod::tensor;
  events =
      std::bit_floor(std::min<std::uint64_t>(events, on_tensor_cores ? most_events_on_tensor_cores : row));
  // The currents of single diagrams are many, and worth keeping in shared memory.
  if (!currents.channels.empty() && events > 1 && room / (currents.cells() + 1) / (events / 2) == 1)
    events /= 2;
  if (options.shape.events_per_block > 0) events = options.shape.events_per_block;
  const int tile = options.shape.tile > 0 ? options.shape.tile : (states * events >= 8 * warp ? 8 : 4);
  return {.interleave = static_cast<int>(std::max<std::uint64_t>(1, row / events)),
          .tile = tile,
          .events = static_cast<int>(events),
          .slices = std::max(1, options.shape.slices),
          .signs_in_slots = whole_pages < many_events && (tile > 4 || states * events < 4 * warp)};
}

KernelShape gpu_shape(const Program& program, const Options& options) {
  KernelShape shape{.dialect = options.backend == Backend::cuda ? Dialect::cuda : Dialect::hip};
  const int requested_threads = options.shape.threads_per_block;
  if (program.unrolled) {
    shape.threads = requested_threads > 0 ? requested_threads : unrolled_threads;
    return shape;
  }
  shape.events_per_block = program.layout.events;
  if (!program.column_sum) shape.colour_method = colour_method(program.colour.orbits, options);
  const int threads = threads_per_multiprocessor(program);
  shape.threads = requested_threads > 0 ? requested_threads : threads;
  const std::size_t available = shared_memory(options);
  const auto blocks_that_fit = [&] {
    return static_cast<int>(available / (shared_bytes(program, shape) + kib));
  };
  shape.local_is_shared = true;
  shape.page_is_shared = options.fusion != Fusion::split && shape.colour_method != ColourMethod::blas;
  // With few events, a second block that fills the waits is worth more than amplitudes in shared memory.
  const bool has_few_events = shape.events_per_block < 8 && !program.events;
  if (blocks_that_fit() < (has_few_events ? 2 : 1)) shape.page_is_shared = false;
  if (blocks_that_fit() == 0) shape.local_is_shared = false;
  choose_stage(program, shape, available);
  if (requested_threads == 0 && shape.local_is_shared) {
    shape.threads /= static_cast<int>(std::bit_floor(std::clamp<unsigned>(blocks_that_fit(), 1, 4)));
  }
  shape.blocks_per_multiprocessor = std::clamp(threads / shape.threads, 1, std::max(1, blocks_that_fit()));
  choose_colour_tile(program, shape);
  return shape;
}

void check_gpu_options(const Options& options) {
  const auto [events, threads, tile, slices] = options.shape;
  if (events != 0 && (events > 32 || !std::has_single_bit(static_cast<unsigned>(events)))) {
    throw UserError({}, "the events of a block must be a power of two up to 32, not {}", events);
  }
  if (threads < 0 || threads > 1024 || threads % 32 != 0) {
    throw UserError({}, "the threads of a block must be a multiple of 32 up to 1024, not {}", threads);
  }
  if (options.backend == Backend::hip && options.colour_sum == ColourSum::blas) {
    throw UserError({}, "a colour sum by hipBLAS is not supported; use the one in the kernel");
  }
  if (options.colour_sum != ColourSum::tensor) return;
  if (compute_capability(options) < 80) {
    throw UserError({}, "a colour sum on tensor cores needs CUDA and sm_80 or later, not {}",
                    options.gpu_arch);
  }
  if (events > most_events_on_tensor_cores) {
    throw UserError({}, "a colour sum on tensor cores takes at most {} events a block",
                    most_events_on_tensor_cores);
  }
}

}  // namespace feynjit
