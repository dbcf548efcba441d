#include "tests/engine/per_event.h"

#include <fstream>
#include <random>

#include <fmt/format.h>

#include "service/formats/numbering/numbering_files.h"

namespace feynjit::testing {

PerEvent::PerEvent(Process& process, Sample events, const std::vector<std::int32_t>& pattern)
    : sample(std::move(events)) {
  const Numbering& numbering = process.numbering(0);
  const std::size_t count = sample.size(), helicities = numbering.helicities.size();
  std::mt19937 generator(7);
  const auto uniform = [&] { return static_cast<double>(generator()) / 0x1p32; };
  for (std::size_t event = 0; event < count; ++event) {
    channel.push_back(pattern[event % pattern.size()]);
    helicity_in.push_back(static_cast<std::int32_t>(generator() % helicities + 1));
    random_helicity.push_back(uniform());
    random_colour.push_back(uniform());
  }
  helicity = colour = diagram = std::vector<std::int32_t>(count, -7);
  values = weighted = at_helicity = Values(count, -7);
  shares.resize(count * process.subprocesses()[0].diagrams, -7);
  helicity_values.resize(count * helicities, -7);
  amplitudes.resize(2 * count * helicities * numbering.flows.size(), -7);
}

Events PerEvent::events() const {
  Events batch = sample.events();
  batch.channel = channel.data();
  batch.helicity = helicity_in.data();
  batch.random_helicity = random_helicity.data();
  batch.random_colour = random_colour.data();
  return batch;
}

Results PerEvent::results() {
  return {.values = values.data(),
          .weighted = weighted.data(),
          .at_helicity = at_helicity.data(),
          .helicity = helicity.data(),
          .colour = colour.data(),
          .diagram = diagram.data(),
          .shares = {shares.data()},
          .helicity_values = {helicity_values.data()},
          .amplitudes = {amplitudes.data()}};
}

std::string shares_fault(Process& process, Process& reference, const Sample& sample) {
  std::vector<std::int32_t> channels;
  for (const Channel& channel : process.numbering(0).channels)
    channels.push_back(static_cast<std::int32_t>(channel.diagram));
  std::ranges::shuffle(channels, std::mt19937(5));
  PerEvent found(process, sample, channels), expected = found;
  // First, so that no other call has left its numbers in the memory.
  process.evaluate(0, found.events(), {.values = found.values.data(), .weighted = found.weighted.data()});
  process.evaluate(0, found.events(), {.values = found.values.data(), .shares = {found.shares.data()}});
  reference.evaluate(0, found.events(),
                     {.values = expected.values.data(), .shares = {expected.shares.data()}});
  const std::size_t diagrams = found.shares.size() / sample.size();
  for (std::size_t k = 0; k < found.shares.size(); ++k) {
    // The last term is for a diagram that vanishes but for rounding.
    if (!(std::abs(found.shares[k] - expected.shares[k]) <= 1e-10 * expected.shares[k] + 1e-13))
      return fmt::format("diagram {} has the share {}, not {}", k % diagrams + 1, found.shares[k],
                         expected.shares[k]);
  }
  for (std::size_t event = 0; event < sample.size(); ++event) {
    const auto shares = std::span(found.shares).subspan(event * diagrams, diagrams);
    const double share = std::ranges::max(shares) == 0 ? 1 : shares[found.channel[event] - 1];
    if (found.weighted[event] != found.values[event] * share)
      return fmt::format("event {} has the weighted value {}, not {}", event, found.weighted[event],
                         found.values[event] * share);
  }
  return {};
}

void check_per_event_reference(const Options& options) {
  constexpr std::size_t count = 12, width = 24;
  for (const auto& [name, card] :
       {std::pair("gg_ttgg", "generate g g > t t~ g g"), std::pair("uu_ttuu", "generate u u > t t~ u u")}) {
    INFO(std::string(name), " ", describe(options));
    const std::filesystem::path folder = data_folder() / "per_event" / name;
    Process process = load(card, options);
    process.set_numbering(0, read_numbering_files(folder));
    PerEvent batch(process, {width, Values(count * width), Values(count)}, {0}), expected = batch;
    std::ifstream file(folder / "events.txt");
    for (std::size_t event = 0; event < count; ++event) {
      for (std::size_t k = 0; k < width; ++k) file >> batch.sample.momenta[event * width + k];
      file >> batch.sample.alpha_s[event] >> batch.channel[event] >> batch.random_helicity[event] >>
          batch.random_colour[event] >> expected.values[event] >> expected.weighted[event] >>
          expected.helicity[event] >> expected.colour[event];
    }
    REQUIRE(file.good());
    process.evaluate(0, batch.events(), batch.results());
    CHECK(distance(batch.values, expected.values) < tolerance_of(options.precision));
    CHECK(distance(batch.weighted, expected.weighted) < tolerance_of(options.precision));
    CHECK(batch.helicity == expected.helicity);
    CHECK(batch.colour == expected.colour);
  }
}

void check_combined_outputs(Options options) {
  INFO(describe(options));
  int kernels = 0;
  options.split_orders = true;
  options.on_step = [&kernels](std::string_view step) { kernels += step.starts_with("compiling") ? 1 : 0; };
  // The colour sum of the second is too large for straight-line code.
  for (const char* card : {"generate u u~ > t t~ QED<=2", "generate u u~ > t t~ g g g QED<=2"}) {
    kernels = 0;
    Process process = load(card, options);
    PerEvent together(process, random_sample(process, 5), {1, 2}), alone = together;
    const std::size_t count = together.values.size();
    Values orders(3 * count), errors(count), plain_orders = orders, plain_errors = errors;
    Results all = together.results();
    all.orders = {orders.data()};
    all.errors = errors.data();
    process.evaluate(0, together.events(), all);
    CHECK(kernels == 1);
    process.evaluate(
        0, alone.events(),
        {.values = alone.values.data(), .orders = {plain_orders.data()}, .errors = plain_errors.data()});
    for (std::size_t k = 0; k < orders.size(); ++k)
      CHECK(std::abs(orders[k] - plain_orders[k]) < 1e-12 * alone.values[k / 3]);
    CHECK(distance(errors, plain_errors) < 1e-6);
    process.evaluate(0, alone.events(), alone.results());
    CHECK(distance(together.weighted, alone.weighted) < 1e-12);
    CHECK(together.colour == alone.colour);
  }
}

void check_flow_values(const Options& options) {
  INFO(describe(options));
  for (const char* card : {"generate g g > t t~ g", "generate u u > u u QED<=2"}) {
    Process process = load(card, options);
    PerEvent batch(process, random_sample(process, 5), {0});
    process.evaluate(0, batch.events(), batch.results());
    const std::size_t count = batch.values.size(), flows = process.numbering(0).flows.size();
    Values expected(count * flows), found(count * flows);
    for (std::size_t k = 0; k < batch.amplitudes.size(); ++k)
      expected[k / (batch.amplitudes.size() / count) * flows + k / 2 % flows] +=
          batch.amplitudes[k] * batch.amplitudes[k];
    process.evaluate(0, batch.sample.events(),
                     {.values = batch.values.data(), .flow_values = {found.data()}});
    CHECK(distance(found, expected) < 1e-12);
  }
}

void check_channel_patterns(const Options& options) {
  constexpr std::size_t count = 37;
  INFO(describe(options));
  Process process = load("generate g g > t t~", options);
  for (const std::vector<std::int32_t>& pattern :
       {std::vector{1, 2, 3}, std::vector{1, 1, 1, 1, 2, 2, 2, 2, 0}}) {
    PerEvent whole(process, random_sample(process, count), pattern), single = whole;
    process.evaluate(0, whole.events(), whole.results());
    for (std::size_t event = 0; event < count; ++event) {
      const Sample one = whole.sample.slice(event, 1);
      Events events = one.events();
      events.channel = &whole.channel[event];
      events.random_helicity = &whole.random_helicity[event];
      events.random_colour = &whole.random_colour[event];
      process.evaluate(0, events,
                       {.values = &single.values[event],
                        .weighted = &single.weighted[event],
                        .helicity = &single.helicity[event],
                        .colour = &single.colour[event],
                        .diagram = &single.diagram[event]});
    }
    CHECK(same_bits(whole.weighted, single.weighted));
    CHECK(whole.helicity == single.helicity);
    CHECK(whole.colour == single.colour);
    CHECK(whole.diagram == single.diagram);
  }
}

}  // namespace feynjit::testing
