#include "service/engine/widths/running_alpha_s.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace feynjit::widths {
namespace {

/// The inverse of alpha_s is nearly linear in the logarithm of the scale, so few Runge-Kutta steps do.
double run_inverse(double inverse, double from, double to, double flavours) {
  constexpr int steps = 32;
  const double loop = 4 * std::numbers::pi;
  const double one_loop = (11 - 2 * flavours / 3) / loop,
               two_loops = (102 - 38 * flavours / 3) / (loop * loop);
  const auto slope = [&](double at) { return one_loop + two_loops / std::max(at, 1.); };
  const double step = 2 * std::log(to / from) / steps;
  for (int k = 0; k < steps; ++k) {
    const double a = slope(inverse), b = slope(inverse + step * a / 2), c = slope(inverse + step * b / 2),
                 d = slope(inverse + step * c);
    inverse += step * (a + 2 * b + 2 * c + d) / 6;
  }
  return inverse;
}

}  // namespace

double running_alpha_s(double at_z_mass, double scale) {
  constexpr double z_mass = 91.188, bottom_mass = 4.7, charm_mass = 1.4, lowest_scale = 1;
  if (at_z_mass == 0) return 0;
  double inverse = run_inverse(1 / at_z_mass, z_mass, std::max(scale, bottom_mass), 5);
  if (scale < bottom_mass) inverse = run_inverse(inverse, bottom_mass, std::max(scale, charm_mass), 4);
  if (scale < charm_mass) inverse = run_inverse(inverse, charm_mass, std::max(scale, lowest_scale), 3);
  return 1 / std::max(inverse, 1.);
}

}  // namespace feynjit::widths
