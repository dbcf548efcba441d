// Whether two calculations of the same values differ by more than rounding explains.
#pragma once

#include "service/tools/check/sample.h"

namespace feynjit::check {

/// The value of an event, and how far rounding moves it.
struct Reading {
  double value = 0, noise = 0;
};
using Readings = std::vector<Reading>;

/// The noise is measured, so that it holds whatever cancels in the event: it is the most that the value moves
/// when the momenta are shaken by the last bit of the process's precision.
Readings measure(Process& process, std::size_t subprocess, const Sample& sample);

/// Of one event, relative to the larger of its two values.
struct Difference {
  double deviation = 0;  ///< with its sign; infinite if the second value is not finite
  double tolerance = 0;
  bool is_sharp = false;  ///< the first value stands clear of its noise, so a pass means something

  /// Above 1 the event fails.
  [[nodiscard]] double excess() const;
};
using Comparison = std::vector<Difference>;

Comparison compare(const Readings& expected, const Readings& found);

/// The event that fails by most, else the sharp one that comes nearest to failing. None if there is neither.
std::optional<Difference> worst(const Comparison& comparison);

}  // namespace feynjit::check
