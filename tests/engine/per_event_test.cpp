#include "tests/engine/per_event.h"

#include <algorithm>
#include <complex>
#include <map>
#include <numeric>
#include <set>

#include <fmt/format.h>

#include "jit/cpu/cpu.h"
#include "service/formats/numbering/numbering_files.h"

namespace feynjit::testing {
namespace {

double sum_of_row(const Values& rows, std::size_t row, std::size_t count) {
  const std::size_t width = rows.size() / count;
  return std::accumulate(&rows[row * width], &rows[row * width] + width, 0.0);
}

PerEvent evaluated(Process& process, const Sample& sample, const std::vector<std::int32_t>& channels = {0}) {
  PerEvent batch(process, sample, channels);
  process.evaluate(0, batch.events(), batch.results());
  return batch;
}

TEST_CASE("weights, helicities and colours are those of MadEvent") {
  for (const std::uint64_t size : {0, 1, 5})
    check_per_event_reference({.backend = Backend::interpreter, .diagrams_per_group = size});
  check_per_event_reference({.backend = Backend::interpreter, .all_helicities = true});
  check_per_event_reference({.diagrams_per_group = 20, .fusion = Fusion::split});
}

TEST_CASE("every event has its own channel, at every width and precision") {
  for (const char* name : {"sse4", "avx2", "avx512"}) {
    if (!jit::cpu_target(name).runs_here) continue;
    for (const Precision precision : {Precision::fp64, Precision::mixed, Precision::fp32}) {
      check_channel_patterns({.precision = precision, .cpu_arch = name});
    }
  }
}

TEST_CASE("our own numbering allows the flows that MadEvent's does") {
  for (const auto& [name, card] :
       {std::pair("gg_ttgg", "generate g g > t t~ g g"), std::pair("uu_ttuu", "generate u u > t t~ u u")}) {
    Process process = load(card, interpreted);
    const Sample sample = random_sample(process, 1);
    // Flows are told apart by their weights.
    const auto allowed_weights = [&] {
      const Numbering& numbering = process.numbering(0);
      const PerEvent batch = evaluated(process, sample);
      Values weights(numbering.flows.size());
      for (std::size_t k = 0; k < batch.amplitudes.size(); ++k)
        weights[k / 2 % weights.size()] += std::pow(batch.amplitudes[k], 2);
      std::map<std::set<Propagator>, double> sums;
      for (const Channel& channel : numbering.channels) {
        for (const std::uint32_t flow : channel.flows)
          sums[{channel.propagators.begin(), channel.propagators.end()}] += weights[flow - 1];
      }
      Values list;
      for (const auto& [propagators, sum] : sums) list.push_back(sum);
      return list;
    };
    const Values own = allowed_weights();
    process.set_numbering(0, read_numbering_files(data_folder() / "per_event" / name));
    CHECK(distance(own, allowed_weights()) < 1e-12);
  }
}

TEST_CASE("the parts of a value add up to it, for every kind of spin, colour and vertex") {
  check_each(trials(cases_of_every_kind(), {interpreted}), [](const Trial& trial) -> std::string {
    const Case reference = read_case(trial.name);
    Process process = load(reference, trial.options);
    process.set_numbering(0, Numbering(process.numbering(0)));
    const PerEvent batch = evaluated(process, reference.sample.slice(0, 1));
    const Values sums = {batch.values[0], sum_of_row(batch.helicity_values, 0, 1),
                         sum_of_row(batch.shares, 0, 1)};
    const double off = distance(sums, Values{reference.expected[0], reference.expected[0], 1});
    return off < std::max(1e-10, reference.tolerance) ? "" : fmt::format("off by {}", off);
  });
}

TEST_CASE("shares from densities are those of single states") {
  const Options exact{.backend = Backend::interpreter, .precision = Precision::quad};
  check_each(trials(cases_of_every_kind(), {interpreted}), [&](const Trial& trial) {
    const Case given = read_case(trial.name);
    Process process = load(given, trial.options), reference = load(given, exact);
    return shares_fault(process, reference, given.sample.slice(0, 1));
  });
  const std::vector<std::string> cards = {
      "generate u u~ > e+ e- g g g", "generate u d > u d z g QED<=3", "generate g g > t t~ z h",
      "import model sm-ckm\ngenerate u u~ > w+ w- g g", "generate g g > t t~ g, t > w+{0} b, t~ > w- b~"};
  check_each(trials(cards, {Options()}), [&](const Trial& trial) {
    Process process = load(trial.name, trial.options), reference = load(trial.name, exact);
    return shares_fault(process, reference, random_sample(process, 5));
  });
}

TEST_CASE("the weights of all channels make the value, even where they have lost most digits") {
  Process process = load("generate u u~ > e+ e- g g");
  std::vector<std::int32_t> channels;
  for (const Channel& channel : process.numbering(0).channels)
    channels.push_back(static_cast<std::int32_t>(channel.diagram));
  Sample boosted = random_sample(process, 1), copies{boosted.width};
  for (std::size_t k = 0; k < boosted.width; k += 4) {
    const double energy = boosted.momenta[k], z = boosted.momenta[k + 3];
    boosted.momenta[k] = std::cosh(7.) * energy + std::sinh(7.) * z;
    boosted.momenta[k + 3] = std::sinh(7.) * energy + std::cosh(7.) * z;
  }
  while (copies.size() < channels.size()) copies.append(boosted);
  PerEvent batch(process, copies, channels);
  process.evaluate(0, batch.events(), {.values = batch.values.data(), .weighted = batch.weighted.data()});
  CHECK(std::abs(sum_of_row(batch.weighted, 0, 1) / batch.values[0] - 1) < 1e-14);
}

TEST_CASE("the value for a helicity is that of the polarised process") {
  Process process = load("generate u d~ > w+ g", interpreted);
  const Sample sample = random_sample(process, 1);
  const PerEvent batch = evaluated(process, sample);
  const std::vector<std::vector<int>>& rows = process.numbering(0).helicities;
  for (const auto& [card, w, g] :
       {std::tuple("w+{L} g{R}", -1, 1), std::tuple("w+{0} g{L}", 0, -1), std::tuple("w+{R} g{R}", 1, 1)}) {
    Process polarised = load(std::string("generate u d~ > ") + card, interpreted);
    const auto row = std::ranges::find(rows, std::vector{-1, 1, w, g}) - rows.begin();
    CHECK(distance(Values{batch.helicity_values.at(row)}, evaluate(polarised, sample)) < 1e-12);
  }
  CHECK(batch.at_helicity[0] == batch.helicity_values[batch.helicity_in[0] - 1]);
}

TEST_CASE("the amplitudes and the colour matrix give the value") {
  Process process = load("generate g g > t t~", interpreted);
  const PerEvent batch = evaluated(process, random_sample(process, 1));
  for (std::size_t h = 0; h < 16; ++h) {
    const std::complex a(batch.amplitudes[4 * h], batch.amplitudes[4 * h + 1]),
        b(batch.amplitudes[4 * h + 2], batch.amplitudes[4 * h + 3]);
    const double squared = 16. / 3 * (std::norm(a) + std::norm(b)) - 4. / 3 * (a * std::conj(b)).real();
    CHECK(std::abs(squared / 256 - batch.helicity_values[h]) < 1e-13 * batch.values[0]);
  }
}

TEST_CASE("diagrams that differ only in a flavour are one channel, and their amplitudes add") {
  // Without colour and with one channel's diagrams alone, its squared amplitude is the value.
  const std::string model = "import model sm-ckm\ngenerate u u~ > w+ w- ";
  Process all = load(model + "/ b h z", interpreted), quarks = load(model + "/ b h z a", interpreted),
          photon = load("import model sm-ckm\ngenerate u u~ > a > w+ w-", interpreted);
  REQUIRE(all.subprocesses()[0].diagrams == 3);
  REQUIRE(all.numbering(0).channels.size() == 2);
  const Sample sample = random_sample(all, 1);
  const double first = evaluate(quarks, sample)[0], second = evaluate(photon, sample)[0];
  Values expected = {0, first / (first + second), second / (first + second)},
         found = evaluated(all, sample).shares;
  std::ranges::sort(expected);
  std::ranges::sort(found);
  CHECK(found[0] == 0);
  CHECK(distance(std::span(found).last(2), std::span(expected).last(2)) < 1e-11);
}

TEST_CASE("one kernel gives any set of outputs") {
  for (const Options& options : {interpreted, Options{.diagrams_per_group = 200}})
    check_combined_outputs(options);
}

TEST_CASE("a flow's value is the sum of its squared amplitudes") {
  for (const Options& options : {interpreted, Options()}) check_flow_values(options);
}

TEST_CASE("degenerate events") {
  Process process = load("generate g g > t t~ g", interpreted);
  const std::int32_t channel = static_cast<std::int32_t>(process.numbering(0).channels[0].diagram);
  PerEvent batch(process, random_sample(process, 3), {channel});
  const auto run = [&] { process.evaluate(0, batch.events(), batch.results()); };
  SUBCASE("a vanishing value picks nothing") {
    batch.sample.alpha_s[1] = 0;
    run();
    CHECK(batch.weighted[1] == 0);
    CHECK(batch.helicity[1] == 0);
    CHECK(batch.colour[1] == 0);
  }
  SUBCASE("the ends of the range pick the first and the last") {
    batch.random_helicity = {0, 1, 0.5};
    run();
    CHECK(batch.helicity[0] == 1);
    CHECK(batch.helicity[1] == 32);
  }
  SUBCASE("no channel gives the plain value and no colour") {
    batch.channel[2] = 0;
    process.evaluate(
        0, batch.events(),
        {.values = batch.values.data(), .weighted = batch.weighted.data(), .colour = batch.colour.data()});
    CHECK(batch.weighted[2] == batch.values[2]);
    CHECK(batch.weighted[1] < batch.values[1]);
    CHECK(batch.colour[2] == 0);
  }
  SUBCASE("bad input names its event, or marks it alone") {
    batch.channel[1] = 17;
    expect_user_error(run, "event 2: diagram 17 is not a channel");
    batch.random_colour[0] = 1.5;
    expect_user_error(run, "event 1: a random number");
    std::vector<EventStatus> status(3);
    Results results = batch.results();
    results.status = status.data();
    process.evaluate(0, batch.events(), results);
    CHECK(status == std::vector{EventStatus::bad_random_number, EventStatus::bad_channel, EventStatus::ok});
    CHECK(std::isnan(batch.weighted[1]));
    CHECK(batch.weighted[2] > 0);
  }
}

TEST_CASE("a channel with another subprocess's codes gets its own") {
  const auto borrows = [](const std::string& process_text, int own, int other) {
    Process process = load("generate " + process_text, interpreted);
    const Numbering ours = process.numbering(0);
    Numbering theirs = ours;
    for (Channel& channel : theirs.channels) {
      for (Propagator& line : channel.propagators)
        line.pdg = line.pdg == own && contains(line.legs, 1) ? other : line.pdg;
    }
    expect_user_error([&] { process.set_numbering(0, theirs); }, "no channel of the process");
    for (Channel& channel : theirs.channels) channel.is_borrowed = true;
    process.set_numbering(0, theirs);
    CHECK(format_numbering(process.numbering(0)) == format_numbering(ours));
  };
  borrows("g d > e+ e- d", 1, 2);
  borrows("vm e- > vm e-", 23, 22);
}

TEST_CASE("a t-channel photon may stand for the Z too, as in MadEvent, but an s-channel one may not") {
  Process process = load("generate e+ e- > e+ e-", interpreted);
  Numbering numbering = process.numbering(0);
  const auto drop_z = [&](LegSet legs) {
    CHECK(std::erase_if(numbering.channels, [&](const Channel& channel) {
            return channel.propagators == std::vector<Propagator>{{legs, 23}};
          }) == 1);
    process.set_numbering(0, numbering);
  };
  drop_z(0b1010);
  CHECK(process.numbering(0).channels.size() == 3);
  expect_user_error([&] { drop_z(0b1100); }, "the numbering has 2 channels, and the process 4");
}

TEST_CASE("a numbering of something else is refused") {
  Process process = load("generate g g > t t~", interpreted);
  Numbering numbering = process.numbering(0);
  const auto refuses = [&](std::string_view cause) {
    expect_user_error([&] { process.set_numbering(0, numbering); }, cause);
  };
  numbering.channels[0].flows = numbering.channels[1].flows = numbering.channels[2].flows = {1};
  refuses("to which it adds nothing");
  numbering.channels[0].propagators[0].pdg = 23;
  refuses("no channel of the process has its propagators");
  numbering.flows[1] = numbering.flows[0];
  refuses("colour flow 2 is repeated");
  numbering.helicities.pop_back();
  refuses("has 15 helicity combinations");
}

}  // namespace
}  // namespace feynjit::testing
