// What needs an NVIDIA card.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "jit/gpu/stream.h"
#include "tests/engine/correlations.h"
#include "tests/engine/gpu_plans.h"
#include "tests/engine/kinematics.h"
#include "tests/engine/one_helicity.h"
#include "tests/engine/per_event.h"
#include "tests/engine/rescue.h"

namespace feynjit::testing {
namespace {

namespace gpu = jit::gpu;

bool has_card() {
  if (gpu::device_count(gpu::Vendor::cuda) > 0) return true;
  skip("evaluating on a GPU: no card");
  return false;
}

std::vector<Trial> on_card(std::vector<Trial> list) {
  const std::string architecture = gpu::Device(gpu::Vendor::cuda, 0).info().architecture;
  if (std::stoi(architecture.substr(3)) < 80) {
    skip("the colour sum on tensor cores: the card is older than sm_80");
    std::erase_if(list, [](const Trial& trial) { return trial.options.colour_sum == ColourSum::tensor; });
  }
  for (Trial& trial : list) trial.options.backend = Backend::cuda;
  return list;
}

/// One of each way to run a batch.
std::vector<Trial> schedules() {
  return on_card({
      {"gg_ttg", {.unroll = Switch::on}},
      {"gg_ttg", {.unroll = Switch::off}},
      {"gg_ttg", {.diagrams_per_group = 5, .fusion = Fusion::split, .graphs = Switch::on}},
      {"gg_ttg", {.diagrams_per_group = 5, .fusion = Fusion::split, .graphs = Switch::off}},
      {"gg_ttgg", {.colour_sum = ColourSum::tensor, .shape = {.slices = 2}}},
      {"gg_ttgg", {.precision = Precision::fp32, .colour_sum = ColourSum::kernel}},
      {"gg_ttgg", {.colour_sum = ColourSum::blas}},
      {"gg_ttgg", {.shape = {.shared_kib = 48}}},
      // A block stores its waiting sums every four pages.
      {"gg_ttg", {.shape = {.events_per_block = 8, .threads_per_block = 32}}},
      // The operands go through the stage.
      {"gg_ttggg", {.fusion = Fusion::split, .shape = {.events_per_block = 2}}},
  });
}

/// Runs `test` on each schedule.
void for_each_schedule(const std::function<void(Process&)>& test, const std::vector<int>& devices = {0}) {
  if (!has_card()) return;
  // This fills the cache from all cores.
  static const bool is_checked = (check(schedules()), true);
  REQUIRE(is_checked);
  for (Trial& trial : schedules()) {
    const std::string label = trial.name + ", " + describe(trial.options);
    INFO(label);
    trial.options.devices = devices;
    trial.options.threads = 4;
    Process process = load(read_case(trial.name), trial.options);
    test(process);
  }
}

/// cuBLAS picks its algorithm by the size of the batch, so there the values agree only to rounding.
bool agree(Process& process, std::span<const double> found, std::span<const double> expected) {
  if (process.options().colour_sum == ColourSum::blas) return distance(found, expected) < 1e-13;
  return same_bits(found, expected);
}

/// Device memory on a stream of the caller's own.
class Caller {
 public:
  [[nodiscard]] const gpu::Stream& stream() const { return stream_; }

  double* allocate(std::size_t count) {
    return buffers_.emplace_back(gpu::Buffer::on_device(stream_.device(), count * sizeof(double)))
        .data<double>();
  }

  /// The copy is only queued.
  double* upload(const Values& numbers) {
    const gpu::Buffer pinned = gpu::Buffer::pinned(stream_.device(), numbers.size() * sizeof(double));
    std::ranges::copy(numbers, pinned.data<double>());
    buffers_.push_back(pinned);
    double* target = allocate(numbers.size());
    stream_.copy(gpu::Direction::to_device, target, pinned.data(), pinned.bytes());
    return target;
  }

  Values download(const double* numbers, std::size_t count) const {
    Values copy(count);
    stream_.copy(gpu::Direction::to_host, copy.data(), numbers, count * sizeof(double));
    stream_.synchronise();
    return copy;
  }

