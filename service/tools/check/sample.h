// Random events, and the changes to them that a value should survive.
#pragma once

#include "service/engine/process.h"

namespace feynjit::check {

struct Sample {
  std::size_t width = 0;  ///< the numbers in a row of momenta
  std::vector<double> momenta, alpha_s;
};

Sample draw(Process& process, std::size_t subprocess, const RandomEvents& request);

/// Along a direction that is no axis, so that afterwards no leg is at rest or on the z axis.
Sample boosted(Sample sample);
Sample rotated(Sample sample);

/// Exchanges two runs of `count` legs, which begin at these positions.
struct Swap {
  int first = 0, second = 0, count = 1;
};
Sample swapped(Sample sample, const Swap& swap);

/// Moves each component at random, by up to `epsilon` times the event's largest energy. Zeros stay: they are
/// exact, and may set an axis.
Sample shaken(Sample sample, double epsilon, unsigned seed);

}  // namespace feynjit::check
