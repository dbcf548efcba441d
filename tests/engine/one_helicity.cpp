#include "tests/engine/one_helicity.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include <fmt/format.h>

#include "tests/engine/per_event.h"

namespace feynjit::testing {
namespace {

Sample copies_of_first(const Sample& sample, std::size_t count) {
  Sample copies{sample.width};
  for (std::size_t k = 0; k < count; ++k) copies.append(sample.slice(0, 1));
  return copies;
}

Values parts_by_helicity(Process& process, const Sample& sample) {
  Values parts(process.helicities(0).size());
  double value = 0;
  process.evaluate(0, sample.slice(0, 1).events(), {.values = &value, .helicity_values = {parts.data()}});
  return parts;
}

/// Among the flows that the channel allows, by their squared amplitudes at the event's helicity.
std::int32_t expected_colour(const Numbering& numbering, const PerEvent& sum, std::size_t event) {
  const std::size_t flows = numbering.flows.size();
  const double* amplitudes =
      &sum.amplitudes[2 * flows * (event * numbering.helicities.size() + sum.helicity_in[event] - 1)];
  const auto weight = [&](std::size_t flow) {
    return std::pow(amplitudes[2 * flow - 2], 2) + std::pow(amplitudes[2 * flow - 1], 2);
  };
  const auto channel = std::ranges::find(numbering.channels, static_cast<std::uint32_t>(sum.channel[event]),
                                         &Channel::diagram);
  double rest = 0;
  for (const std::uint32_t flow : channel->flows) rest += weight(flow) * sum.random_colour[event];
  for (const std::uint32_t flow : channel->flows) {
    rest -= weight(flow);
    if (rest < 0) return static_cast<std::int32_t>(flow);
  }
  return 0;
}

}  // namespace

std::string one_helicity_fault(Process& process, Process& reference, const Sample& sample, std::size_t most) {
  const Values parts = parts_by_helicity(reference, sample);
  std::vector<std::int32_t> helicities(parts.size());
  std::iota(helicities.begin(), helicities.end(), 1);
  std::ranges::shuffle(helicities, std::mt19937(3));
  helicities.resize(std::min(most, helicities.size()));
  const Sample copies = copies_of_first(sample, helicities.size());
  Events events = copies.events();
  events.helicity = helicities.data();
  Values found(helicities.size(), NAN);
  process.evaluate(0, events, {.at_helicity = found.data()});
  const double largest = std::abs(std::ranges::max(parts, {}, [](double part) { return std::abs(part); }));
  for (std::size_t k = 0; k < found.size(); ++k) {
    const double expected = parts[helicities[k] - 1];
    if (std::abs(found[k] - expected) <= tolerance_of(process.options().precision) * largest) continue;
    return fmt::format("helicities {} give {}, not {}",
                       fmt::join(process.helicities(0)[helicities[k] - 1], " "), found[k], expected);
  }
  return {};
}

void check_one_helicity(const std::vector<Trial>& list) {
  check_each(list, [](const Trial& trial) {
    const Case given = read_case(trial.name);
    Process process = load(given, trial.options), reference = load(given, interpreted);
    return one_helicity_fault(process, reference, given.sample, 37);
  });
}

void check_picks_at_helicity(const Options& options) {
  INFO(describe(options));
  constexpr std::size_t count = 13;
  for (const auto& [card, polarised_card, row] :
       {std::tuple("g g > t t~ g", "g{L} g{R} > t{R} t~{L} g{L}", std::vector{-1, 1, 1, -1, -1}),
        std::tuple("u d > u d z", "u{L} d{R} > u{L} d{R} z{0}", std::vector{-1, 1, -1, 1, 0})}) {
    INFO(std::string(card));
    Process process = load(fmt::format("generate {}", card), options);
    Process polarised = load(fmt::format("generate {}", polarised_card), interpreted);
    Process summed = load(fmt::format("generate {}", card), interpreted);
    const Numbering& numbering = process.numbering(0);
    std::vector<std::int32_t> channels;
    for (const Channel& channel : numbering.channels)
      channels.push_back(static_cast<std::int32_t>(channel.diagram));
    PerEvent one(process, random_sample(process, count), channels);
    // The others have helicities at random, which share a vector with these.
    for (std::size_t event = 0; event < count; event += 2)
      one.helicity_in[event] = static_cast<std::int32_t>(std::ranges::find(numbering.helicities, row) -
                                                         numbering.helicities.begin() + 1);
    PerEvent sum = one, alone(polarised, one.sample, {0});
    summed.evaluate(0, sum.events(), sum.results());
    polarised.evaluate(0, alone.events(), alone.results());
    process.evaluate(0, one.events(),
                     {.at_helicity = one.at_helicity.data(),
                      .weighted_at_helicity = one.weighted.data(),
                      .colour_at_helicity = one.colour.data(),
                      .diagram_at_helicity = one.diagram.data(),
                      .shares_at_helicity = {one.shares.data()}});
    CHECK(one.diagram == one.channel);
    const std::size_t diagrams = one.shares.size() / count;
    const double tolerance = tolerance_of(options.precision);
    for (std::size_t event = 0; event < count; ++event) {
      CAPTURE(event);
      CHECK(std::abs(one.at_helicity[event] - sum.at_helicity[event]) < tolerance * sum.values[event]);
      CHECK(one.colour[event] == expected_colour(numbering, sum, event));
      if (event % 2 != 0) continue;
      Values shares(&one.shares[event * diagrams], &one.shares[event * diagrams] + diagrams);
      CHECK(one.weighted[event] / one.at_helicity[event] ==
            doctest::Approx(shares[one.channel[event] - 1]).epsilon(1e-14));
      // The polarised card numbers its diagrams in another way.
      Values expected(&alone.shares[event * diagrams], &alone.shares[event * diagrams] + diagrams);
      std::ranges::sort(shares);
      std::ranges::sort(expected);
      for (std::size_t k = 0; k < diagrams; ++k) CHECK(std::abs(shares[k] - expected[k]) < tolerance);
    }
  }
}

void check_sampling(const Options& options) {
  INFO(describe(options));
  for (const auto& [card, live] :
       {std::pair("generate u u~ > e+ e- g", 8), std::pair("generate u d~ > w+ g", 6)}) {
    INFO(std::string(card));
    Process process = load(card, options), summed = load(card, interpreted);
    const Sample sample = copies_of_first(random_sample(process, 1), live);
    const Values parts = parts_by_helicity(summed, sample);
    Values randoms, found(live), expected;
    std::vector<std::int32_t> drawn(live), expected_draws;
    for (int k = 0; k < live; ++k) randoms.push_back(k / (live - 1.0));
    for (std::size_t h = 0; h < parts.size(); ++h) {
      if (parts[h] == 0) continue;
      expected.push_back(live * parts[h]);
      expected_draws.push_back(static_cast<std::int32_t>(h + 1));
    }
    Events events = sample.events();
    events.random_helicity = randoms.data();
    process.evaluate(0, events, {.sampled = found.data(), .sampled_helicity = drawn.data()});
    REQUIRE(drawn == expected_draws);
    CHECK(distance(found, expected) < tolerance_of(options.precision));
    const double mean = std::accumulate(found.begin(), found.end(), 0.) / live;
    CHECK(distance(Values{mean}, evaluate(summed, sample.slice(0, 1))) < tolerance_of(options.precision));

    Values weighted(live);
    std::ranges::fill(drawn, 0);
    process.evaluate(
        0, events,
        {.sampled = found.data(), .sampled_helicity = drawn.data(), .weighted_at_helicity = weighted.data()});
    CHECK(drawn == expected_draws);
    CHECK(distance(weighted, expected) < tolerance_of(options.precision));
  }
}

}  // namespace feynjit::testing