 private:
  gpu::Stream stream_{gpu::Device(gpu::Vendor::cuda, 0)};
  std::vector<gpu::Buffer> buffers_;
};

TEST_CASE("every kind of spin, colour and vertex gives the right values") {
  if (has_card()) check(on_card(trials(cases_of_every_kind(), {{}, {.unroll = Switch::off}})));
}

TEST_CASE("the value depends neither on the groups, nor on the fusion, nor on graphs") {
  if (!has_card()) return;
  std::vector<Options> choices;
  for (const std::uint64_t size : {1, 5, 100}) {
    choices.push_back({.diagrams_per_group = size, .fusion = Fusion::fused});
    for (const Switch graphs : {Switch::on, Switch::off}) {
      choices.push_back({.diagrams_per_group = size, .fusion = Fusion::split, .graphs = graphs});
    }
  }
  check(on_card(trials({"gg_ttgg", "uu_ttuu"}, choices)));
}

TEST_CASE("each colour sum keeps the tolerance of each precision") {
  if (!has_card()) return;
  std::vector<Options> choices;
  for (const Precision precision : {Precision::fp64, Precision::mixed, Precision::fp32}) {
    for (const ColourSum sum : {ColourSum::kernel, ColourSum::blas, ColourSum::tensor}) {
      choices.push_back({.precision = precision, .colour_sum = sum});
    }
  }
  check(on_card(trials({"gg_ttggg", "qcd_gg_ggg", "ew_ee_wwz"}, choices)));
}

TEST_CASE("staged operands, with groups and in each precision") {
  if (!has_card()) return;
  check(on_card(staged_trials()));
}

TEST_CASE("interference terms with each colour sum") {
  if (!has_card()) return;
  check(on_card(trials({"orders_squared_equal", "orders_squared_with_amplitude"},
                       {{.colour_sum = ColourSum::blas}, {.colour_sum = ColourSum::tensor}})));
}

TEST_CASE("an event's bits depend neither on the size of the batch nor on its place there") {
  for_each_schedule([](Process& process) {
    const Sample sample = random_sample(process, 20'011);
    const Values all = evaluate(process, sample);
    for (const auto& [first, count] : {std::pair{0, 0}, {0, 1}, {7, 1}, {3, 33}, {1001, 4097}, {20'010, 1}}) {
      CAPTURE(count);
      CHECK(agree(process, evaluate(process, sample.slice(first, count)),
                  std::span(all).subspan(first, count)));
    }
  });
}

TEST_CASE("rows and columns, in host and in device memory, with and without the caller's stream") {
  for_each_schedule([](Process& process) {
    const Sample sample = random_sample(process, 50'021);
    const Values expected = evaluate(process, sample);
    const std::size_t stride = sample.size() + 11;
    const Values columns = sample.columns(stride);
    Events by_columns = sample.events();
    by_columns.momenta = columns.data();
    by_columns.event_stride = 1;
    by_columns.component_stride = stride;
    Values values(sample.size());
    process.evaluate(0, by_columns, {values.data()});
    CHECK(agree(process, values, expected));

    for (const bool has_stream : {false, true}) {
      for (Events events : {sample.events(), by_columns}) {
        CAPTURE(has_stream);
        CAPTURE(events.component_stride);
        Caller caller;
        double* results = caller.upload(Values(sample.size() + 1, -1));
        events.momenta = caller.upload(events.component_stride == 1 ? sample.momenta : columns);
        events.alpha_s = caller.upload(sample.alpha_s);
        events.memory = Memory::device;
        events.stream = has_stream ? caller.stream().handle() : nullptr;
        if (!has_stream) caller.stream().synchronise();
        process.evaluate(0, events, {results});
        values = caller.download(results, sample.size() + 1);
        CHECK(values.back() == -1);
        values.pop_back();
        CHECK(agree(process, values, expected));
      }
    }
  });
}

TEST_CASE("a batch of millions is cut into pieces") {
  for_each_schedule([](Process& process) {
    const Sample sample = random_sample(process, 1009);
    const Values once = evaluate(process, sample);
    Sample many{sample.width};
    Values expected;
    while (many.size() < 2'000'000) {
      many.append(sample);
      expected.insert(expected.end(), once.begin(), once.end());
    }
    CHECK(agree(process, evaluate(process, many), expected));

    Caller caller;
    double* results = caller.allocate(many.size());
    process.evaluate(0,
                     {.count = many.size(),
                      .momenta = caller.upload(many.momenta),
                      .alpha_s = caller.upload(many.alpha_s),
                      .memory = Memory::device,
                      .stream = caller.stream().handle()},
                     {results});
    CHECK(agree(process, caller.download(results, many.size()), expected));
  });
}

TEST_CASE("a batch in device memory mixes subprocesses") {
  if (!has_card()) return;
  Process process = load("generate g g > t t~\nadd process g g > t t~ g\nadd process u u~ > t t~ g",
                         {.backend = Backend::cuda});
  constexpr std::size_t count = 10'008, width = 20;
  const std::array samples = {random_sample(process, count, 0), random_sample(process, count, 1),
                              random_sample(process, count, 2)};
  std::vector<std::uint32_t> keys;
  Sample mixed{width, Values(count * width)};
  for (std::size_t event = 0; event < count; ++event) {
    const Sample one = samples[keys.emplace_back(event * event % 7 % 3)].slice(event, 1);
    std::ranges::copy(one.momenta, &mixed.momenta[event * width]);
    mixed.alpha_s.push_back(one.alpha_s[0]);
  }
  Values expected(count);
  process.evaluate(keys, mixed.events(), {expected.data()});
  Caller caller;
  const Events events{.count = count,
                      .momenta = caller.upload(mixed.columns(count)),
                      .event_stride = 1,
                      .component_stride = count,
                      .alpha_s = caller.upload(mixed.alpha_s),
                      .memory = Memory::device,
                      .stream = caller.stream().handle()};
  const Results results{caller.allocate(count),
                        reinterpret_cast<EventStatus*>(caller.upload(Values(count / 8, -1)))};
  const auto evaluate_on_card = [&] {
    auto* on_card = reinterpret_cast<std::uint32_t*>(caller.allocate(count));
    caller.stream().copy(gpu::Direction::to_device, on_card, keys.data(), count * sizeof keys[0]);
    process.evaluate({on_card, count}, events, results);
  };
  evaluate_on_card();
  CHECK(same_bits(caller.download(results.values, count), expected));
  CHECK(same_bits(caller.download(reinterpret_cast<double*>(results.status), count / 8), Values(count / 8)));
  keys[5] = 3;
  expect_user_error(evaluate_on_card, "1 of the events");
}

TEST_CASE("a batch in device memory that mixes subprocesses has correlations") {
  if (!has_card()) return;
  Process process = load("generate g g > t t~\nadd process u u~ > t t~", {.backend = Backend::cuda});
  constexpr std::size_t count = 1001, pairs = 16;
  const Sample sample = random_sample(process, count);
  std::vector<std::uint32_t> keys;
  for (std::size_t event = 0; event < count; ++event) keys.push_back(event % 3 % 2);
  Values values(count), expected(count * pairs);
  process.evaluate(keys, sample.events(),
                   {.values = values.data(), .colour_correlated = {expected.data(), 1, count}});
  Caller caller;
  auto* on_card = reinterpret_cast<std::uint32_t*>(caller.allocate(count));
  caller.stream().copy(gpu::Direction::to_device, on_card, keys.data(), count * sizeof keys[0]);
  const Results results{.values = caller.allocate(count),
                        .colour_correlated = {caller.allocate(count * pairs), 1, count}};
  process.evaluate({on_card, count},
                   {.count = count,
                    .momenta = caller.upload(sample.momenta),
                    .alpha_s = caller.upload(sample.alpha_s),
                    .memory = Memory::device,
                    .stream = caller.stream().handle()},
                   results);
  CHECK(expected[0] != 0);
  CHECK(same_bits(caller.download(results.colour_correlated.data, count * pairs), expected));
}

TEST_CASE("in device memory a rare broken event can get no weight, and many still get NaN") {
  if (!has_card()) return;
  Process process = load("generate g g > t t~", {.backend = Backend::cuda});
  constexpr std::size_t count = 2000, diagrams = 3;
  for (const std::size_t broken : {2, 50, 1}) {
    CAPTURE(broken);
    Sample sample = random_sample(process, count);
    for (std::size_t event = 0; event < broken; ++event) sample.momenta[event * sample.width + 8] *= 2;
    Caller caller;
    const Results results{.values = caller.allocate(count), .shares = {caller.allocate(count * diagrams)}};
    process.evaluate(0,
                     {.count = count,
                      .momenta = caller.upload(sample.momenta),
                      .memory = Memory::device,
                      .stream = caller.stream().handle(),
                      .forgives_rare_losses = true},
                     results);
    const Values values = caller.download(results.values, count);
    CHECK(values[broken] > 0);
    CHECK((broken == 50 ? std::isnan(values[0]) : values[0] == 0));
    if (broken != 50) CHECK(caller.download(results.shares.data, diagrams) == Values{1, 0, 0});
  }
}

TEST_CASE("several cards share a batch") {
  for_each_schedule(
      [](Process& several) {
        Options options = several.options();
        options.devices = {0};
        const std::string card = "generate " + several.subprocesses()[0].name;
        Process one = load(card, options);
        for (const std::size_t count : {1, 2, 100'003}) {
          const Sample sample = random_sample(one, count);
          CHECK(agree(one, evaluate(several, sample), evaluate(one, sample)));
        }
      },
      {0, 0, 0});
}

TEST_CASE("memory stays flat over calls") {
  for_each_schedule([](Process& process) {
    const gpu::Device device(gpu::Vendor::cuda, 0);
    const Sample sample = random_sample(process, 5000);
    const auto free_after_calls = [&](std::size_t largest) {
      for (std::size_t count = largest; count > largest - 100; --count)
        evaluate(process, sample.slice(0, count));
      return device.free_bytes();
    };
    const std::size_t before = free_after_calls(5000);
    CHECK(free_after_calls(4900) >= before);
  });
}

TEST_CASE("a bad event has its status, and spoils nothing else") { for_each_schedule(check_bad_events); }

TEST_CASE("new parameters take effect, whether or not they change the structure") {
  for_each_schedule([](Process& process) {
    Process oracle = load("generate " + process.subprocesses()[0].name, {.backend = Backend::interpreter});
    for (const auto& [name, value] : {std::pair{"WT", 0.0}, {"MT", 150.0}, {"WT", 20.0}, {"WT", 30.0}}) {
      set_parameter(process, name, value);
      set_parameter(oracle, name, value);
      const Sample sample = random_sample(process, 5);
      CHECK(distance(evaluate(process, sample), evaluate(oracle, sample)) <
            tolerance_of(process.options().precision));
    }
  });
}

TEST_CASE("the columns of orders are the interpreter's") {
  if (!has_card()) return;
  const auto columns = [](Options options) {
    options.split_orders = true;
    Process process = load("generate u u~ > u u~ g QED<=2", options);
    const Sample sample = random_sample(process, 67);
    Values values(sample.size()), orders(3 * sample.size());
    REQUIRE(process.summary(0).squared_orders.size() == 3);
    process.evaluate(0, sample.events(), {.values = values.data(), .orders = {orders.data()}});
    return orders;
  };
  const Values expected = columns({.backend = Backend::interpreter});
  for (const Switch unroll : {Switch::on, Switch::off}) {
    CHECK(distance(columns({.backend = Backend::cuda, .unroll = unroll}), expected) < 1e-10);
  }
}

TEST_CASE("a Higgs resonance of 4 MeV keeps its tolerance in mixed and single precision") {
  if (has_card()) check_narrow_resonance(Backend::cuda);
}

TEST_CASE("quad precision, the estimate of the error and the rescue on the card") {
  if (!has_card()) return;
  constexpr Precision quad = Precision::quad;
  check(on_card({{"gg_tt", {.precision = quad, .unroll = Switch::on}},
                 {"orders_squared_equal", {.precision = quad, .unroll = Switch::off}},
                 {"gg_ttgg", {.precision = quad, .diagrams_per_group = 30, .fusion = Fusion::split}},
                 {"gg_ttggg", {.precision = quad}}}));
  check_each(schedules(), fault_of_estimate);
  check_rescue(Backend::cuda);
  check_per_event_reference({.backend = Backend::cuda, .precision = quad});
}

TEST_CASE("the device makes the host's random events, to rounding") {
  if (!has_card()) return;
  for (const char* card : {"generate g g > t t~ g g", "generate t > b e+ ve"}) {
    Process process = load(card, {.backend = Backend::cuda});
    const Sample expected = random_sample(process, 1100).slice(99, 1001);
    const auto momenta = process.allocate_on_device(expected.momenta.size() * sizeof(double));
    const auto alpha_s = process.allocate_on_device(expected.size() * sizeof(double));
    process.random_events(0, {.count = expected.size(), .first = 99, .energy = 1000}, Memory::device,
                          static_cast<double*>(momenta.get()), static_cast<double*>(alpha_s.get()));
    Sample found{expected.width, Values(expected.momenta.size()), Values(expected.size())};
    process.copy_to_host(found.momenta.data(), momenta.get(), found.momenta.size() * sizeof(double));
    process.copy_to_host(found.alpha_s.data(), alpha_s.get(), found.size() * sizeof(double));
    CHECK(distance(found.alpha_s, expected.alpha_s) < 1e-14);
    CHECK(std::ranges::equal(found.momenta, expected.momenta,
                             [](double left, double right) { return std::abs(left - right) < 1e-8; }));
  }
}

TEST_CASE("a card that is not there, and memory that is not there, are clear errors") {
  if (!has_card()) return;
  expect_user_error([] { load("generate g g > t t~", {.backend = Backend::cuda, .devices = {99}}); }, "99");
  Process process = load("generate g g > t t~", {.backend = Backend::cuda});
  expect_system_error([&] { CHECK(process.allocate_on_device(std::size_t{1} << 50U)); }, "memory");
  const Case reference = read_case("gg_tt");
  CHECK(distance(evaluate(process, reference.sample), reference.expected) < 1e-10);
}

TEST_CASE("the card inspects, boosts and excludes as the host does") {
  if (!has_card()) return;
  for (const Switch unroll : {Switch::on, Switch::off}) {
    const Options options{.backend = Backend::cuda, .unroll = unroll};
    check_inspection(options);
    check_rest_frame(options);
    check_excluded_resonance(options);
  }
}

TEST_CASE("one kernel gives any set of outputs on the card") {
  if (!has_card()) return;
  check_combined_outputs({.backend = Backend::cuda});
  check_flow_values({.backend = Backend::cuda});
}

TEST_CASE("one helicity on the card") {
  if (!has_card()) return;
  check_one_helicity(trials(cases_of_every_kind(), {{.backend = Backend::cuda}}));
  check_one_helicity(trials({"gg_ttg", "cms_top"},
                            {{.backend = Backend::cuda, .unroll = Switch::off},
                             {.backend = Backend::cuda, .precision = Precision::fp32, .unroll = Switch::off},
                             {.backend = Backend::cuda, .diagrams_per_group = 5, .fusion = Fusion::split}}));
  Process reference = load("generate g g > t t~ g g g", interpreted);
  for (const Precision precision : {Precision::fp64, Precision::mixed}) {
    Process process = load("generate g g > t t~ g g g", {.backend = Backend::cuda, .precision = precision});
    CHECK(one_helicity_fault(process, reference, random_sample(process, 1)) == "");
  }
  check_picks_at_helicity({.backend = Backend::cuda});
  for (const Switch unroll : {Switch::on, Switch::off})
    check_sampling({.backend = Backend::cuda, .unroll = unroll});
}

TEST_CASE("per-event outputs on the card") {
  if (!has_card()) return;
  check_per_event_reference({.backend = Backend::cuda});
  check_per_event_reference({.backend = Backend::cuda, .diagrams_per_group = 5, .fusion = Fusion::split});
  for (const Precision precision : {Precision::fp64, Precision::fp32}) {
    check_channel_patterns({.backend = Backend::cuda, .precision = precision});
  }
  Process on_card = load("generate g u > w+ d", {.backend = Backend::cuda}),
          on_host = load("generate g u > w+ d", {.backend = Backend::interpreter});
  PerEvent found(on_card, random_sample(on_card, 101), {1, 0, 2}), expected = found;
  on_card.evaluate(0, found.events(), found.results());
  on_host.evaluate(0, expected.events(), expected.results());
  CHECK(distance(found.shares, expected.shares) < 1e-10);
  CHECK(found.diagram == expected.diagram);
  for (const auto& [a, b] : {std::pair(&found.amplitudes, &expected.amplitudes),
                             std::pair(&found.helicity_values, &expected.helicity_values)}) {
    CHECK(std::ranges::equal(*a, *b,
                             [](double x, double y) { return std::abs(x - y) < 1e-10 * (1 + std::abs(y)); }));
  }
}

TEST_CASE("per-event outputs in slices, and with each kind of colour sum") {
  if (!has_card()) return;
  const Options sliced{.backend = Backend::cuda, .shape = {.slices = 4}};
  check_per_event_reference(sliced);
  check_combined_outputs(sliced);
  check_flow_values(sliced);
  // Their colour sums are one piece of code, a piece for each block, and loops.
  for (const char* card : {"generate g g > t t~ g", "generate g g > t t~ g g g", "generate g g > g g g g"}) {
    INFO(std::string(card));
    Process on_card = load(card, {.backend = Backend::cuda}), on_host = load(card, interpreted);
    PerEvent found(on_host, random_sample(on_host, 5), {0}), expected = found;
    on_card.evaluate(0, found.events(), found.results());
    on_host.evaluate(0, expected.events(), expected.results());
    CHECK(distance(found.weighted, expected.weighted) < 1e-10);
    CHECK((found.helicity == expected.helicity));
    CHECK((found.colour == expected.colour));
    CHECK((found.diagram == expected.diagram));
  }
}

TEST_CASE("correlations on the card") {
  if (has_card()) check_correlations(Backend::cuda, 20'001);
}

TEST_CASE("per-event outputs where each block takes many pages") {
  if (!has_card()) return;
  const std::vector<Options> choices = {{},
                                        {.precision = Precision::quad},
                                        {.diagrams_per_group = 3, .fusion = Fusion::split},
                                        {.shape = {.events_per_block = 1, .threads_per_block = 1024}},
                                        {.shape = {.events_per_block = 32, .threads_per_block = 32}}};
  for (const char* card : {"generate g g > t t~ g", "generate u d > u d g QED^2==2"}) {
    Process on_host = load(card, {.backend = Backend::interpreter, .threads = 8});
    const PerEvent blank(on_host, random_sample(on_host, 150'001), {1, 0, 2});
    PerEvent expected = blank;
    on_host.evaluate(0, expected.events(), expected.results());
    for (Options options : choices) {
      options.backend = Backend::cuda;
      INFO(std::string(card), " ", describe(options));
      PerEvent found = blank;
      load(card, options).evaluate(0, found.events(), found.results());
      // An interference comes near zero in some of so many events.
      CHECK(distance(found.weighted, expected.weighted) < 1e-7);
      CHECK((found.helicity == expected.helicity));
      CHECK((found.colour == expected.colour));
      CHECK((found.diagram == expected.diagram));
    }
  }
}

}  // namespace
}  // namespace feynjit::testing
