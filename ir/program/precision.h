#pragma once

#include <cstdint>

namespace feynjit {

/// Momentum sums, propagator denominators and external states are always computed in double precision.
enum class Precision : std::uint8_t {
  fp64,
  mixed,  ///< the colour sum in single precision
  fp32,
};

}  // namespace feynjit
