#pragma once

#include <cstdint>

namespace feynjit {

/// Momentum sums, propagator denominators and external states are computed in double precision at the least.
enum class Precision : std::uint8_t {
  fp64,
  mixed,  ///< the colour sum in single precision
  fp32,
  quad,  ///< a number is the sum of two doubles
};

}  // namespace feynjit
