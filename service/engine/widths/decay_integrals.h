// From a squared matrix element to a partial width.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <span>

namespace feynjit::widths {

/// Of either product, in the parent's frame. Zero below the threshold.
inline double breakup_momentum(double mass, double first, double second) {
  const double excess = mass - first - second;
  if (excess <= 0) return 0;
  return std::sqrt(excess * (mass + first + second) * (mass - first + second) * (mass + first - second)) /
         (2 * mass);
}

/// Whether the line that joins two of three products can be on its mass shell.
inline bool is_cascade(double parent, double spectator, double line, double threshold) {
  return parent > spectator + line && line >= threshold;
}

/// Of E, px, py, pz of the parent at rest, and then of each product. It is averaged over the parent's spin.
using SquaredDecay = std::function<double(std::span<const double> momenta)>;

double two_body_width(double mass, std::array<double, 2> products, const SquaredDecay& squared);

/// Decays into three have one product off its shell at a time. This is what the rate gains if both are off at
/// once: at the threshold it is -29% of the rest. It is that of slow products, in an S wave and a P wave.
double both_off_shell(double mass, std::array<double, 2> products, std::array<double, 2> widths,
                      const SquaredDecay& squared);

/// Of a line that joins the two products other than `spectator`.
struct Pole {
  int spectator = 0;
  double mass = 0, width = 0;
};

struct Integral {
  double value = 0, error = 0;
};

/// By adaptive quadrature, which aims at an error of 0.2%, or of `negligible`. A pole within the Dalitz plot
/// needs a width.
Integral three_body_width(double mass, std::array<double, 3> products, std::span<const Pole> poles,
                          double negligible, const SquaredDecay& squared);

}  // namespace feynjit::widths
