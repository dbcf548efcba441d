// What one kernel is asked for.
#pragma once

#include <compare>

#include "ir/program/precision.h"

namespace feynjit {

/// What a kernel computes beside the value. One kernel serves any combination.
struct Needs {
  bool errors = false;      ///< an estimate of the rounding error
  bool helicities = false;  ///< the weight of each helicity combination and of each colour flow
  bool diagrams = false;    ///< the weight of each channel, which comes with those of the helicities

  [[nodiscard]] constexpr Needs operator|(const Needs& other) const {
    return {errors || other.errors, helicities || other.helicities, diagrams || other.diagrams};
  }
  auto operator<=>(const Needs&) const = default;
};

struct KernelRequest {
  Needs needs;
  Precision precision = Precision::fp64;

  auto operator<=>(const KernelRequest&) const = default;
};

}  // namespace feynjit
