// A program as source text. No name from a card or a model appears in it, and no parameter's value
// unless they are frozen.
#pragma once

#include <span>
#include <string>

#include "ir/support/embedded.h"
#include "kernels/emit/kernel_shape.h"

namespace feynjit {

/// The function that every source defines. It takes a runtime::Job: by address on a CPU, by value on a GPU.
constexpr std::string_view entry_name = "feynjit_kernel";

std::string emit_kernel(const Program& program, const KernelShape& shape);

/// The GPU kernel that takes a runtime::RamboJob, one event for each thread.
std::string emit_rambo_kernel();

/// What the sources include.
std::span<const EmbeddedFile> runtime_headers();

}  // namespace feynjit
