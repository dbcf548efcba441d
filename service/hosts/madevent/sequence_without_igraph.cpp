// The signature of the cudacpp plug-in from release 1.00.00 to 1.01.01. MadGraph 3.6.0 to 3.7.0 still
// get those from `install cudacpp`.
#include "service/hosts/madevent/bridge.h"

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): Fortran's names and outputs

FJ_FORTRAN_ENTRY void fbridgesequence_(void* const* handle, const double* momenta,
                                       const double* strong_couplings, const double* random_helicity,
                                       const double* random_colour, const std::int32_t* channels,
                                       double* values, std::int32_t* helicities, std::int32_t* colours,
                                       const char* only_prepare) {
  feynjit::madevent::run_sequence(handle, {momenta, strong_couplings, random_helicity, random_colour,
                                           channels, nullptr, values, helicities, colours, only_prepare});
}

FJ_FORTRAN_ENTRY void fbridgesequence_nomultichannel_(void* const* handle, const double* momenta,
                                                      const double* strong_couplings,
                                                      const double* random_helicity,
                                                      const double* random_colour, double* values,
                                                      std::int32_t* helicities, std::int32_t* colours,
                                                      const char* only_prepare) {
  feynjit::madevent::run_sequence(handle, {momenta, strong_couplings, random_helicity, random_colour, nullptr,
                                           nullptr, values, helicities, colours, only_prepare});
}

// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
