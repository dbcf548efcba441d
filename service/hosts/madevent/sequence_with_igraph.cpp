// The signature of the cudacpp plug-in from release 1.01.02 on.
#include "service/hosts/madevent/bridge.h"

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): Fortran's names and outputs

FJ_FORTRAN_ENTRY void fbridgesequence_(void* const* handle, const double* momenta,
                                       const double* strong_couplings, const double* random_helicity,
                                       const double* random_colour, const std::int32_t* channels,
                                       const std::int32_t* igraph, double* values, std::int32_t* helicities,
                                       std::int32_t* colours, const char* only_prepare) {
  feynjit::madevent::run_sequence(handle, {momenta, strong_couplings, random_helicity, random_colour,
                                           channels, igraph, values, helicities, colours, only_prepare});
}

FJ_FORTRAN_ENTRY void fbridgesequence_nomultichannel_(void* const* handle, const double* momenta,
                                                      const double* strong_couplings,
                                                      const double* random_helicity,
                                                      const double* random_colour, const std::int32_t* igraph,
                                                      double* values, std::int32_t* helicities,
                                                      std::int32_t* colours, const char* only_prepare) {
  feynjit::madevent::run_sequence(handle, {momenta, strong_couplings, random_helicity, random_colour, nullptr,
                                           igraph, values, helicities, colours, only_prepare});
}

// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
