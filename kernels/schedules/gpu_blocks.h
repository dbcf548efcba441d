// What the schedules have in common in which a GPU block works on a few events together.
#pragma once

#include "kernels/schedules/scheduler.h"

namespace feynjit {

constexpr int most_events_on_tensor_cores = 8;

/// Throws UserError for a knob that no block can serve.
void check_gpu_knobs(const KernelSpec& spec);

/// The shared memory of runtime::PageMemory.
std::size_t page_memory_bytes(const Program& program, int threads, int events, int input_pages);

/// For a colour sum that is not straight-line code.
runtime::ColourMethod colour_method(int orbits, const KernelSpec& spec);
std::string_view name_of(runtime::ColourMethod method);
/// For a colour sum that takes `columns` at a time.
void choose_colour_tile(const Program& program, int columns, KernelShape& shape);

}  // namespace feynjit
