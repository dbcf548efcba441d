// What the sources of all kernels have in common.
#pragma once

#include <span>
#include <string>

#include "ir/support/embedded.h"

namespace feynjit {

/// The function that every source defines. It takes a runtime::Job: by address on a CPU, by value on a GPU.
constexpr std::string_view entry_name = "feynjit_kernel";

/// A tiled kernel with per-event outputs has this one too, which runs after it.
constexpr std::string_view picks_entry_name = "feynjit_picks";
constexpr unsigned threads_of_picks = 128;

/// The GPU kernel that takes a runtime::RamboJob, one event for each thread.
std::string emit_rambo_kernel();

/// The GPU kernels of kernels/runtime/batch_tools.h.
inline std::string emit_batch_tools() { return "#include \"kernels/runtime/batch_tools.h\"\n"; }

/// What the sources include.
std::span<const EmbeddedFile> runtime_headers();

}  // namespace feynjit
