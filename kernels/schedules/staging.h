// Where the currents lie in a GPU's global memory, a block copies the operands of its next calls to a stage
// in shared memory while it makes the present ones. That takes the waits out of the calls, and makes loads
// cheaper.
#pragma once

#include "kernels/emit/kernel_shape.h"

namespace feynjit {

/// A step goes in *phases*, which use the two halves of the stage in turn. A half has the phase's script,
/// with a quad for each thread of the block, and then its lines. kernels/runtime/job.h describes a script.
struct Staging {
  unsigned lines_of_a_phase = 0;
  bool has_currents = false, has_amplitudes = false;  ///< of the amplitudes it has all steps, or none
  std::vector<unsigned> first_phases;                 ///< of each step, and then their end
  std::vector<Quad> scripts;
  std::vector<unsigned> lines;  ///< the first cell of each

  [[nodiscard]] bool has(std::size_t step) const { return first_phases[step] != first_phases[step + 1]; }
  [[nodiscard]] std::size_t bytes(int threads) const {
    return 2 * (threads * sizeof(Quad) + std::size_t{lines_of_a_phase} * runtime::line_bytes);
  }
};

/// Of the steps that a stage of so many bytes serves well. None if there are none.
std::optional<Staging> plan_staging(const Program& program, const KernelShape& shape, std::size_t bytes);

}  // namespace feynjit
