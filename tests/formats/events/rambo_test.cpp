#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>
#include <vector>

#include "tests/support/testing.h"
// After <cmath>, which it needs.
#include "kernels/runtime/rambo.h"

namespace feynjit::runtime {
namespace {

struct Setting {
  int incoming = 2;
  std::vector<double> masses;
  double energy = 1000;
  std::size_t count = 20000, first = 0, seed = 1;
};

struct Sample {
  explicit Sample(const Setting& setting)
      : legs(setting.masses.size()), momenta(4 * legs * setting.count), alpha_s(setting.count) {
    RamboJob job{momenta.data(), alpha_s.data(), setting.first,    setting.count,
                 setting.seed,   setting.energy, setting.incoming, static_cast<int>(legs)};
    std::ranges::copy(setting.masses, job.masses);
    for (std::size_t index = 0; index < setting.count; ++index) rambo_event(job, index);
  }

  [[nodiscard]] std::span<const double> p(std::size_t event, std::size_t leg) const {
    return std::span(momenta).subspan(4 * (event * legs + leg), 4);
  }

  std::size_t legs;
  std::vector<double> momenta, alpha_s;
};

/// Counts the conditions that one event misses: mass shells, conservation, and the centre-of-mass frame.
int count_faults(const Setting& setting, const Sample& sample, std::size_t event) {
  int faults = 0;
  const auto expect_zero = [&](double difference) {
    faults += std::abs(difference) < 4e-15 * setting.energy ? 0 : 1;
  };
  std::array<double, 4> incoming = {-setting.energy};
  std::array<double, 4> outgoing = incoming;
  for (std::size_t leg = 0; leg < sample.legs; ++leg) {
    const auto p = sample.p(event, leg);
    expect_zero(p[0] - std::hypot(std::hypot(p[1], p[2], p[3]), setting.masses[leg]));
    auto& side = static_cast<int>(leg) < setting.incoming ? incoming : outgoing;
    for (std::size_t mu = 0; mu < 4; ++mu) side.at(mu) += p[mu];
  }
  std::ranges::for_each(incoming, expect_zero);
  std::ranges::for_each(outgoing, expect_zero);
  return faults;
}

/// Pearson's chi-squared over ten equal bins, of a quantity that should be uniform in (0, 1).
double chi_squared(std::size_t count, const std::function<double(std::size_t)>& quantity) {
  std::array<double, 10> bins{};
  for (std::size_t event = 0; event < count; ++event)
    ++bins.at(static_cast<std::size_t>(10 * quantity(event)));
  const double expected = static_cast<double>(count) / 10;
  double sum = 0;
  for (const double found : bins) sum += (found - expected) * (found - expected) / expected;
  return sum;
}

TEST_CASE("RAMBO's events are on shell and conserve momentum") {
  const std::vector<Setting> settings = {{2, {0, 0, 0, 0}},
                                         {2, {0, 0, 173, 173, 0, 0, 0, 0, 0}, 13000},
                                         {2, {80.4, 4.7, 91.2, -96.7}},
                                         {2, {0, 0, 173, 173, 125}, 471.000001},
                                         {1, {173, 4.7, 0, 0}, 173},
                                         {2, {4.7, 0, 125}, 125},
                                         {2, std::vector<double>(rambo_max_legs, 1.0)}};
  for (std::size_t index = 0; index < settings.size(); ++index) {
    CAPTURE(index);
    const Sample sample(settings[index]);
    int faults = 0;
    for (std::size_t event = 0; event < settings[index].count; ++event)
      faults += count_faults(settings[index], sample, event);
    CHECK(faults == 0);
  }
}

TEST_CASE("a mass fixes the energy of a decay and of a resonance") {
  CHECK(Sample({1, {173, 4.7, 80.4}, 1000, 3}).momenta == Sample({1, {173, 4.7, 80.4}, 173, 3}).momenta);
  CHECK(Sample({2, {0, 0, 125}, 1000, 1}).momenta ==
        std::vector<double>{62.5, 0, 0, 62.5, 62.5, 0, 0, -62.5, 125, 0, 0, 0});
}

TEST_CASE("an event depends on its number and the seed alone") {
  const Sample whole({.masses = {0, 0, 173, 173, 0}, .count = 10});
  const Sample last({.masses = {0, 0, 173, 173, 0}, .count = 1, .first = 9});
  const Sample reseeded({.masses = {0, 0, 173, 173, 0}, .count = 10, .seed = 2});
  CHECK(std::ranges::equal(last.momenta, std::span(whole.momenta).last(20)));
  CHECK(last.alpha_s[0] == whole.alpha_s[9]);
  CHECK(std::ranges::find_first_of(whole.alpha_s, reseeded.alpha_s) == whole.alpha_s.end());
}

TEST_CASE("each event has its own alpha_s") {
  const std::vector<double> drawn = Sample({.masses = {0, 0, 0, 0}}).alpha_s;
  CHECK(std::set(drawn.begin(), drawn.end()).size() == drawn.size());
  CHECK(std::ranges::min(drawn) >= 0.09);
  CHECK(std::ranges::max(drawn) <= 0.13);
}

TEST_CASE("massless events are flat in phase space") {
  constexpr double one_in_ten_thousand = 33.7;  // for nine degrees of freedom
  for (const int outgoing : {3, 5}) {
    const Setting setting{.masses = std::vector<double>(2 + outgoing, 0.0)};
    const Sample sample(setting);
    for (std::size_t leg = 2; leg < sample.legs; ++leg) {
      const auto polar = [&](std::size_t i) { return (1 + sample.p(i, leg)[3] / sample.p(i, leg)[0]) / 2; };
      const auto azimuth = [&](std::size_t i) {
        return 0.5 + std::atan2(sample.p(i, leg)[2], sample.p(i, leg)[1]) / (2 * M_PI);
      };
      // The energy fraction x has the density x (1 - x)^(n - 3); this is its integral from x to 1.
      const auto energy = [&](std::size_t i) {
        const double x = 2 * sample.p(i, leg)[0] / setting.energy;
        return std::pow(1 - x, outgoing - 2) * (1 + (outgoing - 2) * x);
      };
      CHECK(chi_squared(setting.count, polar) < one_in_ten_thousand);
      CHECK(chi_squared(setting.count, azimuth) < one_in_ten_thousand);
      CHECK(chi_squared(setting.count, energy) < one_in_ten_thousand);
    }
  }
}

}  // namespace
}  // namespace feynjit::runtime
