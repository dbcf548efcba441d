// What one kernel is asked for.
#pragma once

#include <compare>
#include <vector>

#include "ir/program/precision.h"

namespace feynjit {

/// What a kernel computes beside the value. One kernel serves any combination.
struct Needs {
  bool errors = false;      ///< an estimate of the rounding error
  bool helicities = false;  ///< the weight of each helicity combination and of each colour flow
  bool diagrams = false;    ///< the weight of each channel, which comes with those of the helicities
  /// All of it is for one helicity combination, which each event names or draws, in place of the sum.
  bool one_helicity = false;
  bool polynomial = false;    ///< the value's terms in the inputs of the option `wrt`
  bool d_momenta = false;     ///< its gradient in the momenta
  bool d_parameters = false;  ///< its gradient in those inputs
  bool colour_correlated = false;
  /// These two come with the weights of the helicities.
  bool density = false, spin_correlated = false;

  /// Whether the kernel goes by a numbering.
  [[nodiscard]] constexpr bool is_numbered() const { return helicities || one_helicity; }
  [[nodiscard]] constexpr bool has_gradient() const { return d_momenta || d_parameters; }
  [[nodiscard]] constexpr bool correlates_spins() const { return density || spin_correlated; }
  [[nodiscard]] constexpr bool has_correlations() const { return colour_correlated || correlates_spins(); }
  [[nodiscard]] constexpr Needs operator|(const Needs& other) const {
    return {errors || other.errors,
            helicities || other.helicities,
            diagrams || other.diagrams,
            one_helicity || other.one_helicity,
            polynomial || other.polynomial,
            d_momenta || other.d_momenta,
            d_parameters || other.d_parameters,
            colour_correlated || other.colour_correlated,
            density || other.density,
            spin_correlated || other.spin_correlated};
  }
  auto operator<=>(const Needs&) const = default;
};

struct KernelRequest {
  Needs needs;
  Precision precision = Precision::fp64;
  std::vector<int> event_inputs;  ///< the inputs of the model that each event brings, in its order

  auto operator<=>(const KernelRequest&) const = default;
};

}  // namespace feynjit
