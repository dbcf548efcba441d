// Everything beside the program that a kernel's text depends on.
#pragma once

#include <cstdint>
#include <memory>

#include "ir/program/program.h"
#include "kernels/runtime/job.h"

namespace feynjit {

enum class Dialect : std::uint8_t { cpp, cuda, hip };

struct Staging;
namespace tiles {
struct TilePlan;
}

struct KernelShape {
  Dialect dialect = Dialect::cpp;
  int lanes = 1;  ///< CPU: the events in a vector

  // GPU
  int cell = 1;          ///< the events that lie side by side in each cell of memory
  int block_events = 1;  ///< that a block works on at a time
  int threads = 128;
  std::size_t shared_bytes = 0;
  int blocks_per_multiprocessor = 1;  ///< that the compiler must leave registers for
  bool local_is_shared = false, page_is_shared = false;

  runtime::ColourMethod colour_method = runtime::ColourMethod::kernel;
  int panel_rows = 1, column_tile = 1;  ///< of the register tile of the colour sum
  /// The columns that are transformed at a time into a buffer, which on a GPU is shared memory. Zero for
  /// none.
  int staged_columns = 0;
  std::shared_ptr<const Staging> staging;  ///< of operands, which use that buffer before the colour sum
  /// The work of each warp, in a kernel that goes by this and not by the program's tables.
  std::shared_ptr<const tiles::TilePlan> tiles;

  /// The threads that run one bundle. It matters only for speed whether they are a warp.
  [[nodiscard]] int bundle_threads() const { return dialect == Dialect::hip && threads % 64 == 0 ? 64 : 32; }
};

/// Of a lane of the hardware, and of a number of the currents.
inline std::size_t scalar_bytes(Precision precision) { return precision == Precision::fp32 ? 4 : 8; }
inline std::size_t real_bytes(Precision precision) {
  return precision == Precision::quad ? 16 : scalar_bytes(precision);
}

inline int lanes_of(int vector_bytes, Precision precision) {
  return vector_bytes / static_cast<int>(scalar_bytes(precision));
}

/// Of the transformed amplitudes. Tensor cores work in double precision, so there `mixed` narrows nothing.
inline std::size_t colour_bytes(Precision precision, runtime::ColourMethod method) {
  return precision == Precision::mixed && method != runtime::ColourMethod::tensor ? 4 : real_bytes(precision);
}

}  // namespace feynjit
