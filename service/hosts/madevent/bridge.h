// What stands behind the fbridge symbols that a madevent executable calls. It runs in a stamped library.
#pragma once

#include <cstdint>

#define FJ_FORTRAN_ENTRY extern "C" [[gnu::visibility("default")]]

namespace feynjit::madevent {

/// The arguments of one fbridgesequence call, with an entry for each event.
struct Sequence {
  const double* momenta = nullptr;
  const double* strong_couplings = nullptr;
  const double* random_helicity = nullptr;
  const double* random_colour = nullptr;
  const std::int32_t* channels = nullptr;        ///< diagram numbers; may be null
  const std::int32_t* colour_configs = nullptr;  ///< MadEvent's `igraph`: configuration numbers; may be null
  double* values = nullptr;
  std::int32_t* helicities = nullptr;
  std::int32_t* colours = nullptr;
  const char* only_prepare = nullptr;  ///< the first byte of a Fortran logical
};

/// The interface cannot return an error, so a failure ends the program.
void run_sequence(void* const* handle, const Sequence& sequence) noexcept;

}  // namespace feynjit::madevent
