// What a caller may rely on in a batch on the host.
#include <algorithm>
#include <cfenv>
#include <cmath>

#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

/// Runs `test` on g g > t t~ g with each way to run a batch.
void for_each_schedule(const std::function<void(const Options&)>& test) {
  for (const Options& options :
       {Options{.backend = Backend::interpreter}, Options{.unroll = Switch::on},
        Options{.unroll = Switch::off}, Options{.precision = Precision::fp32, .unroll = Switch::off},
        Options{.diagrams_per_group = 5, .fusion = Fusion::split}}) {
    INFO(describe(options));
    test(options);
  }
}

constexpr std::string_view top_pair_card = "generate g g > t t~ g";

TEST_CASE("an event's bits depend neither on the threads, nor on the batch's size, nor on its place there") {
  for_each_schedule([](Options options) {
    Process one = load(top_pair_card, options);
    const Sample sample = random_sample(one, 1001);
    const Values all = evaluate(one, sample);
    for (const auto& [first, count] : {std::pair{0, 0}, {0, 1}, {5, 1}, {3, 17}, {1, 333}, {1000, 1}}) {
      CAPTURE(count);
      CHECK(same_bits(evaluate(one, sample.slice(first, count)), std::span(all).subspan(first, count)));
    }
    for (const int threads : {2, 7}) {
      options.threads = threads;
      Process several = load(top_pair_card, options);
      CHECK(same_bits(random_sample(several, sample.size()).momenta, sample.momenta));
      CHECK(same_bits(evaluate(several, sample), all));
    }
  });
}

TEST_CASE("columns give the bits of rows, and nothing is written past the batch") {
  for_each_schedule([](const Options& options) {
    Process process = load(top_pair_card, options);
    const Sample sample = random_sample(process, 37);
    const Values columns = sample.columns(40);
    Values values(sample.size() + 1, -1), expected = evaluate(process, sample);
    expected.push_back(-1);
    process.evaluate(0,
                     {.count = sample.size(),
                      .momenta = columns.data(),
                      .event_stride = 1,
                      .component_stride = 40,
                      .alpha_s = sample.alpha_s.data()},
                     {values.data()});
    CHECK(same_bits(values, expected));
  });
}

TEST_CASE("a bad event has its status, and spoils nothing else") {
  for_each_schedule([](const Options& options) {
    Process process = load(top_pair_card, options);
    check_bad_events(process);
  });
}

TEST_CASE("the caller's floating-point state neither matters nor changes") {
  for_each_schedule([](const Options& options) {
    Options lenient = options;
    lenient.allow_off_shell = true;
    Process process = load(top_pair_card, lenient);
    Sample sample = random_sample(process, 20);
    std::fill_n(sample.momenta.begin(), sample.width, 0);
    const Values expected = evaluate(process, sample);

    std::fenv_t saved{};
    std::fegetenv(&saved);
    std::feclearexcept(FE_ALL_EXCEPT);
    std::fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    const int traps_before = fegetexcept();
    const Values values = evaluate(process, sample);
    const int flags = std::fetestexcept(FE_ALL_EXCEPT), traps = fegetexcept();
    // On x86, fegetround reads the x87's mode alone.
    const volatile double one = 1, tiny = 1e-30;
    const volatile double rounded = one + tiny;
    std::fesetenv(&saved);

    CHECK(same_bits(values, expected));
    CHECK(flags == 0);
    CHECK(traps == traps_before);
    CHECK(static_cast<double>(rounded) > 1);
  });
}

TEST_CASE("a batch may mix subprocesses of different lengths") {
  Process process = load("generate p p > t t~; add process g g > t t~ g", {.backend = Backend::interpreter});
  REQUIRE(process.subprocesses().size() == 10);
  std::vector<std::uint32_t> chosen = {9, 0, 3, 9, 8, 0, 1};
  Sample mixed{.width = 20};
  Values expected;
  for (std::size_t k = 0; k < chosen.size(); ++k) {
    Sample event = random_sample(process, k + 1, chosen[k]).slice(k, 1);
    expected.push_back(evaluate(process, event, chosen[k])[0]);
    event.momenta.resize(mixed.width, NAN);
    mixed.append(event);
  }
  Values values(chosen.size());
  process.evaluate(chosen, mixed.events(), {values.data()});
  CHECK(same_bits(values, expected));
  chosen[2] = 10;
  expect_user_error([&] { process.evaluate(chosen, mixed.events(), {values.data()}); }, "subprocess 10");
}

TEST_CASE("the columns of orders add up to the value, and each is that of its own card") {
  for (const Switch unroll : {Switch::on, Switch::off}) {
    Process process = load("generate u u~ > u u~ QED<=2", {.unroll = unroll, .split_orders = true});
    const std::vector<std::string> names = process.summary(0).squared_orders;
    REQUIRE(names == std::vector<std::string>{"QED^2=0", "QED^2=2", "QED^2=4"});
    const Sample sample = random_sample(process, 11);
    Values values(sample.size()), orders(3 * sample.size()), sums(sample.size());
    process.evaluate(0, sample.events(), {.values = values.data(), .orders = {orders.data()}});
    for (std::size_t order = 0; order < 3; ++order) {
      Values column(sample.size());
      for (std::size_t k = 0; k < sample.size(); ++k) sums[k] += column[k] = orders[3 * k + order];
      Process alone =
          load("generate u u~ > u u~ QED^2==" + std::to_string(2 * order), {.backend = Backend::interpreter});
      CHECK(distance(column, evaluate(alone, sample)) < 1e-10);
    }
    CHECK(distance(sums, values) < 1e-14);
  }
}

}  // namespace
}  // namespace feynjit::testing
