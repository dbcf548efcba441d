#include "service/engine/widths/decay_integrals.h"

#include <algorithm>
#include <complex>
#include <numbers>
#include <vector>

namespace feynjit::widths {
namespace {

using Integrand = std::function<Integral(double)>;

struct Interval {
  double begin = 0, end = 0;
  double value = 0, own_error = 0, inner_error = 0;
};

/// Kronrod's rule of seven points. Its error is taken to be that of the Gauss rule of three within it.
Interval kronrod_rule(const Integrand& integrand, double begin, double end) {
  struct Abscissa {
    double place, kronrod, gauss;
  };
  constexpr std::array<Abscissa, 7> rule = {{{-0.9604912687080203, 0.1046562260264673, 0},
                                             {-0.7745966692414834, 0.2684880898683334, 5. / 9},
                                             {-0.4342437493468026, 0.4013974147759622, 0},
                                             {0, 0.4509165386584741, 8. / 9},
                                             {0.4342437493468026, 0.4013974147759622, 0},
                                             {0.7745966692414834, 0.2684880898683334, 5. / 9},
                                             {0.9604912687080203, 0.1046562260264673, 0}}};
  const double half = (end - begin) / 2;
  Interval interval{begin, end};
  double coarse = 0;
  for (const auto& [place, kronrod, gauss] : rule) {
    const Integral at = integrand(begin + half * (1 + place));
    interval.value += half * kronrod * at.value;
    interval.inner_error += half * kronrod * at.error;
    coarse += half * gauss * at.value;
  }
  interval.own_error = std::abs(interval.value - coarse);
  return interval;
}

/// From the first of the `cuts` to the last, by halving the worst interval.
Integral integrate_adaptively(const Integrand& integrand, std::span<const double> cuts, double negligible) {
  constexpr double tolerance = 1e-3;
  const std::size_t most_intervals = cuts.size() + 50;
  std::vector<Interval> intervals;
  for (std::size_t k = 1; k < cuts.size(); ++k)
    intervals.push_back(kronrod_rule(integrand, cuts[k - 1], cuts[k]));
  while (true) {
    Interval sum;
    for (const Interval& interval : intervals) {
      sum.value += interval.value;
      sum.own_error += interval.own_error;
      sum.inner_error += interval.inner_error;
    }
    if (!(sum.own_error > tolerance * sum.value + negligible) || intervals.size() == most_intervals)
      return {sum.value, sum.own_error + sum.inner_error};
    Interval& worst = *std::ranges::max_element(intervals, {}, &Interval::own_error);
    const double middle = (worst.begin + worst.end) / 2, end = worst.end;
    worst = kronrod_rule(integrand, worst.begin, middle);
    intervals.push_back(kronrod_rule(integrand, middle, end));
  }
}

/// It is covered once for each pair of products that has a pole nearby, by the mass of that pair and its
/// angle. Weights that add up to one leave each cover only its own peaks.
class DalitzPlot {
 public:
  DalitzPlot(double mass, std::array<double, 3> products, std::span<const Pole> poles)
      : mass_(mass), products_(products) {
    constexpr double nearby = 0.2, closest = 1e-12;
    for (const Pole& pole : poles) {
      const double low = std::pow(threshold(pole.spectator), 2), high = std::pow(top(pole.spectator), 2);
      const double place = pole.mass * pole.mass;
      const double breadth = std::max(pole.mass * pole.width, closest * (high - low));
      const double distance = std::hypot(place - std::clamp(place, low, high), breadth);
      if (distance < nearby * (high - low))
        peaks_.push_back({pole.spectator, place, breadth, distance * (high - low)});
    }
  }

  [[nodiscard]] Integral integrate(const SquaredDecay& squared, double negligible) const {
    const auto heaviest = std::ranges::max_element(products_) - products_.begin();
    Integral sum;
    for (int spectator = 0; spectator < 3; ++spectator) {
      if (peaks_.empty() ? spectator != heaviest
                         : std::ranges::count(peaks_, spectator, &Peak::spectator) == 0)
        continue;
      const Integral part =
          integrate_adaptively([&](double step) { return over_angles(spectator, step, squared, negligible); },
                               cuts(spectator), negligible);
      sum.value += part.value;
      sum.error += part.error;
    }
    return sum;
  }

 private:
  using Momenta = std::array<double, 16>;
  struct Peak {
    int spectator = 0;
    double place = 0, breadth = 0, strength = 0;
  };

  [[nodiscard]] double threshold(int spectator) const {
    return products_[(spectator + 1) % 3] + products_[(spectator + 2) % 3];
  }
  [[nodiscard]] double top(int spectator) const { return mass_ - products_[spectator]; }

