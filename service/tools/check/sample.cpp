#include "service/tools/check/sample.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace feynjit::check {
namespace {

/// Wider than the events, which are thus rounded only once.
using Wide = long double;

/// Mixes two components of every momentum by the matrix (cosine, sine; sign * sine, cosine).
struct Turn {
  std::size_t first = 0, second = 0;
  Wide cosine = 1, sine = 0;
  int sign = -1;
};

Turn boost(std::size_t axis, Wide rapidity) { return {0, axis, std::cosh(rapidity), std::sinh(rapidity), 1}; }
Turn rotation(std::size_t from, std::size_t to, Wide angle) {
  return {from, to, std::cos(angle), std::sin(angle), -1};
}

Sample turned(Sample sample, const std::array<Turn, 3>& turns) {
  for (auto momentum = sample.momenta.begin(); momentum != sample.momenta.end(); momentum += 4) {
    std::array<Wide, 4> p{};
    std::copy_n(momentum, 4, p.begin());
    for (const Turn& turn : turns) {
      const Wide a = p[turn.first], b = p[turn.second];
      p[turn.first] = turn.cosine * a + turn.sine * b;
      p[turn.second] = turn.sign * turn.sine * a + turn.cosine * b;
    }
    std::ranges::copy(p, momentum);
  }
  return sample;
}

}  // namespace

Sample draw(Process& process, std::size_t subprocess, const RandomEvents& request) {
  const SubprocessInfo& info = process.subprocesses().at(subprocess);
  Sample sample{.width = 4 * (info.incoming.size() + info.outgoing.size())};
  sample.momenta.resize(sample.width * request.count);
  sample.alpha_s.resize(request.count);
  process.random_events(subprocess, request, Memory::host, sample.momenta.data(), sample.alpha_s.data());
  return sample;
}

Sample boosted(Sample sample) {
  return turned(std::move(sample), {boost(1, 0.3L), boost(2, -0.5L), boost(3, 0.4L)});
}

Sample rotated(Sample sample) {
  return turned(std::move(sample), {rotation(1, 2, 0.7L), rotation(2, 3, 1.9L), rotation(3, 1, -0.4L)});
}

Sample swapped(Sample sample, const Swap& swap) {
  for (std::size_t event = 0; event < sample.alpha_s.size(); ++event) {
    double* const row = &sample.momenta[event * sample.width];
    std::swap_ranges(row + 4 * swap.first, row + 4 * (swap.first + swap.count), row + 4 * swap.second);
  }
  return sample;
}

Sample shaken(Sample sample, double epsilon, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> step(-epsilon, epsilon);
  for (std::size_t event = 0; event < sample.alpha_s.size(); ++event) {
    const std::span row(&sample.momenta[event * sample.width], sample.width);
    const double energy = std::ranges::max(row);
    for (double& component : row) {
      if (component != 0) component += step(random) * energy;
    }
  }
  return sample;
}

}  // namespace feynjit::check
