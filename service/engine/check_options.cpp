#include "service/engine/check_options.h"

#include <bit>

#include "service/engine/gpu_shape.h"

namespace feynjit {

bool wants_tables(const Options& options) {
  return options.fusion == Fusion::split || options.colour_sum == ColourSum::blas ||
         options.colour_sum == ColourSum::tensor;
}

void check_options(const Options& options) {
  if (options.threads < 1) throw UserError({}, "the number of threads must be at least 1");
  const int tile = options.shape.tile;
  if (tile != 0 && (tile > most_tile || !std::has_single_bit(static_cast<unsigned>(tile)))) {
    throw UserError({}, "the tile must be a power of two up to {}, not {}", most_tile, tile);
  }
  if (options.shape.slices != 0 && !std::has_single_bit(static_cast<unsigned>(options.shape.slices))) {
    throw UserError({}, "the slices must be a power of two, not {}", options.shape.slices);
  }
  if (options.unroll == Switch::on && wants_tables(options)) {
    throw UserError(
        {},
        "unrolled code is one kernel that sums its own colours; it goes with neither split fusion "
        "nor a colour sum by blas or tensor");
  }
  if (options.precision == Precision::quad &&
      (options.colour_sum == ColourSum::blas || options.colour_sum == ColourSum::tensor))
    throw UserError({}, "blas and tensor cores have no quad precision; use the colour sum in the kernel");
  if (is_gpu(options.backend)) return check_gpu_options(options);
  if (options.colour_sum == ColourSum::blas || options.colour_sum == ColourSum::tensor) {
    throw UserError({}, "a colour sum by blas or tensor needs the cuda back end");
  }
}

}  // namespace feynjit