  /// Steps that close in on each peak within the range, which halving might never notice.
  [[nodiscard]] std::vector<double> cuts(int spectator) const {
    const double low = threshold(spectator), high = top(spectator);
    std::vector<double> steps = {0, 1};
    for (const Peak& peak : peaks_) {
      const double pole = std::sqrt(peak.place);
      if (peak.spectator != spectator || pole <= low || pole >= high) continue;
      for (int power = 0; std::ldexp(peak.breadth, power) < pole * (high - low); power += 2) {
        const double away = std::ldexp(peak.breadth, power) / (2 * pole);
        for (const double pair : {pole - away, pole + away}) {
          if (pair > low && pair < high)
            steps.push_back(2 / std::numbers::pi * std::asin(std::sqrt((pair - low) / (high - low))));
        }
      }
    }
    std::ranges::sort(steps);
    return steps;
  }

  /// The pair's mass goes as a squared sine of `step`, which smooths the roots at both ends.
  [[nodiscard]] Integral over_angles(int spectator, double step, const SquaredDecay& squared,
                                     double negligible) const {
    constexpr double pi = std::numbers::pi;
    const int first = (spectator + 1) % 3, second = (spectator + 2) % 3;
    const double range = top(spectator) - threshold(spectator);
    const double pair = threshold(spectator) + range * std::pow(std::sin(pi / 2 * step), 2);
    const double recoil = breakup_momentum(mass_, pair, products_[spectator]);
    const double within = breakup_momentum(pair, products_[first], products_[second]);
    const double measure = range * std::sin(pi * step) * recoil * within / (64 * pi * pi * mass_ * mass_);
    if (measure == 0) return {};
    const auto at_angle = [&](double turn) {
      const double cosine = 2 * turn - 1, sine = 2 * std::sqrt(turn * (1 - turn));
      Momenta momenta = {mass_};
      const auto put = [&](int product, double x, double z) {
        double* const p = &momenta[4 * (product + 1)];
        p[0] = std::hypot(products_[product], x, z);
        p[1] = x;
        p[3] = z;
      };
      put(spectator, 0, -recoil);
      for (const auto& [product, signed_momentum] : {std::pair(first, within), std::pair(second, -within)}) {
        const double energy = std::hypot(products_[product], within);
        put(product, signed_momentum * sine,
            (std::hypot(pair, recoil) * signed_momentum * cosine + recoil * energy) / pair);
      }
      return Integral{measure * share(spectator, momenta) * squared(momenta)};
    };
    return integrate_adaptively(at_angle, std::array{0., 1.}, negligible);
  }

  [[nodiscard]] double share(int spectator, const Momenta& momenta) const {
    double own = 0, all = 0;
    for (const Peak& peak : peaks_) {
      const double kinetic = momenta[4 * (peak.spectator + 1)] - products_[peak.spectator];
      const double offset = std::pow(top(peak.spectator), 2) - 2 * mass_ * kinetic - peak.place;
      const double weight = peak.strength / (offset * offset + peak.breadth * peak.breadth);
      all += weight;
      if (peak.spectator == spectator) own += weight;
    }
    return peaks_.empty() ? 1 : own / all;
  }

  double mass_;
  std::array<double, 3> products_;
  std::vector<Peak> peaks_;
};

}  // namespace

double two_body_width(double mass, std::array<double, 2> products, const SquaredDecay& squared) {
  const double p = breakup_momentum(mass, products[0], products[1]);
  const std::array<double, 12> momenta = {
      mass, 0, 0, 0, std::hypot(products[0], p), 0, 0, p, std::hypot(products[1], p), 0, 0, -p};
  return p / (8 * std::numbers::pi * mass * mass) * squared(momenta);
}

double both_off_shell(double mass, std::array<double, 2> products, std::array<double, 2> widths,
                      const SquaredDecay& squared) {
  // The rate into two is sqrt(Q) (s_wave + p_wave Q) at the kinetic energy Q.
  const double threshold = products[0] + products[1], far = widths[0] + widths[1], near = far / 100;
  const auto reduced = [&](double kinetic) {
    return two_body_width(threshold + kinetic, products, squared) / std::sqrt(kinetic);
  };
  const double p_wave = (reduced(far) - reduced(near)) / (far - near), s_wave = reduced(near) - p_wave * near;
  // Folding it with a line shape gives Q an imaginary part, and those of two lines add up.
  const auto folded = [&](double width) {
    const std::complex<double> kinetic(mass - threshold, width / 2);
    return (std::sqrt(kinetic) * (s_wave + p_wave * kinetic)).real();
  };
  return folded(widths[0] + widths[1]) - folded(widths[0]) - folded(widths[1]) + folded(0);
}

Integral three_body_width(double mass, std::array<double, 3> products, std::span<const Pole> poles,
                          double negligible, const SquaredDecay& squared) {
  return DalitzPlot(mass, products, poles).integrate(squared, negligible);
}

}  // namespace feynjit::widths
