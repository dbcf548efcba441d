// The C interface and the C++ header. The Python tests, which stand on them, cover the per-event outputs.
#include <cmath>
#include <numbers>
#include <span>
#include <thread>

#include "tests/hosts/capi/library.h"

using namespace feynjit;
using namespace feynjit::testing;

namespace {

const Options interpreted = {{"backend", "interpreter"}};

double dot(const Momentum& a, const Momentum& b) {
  return a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3];
}

/// The textbook's g g > Q Q~.
double top_pair(const Momentum* p, double alpha_s, double mass) {
  const double s = 2 * dot(p[0], p[1]), rho = 4 * mass * mass / s;
  const double t = 2 * dot(p[0], p[2]) / s, u = 2 * dot(p[1], p[2]) / s;
  return std::pow(4 * std::numbers::pi * alpha_s, 2) * (1 / (6 * t * u) - 0.375) *
         (t * t + u * u + rho - rho * rho / (4 * t * u));
}

doctest::Approx close_to(double value) { return doctest::Approx(value).epsilon(1e-11).scale(0); }

}  // namespace

TEST_CASE("a batch, and each of its events alone, give the textbook's value") {
  Process process("g g > t t~");
  process.set_parameters({{"mt", 160}, {"WT", 0}});
  const Subprocess subprocess = process.subprocess();
  const Batch batch = subprocess.random_events(9);
  const std::vector<double> values = subprocess(batch);
  REQUIRE(values.size() == 9);
  for (std::size_t event = 0; event < 9; ++event) {
    const std::span<const Momentum> momenta(&batch.momenta[4 * event], 4);
    CHECK(values[event] == close_to(top_pair(momenta.data(), batch.alpha_s[event], 160)));
    CHECK(subprocess(momenta, batch.alpha_s[event]) == values[event]);
    CHECK(subprocess(momenta) == close_to(top_pair(momenta.data(), subprocess.reals("alpha-s")[0], 160)));
  }
}

TEST_CASE("every layout gives the same bits") {
  constexpr std::size_t count = 7, legs = 4;
  const Process process("g g > t t~");
  const Subprocess subprocess = process.subprocess();
  const Batch batch = subprocess.random_events(count);
  using Strides = std::array<std::size_t, 3>;
  for (const auto& [event_stride, leg_stride, component_stride] :
       {Strides{1, 4 * count, count}, Strides{1, count, legs * count}, Strides{23, 5, 1}}) {
    std::vector<double> momenta(23 * count, NAN), values(count);
    for (std::size_t k = 0; k < count * legs * 4; ++k) {
      momenta[k / 16 * event_stride + k / 4 % legs * leg_stride + k % 4 * component_stride] =
          batch.momenta[k / 4][k % 4];
    }
    subprocess.evaluate({sizeof(fj_events), count, legs, momenta.data(), event_stride, leg_stride,
                         component_stride, 0, nullptr, batch.alpha_s.data()},
                        values_to(values));
    CHECK(values == subprocess(batch));
  }
}

TEST_CASE("a sum over flavours marks a bad event, and refuses what it cannot give") {
  const Process process("define q = u c u~ c~\ngenerate q q > t t~", interpreted);
  const Subprocess first = process.subprocess("u u~ > t t~");
  Batch batch = first.random_events(2);
  const double value = first(batch)[0];
  batch.momenta[7][0] *= 2;
  const std::array<std::int32_t, 4> codes = {2, 4, -2, -4};
  const std::array<std::int32_t, 2> outgoing = {6, -6};
  const std::array<double, 8> left = {1, 2, 0, 0, 1, 1, 1, 1}, right = {0, 0, 10, 100, 1, 1, 1, 1};
  const fj_flavours flavours{sizeof(fj_flavours),
                             2,
                             outgoing.data(),
                             {{4, codes.data(), left.data()}, {4, codes.data(), right.data()}}};
  const fj_events events = first.events(batch);
  std::vector<double> values(2), errors(2);
  fj_results results = values_to(values);
  expect_refusal(fj_sum_flavours(process.handle(), &flavours, &events, &results), "event 2");
  std::array<std::uint8_t, 2> status{};
  results.status = status.data();
  check(fj_sum_flavours(process.handle(), &flavours, &events, &results));
  CHECK(values[0] == close_to(210 * value));
  CHECK(std::isnan(values[1]));
  CHECK(status == std::array<std::uint8_t, 2>{FJ_EVENT_OK, FJ_EVENT_BAD_MOMENTA});
  results.errors = errors.data();
  expect_refusal(fj_sum_flavours(process.handle(), &flavours, &events, &results), "no errors");
}

TEST_CASE("strides that would make events overlap are refused") {
  const Process process("g g > t t~", interpreted);
  const Batch batch = process.subprocess().random_events(2);
  std::vector<double> values(2), parts(32);
  fj_events events{.size = sizeof(fj_events), .count = 2, .momenta = batch.momenta[0].data()};
  fj_results results = values_to(values);
  SUBCASE("of the momenta") { events.component_stride = 2; }
  SUBCASE("of the results") { results.helicity_values = {parts.data(), 0, 2}; }
  expect_refusal(fj_evaluate(process.handle(), 0, &events, &results), "event_stride too");
}

TEST_CASE("a card comes from a file or a text, and answers queries") {
  const TemporaryFolder folder;
  const std::string card = "import model sm\ngenerate p p > t t~ @7\n";
  const Process from_file = Process::from_file(folder.write("card.dat", card), interpreted);
  CHECK(from_file.subprocesses().size() == 9);
  const Subprocess subprocess = from_file.subprocess("u~ u > t t~");
  CHECK(subprocess.integers("incoming") == std::vector<std::int64_t>{-2, 2});
  CHECK(subprocess.integers("tag")[0] == 7);
  CHECK(subprocess.integers("helicities")[0] == 16);
  CHECK(subprocess.reals("masses") == std::vector<double>{0, 0, 173, 173});
  CHECK(Process(card, interpreted).subprocess(subprocess.index()).text("name") == "u~ u > t t~");
  CHECK(from_file.subprocess(0).legs() == 4);
  CHECK_THROWS_WITH(static_cast<void>(from_file.subprocess(9)), doctest::Contains("no subprocess 9"));
  CHECK(Process("generate g g > t t~").subprocess().text("model") == "sm");
  CHECK(Process("g g > b b~", {{"model", "sm-no_b_mass"}}).subprocess().reals("masses")[2] == 0);
  CHECK_THROWS_WITH(static_cast<void>(from_file.subprocess()), doctest::Contains("has 9 subprocesses"));
  CHECK_THROWS_WITH(Process(card, {{"model", "sm"}}), doctest::Contains("for a bare process"));
  CHECK_THROWS_WITH(Process("import model sm\ngenerate g g > t x"), doctest::Contains("process:2:"));
}

TEST_CASE("the group size changes on a loaded process, which keeps its parameters") {
  Process process("g g > t t~ g", interpreted);
  process.set_parameters({{"MT", 150}});
  const Subprocess subprocess = process.subprocess();
  const Batch batch = subprocess.random_events(1);
  const double before = subprocess(batch)[0];
  process.set_option("diagrams-per-group", "1");
  CHECK(subprocess.integers("groups") == std::vector<std::int64_t>(16, 1));
  CHECK(subprocess(batch)[0] == close_to(before));
  expect_refusal(fj_set_option(process.handle(), "colour-sum", "blas"), "needs the cuda back end");
  expect_refusal(fj_set_option(process.handle(), "backnd", "cpu"), "did you mean 'backend'");
  expect_refusal(fj_set_option(process.handle(), "threads", "0"), "threads: '0' is not a whole number");
  expect_refusal(fj_set_option(process.handle(), "model", "sm"), "before the card is loaded");
  CHECK(process.clone().subprocess()(batch)[0] == close_to(before));
}

TEST_CASE("parameters change together or not at all") {
  Process process("g g > t t~", interpreted);
  const std::string card = process.subprocess().text("param-card");
  CHECK_THROWS_WITH(process.set_parameters({{"MT", 1}, {"MW", 80}}), doctest::Contains("MW cannot be set"));
  CHECK(process.parameter("MT") == 173.);
  const double w_mass = process.parameter("MW").real();
  process.set_parameters({{"MZ", 100}});
  CHECK(process.parameter("MW").real() > w_mass + 5);
  check(fj_parse_param_card(process.handle(), card.c_str(), nullptr));
  CHECK(process.parameter("MW") == w_mass);
  expect_refusal(fj_read_param_card(process.handle(), "absent.dat"), "absent.dat");
  process.set_parameters({{"MZ", 100}});
  const TemporaryFolder folder;
  process.read_param_card(folder.write("param_card.dat", card));
  CHECK(process.parameter("MW") == w_mass);
}

TEST_CASE("a numbering comes from a folder") {
  const Process process("g g > t t~ g", interpreted);
  const auto helicities = [&] {
    fj_numbering numbering = FJ_INIT(fj_numbering);
    check(fj_get_numbering(process.handle(), 0, &numbering));
    return std::vector(numbering.helicities, numbering.helicities + 5);
  };
  CHECK(helicities() == std::vector{-1, -1, -1, -1, -1});
  process.subprocess().read_numbering(source_folder() / "tests/data/numbered_gg_ttg");
  CHECK(helicities() == std::vector{-1, -1, -1, 1, -1});
}

TEST_CASE("tuning gives its gain, and changes no value") {
  const TemporaryFolder empty;
  const ScopedVariable cache("FEYNJIT_CACHE_DIR", empty.path().string());
  const Process process("g g > t t~", interpreted);
  const Subprocess subprocess = process.subprocess();
  const Batch batch = subprocess.random_events(1);
  const double before = subprocess(batch)[0];
  CHECK_THROWS_WITH(subprocess.tune(-1), doctest::Contains("above zero"));
  expect_refusal(fj_tune(process.handle(), FJ_ALL, 1, nullptr), "no subprocess -1");
  CHECK(subprocess.tune(0.1) >= 1);
  CHECK(subprocess(batch)[0] == close_to(before));
  CHECK(fj_tune(process.handle(), 0, 0.01, nullptr) == FJ_OK);
}

TEST_CASE("a scan through zero couplings compiles once, and once more for a zero mass") {
  Process process("la la~ > lb lb~", {{"model", "contact"},
                                      {"model-path", FEYNJIT_SOURCE_DIR "/tests/data/models"},
                                      {"allow-off-shell", "on"},
                                      {"backend", "interpreter"}});
  process.set_parameters({{"cV", 0}, {"cS", 0}, {"cT", 0}});
  const Batch batch = process.subprocess().random_events(2);
  std::vector<std::vector<double>> points = {{0, 0, 30}, {1, 0, 30}, {0, 1, 20}, {-1, 0, 30}, {0, -1, 30}};
  int kernels = 1;
  SUBCASE("massive") {}
  SUBCASE("massless at some points") {
    points[1][2] = points[4][2] = 0;
    kernels = 2;
  }
  Log log;
  const std::vector<double> values = process.subprocess().scan(batch, {"cV", "cS", "Mlb"}, points);
  CHECK(log.count("compiling") == kernels);
  CHECK(process.parameter("cS") == 0.);
  for (std::size_t k = 0; k < points.size(); ++k) {
    Process alone = process.clone();
    alone.set_parameters({{"cV", points[k][0]}, {"cS", points[k][1]}, {"Mlb", points[k][2]}});
    CHECK(values[2 * k + 1] == close_to(alone.subprocess()(batch)[1]));
  }
  CHECK_THROWS_WITH(static_cast<void>(process.subprocess().scan(batch, {"cV"}, {{1}, {NAN}})),
                    doctest::Contains("point 1, counted from 0: cV must be a finite number"));
  CHECK(process.parameter("cV") == 0.);
}

TEST_CASE("a scan names the point at which the events no longer fit the masses") {
  const Process process("g g > t t~", interpreted);
  const Batch batch = process.subprocess().random_events(2);
  CHECK_THROWS_WITH(static_cast<void>(process.subprocess().scan(batch, {"MT"}, {{173}, {150}})),
                    doctest::Contains("point 1, counted from 0, with MT = 150: event "));
}

TEST_CASE("a scan rejects a new external mass that the inspection would take for rounding") {
  Process process("u u~ > w+ w-", interpreted);
  std::vector<double> momenta(16), values(2);
  const auto make_event = [&] {
    const fj_random request = {.size = sizeof request, .count = 1, .seed = 1, .energy = 3000};
    double alpha_s = 0;
    REQUIRE(fj_random_events(process.handle(), 0, &request, momenta.data(), &alpha_s) == FJ_OK);
  };
  const char* name = "MZ";  // the W's mass follows from it
  const std::array<double, 2> masses = {process.parameter(name).real(), 100};
  const fj_points points = {sizeof points, masses.size(), 1, &name, masses.data()};
  const fj_events events = {.size = sizeof events, .count = 1, .momenta = momenta.data()};
  fj_results results = values_to(values);
  make_event();
  expect_refusal(fj_scan(process.handle(), 0, &points, &events, &results),
                 "MZ = 100: event 1: particle 3 is off shell");

  std::array<std::uint8_t, 2> status{};
  results.status = status.data();
  REQUIRE(fj_scan(process.handle(), 0, &points, &events, &results) == FJ_OK);
  CHECK(status == std::array<std::uint8_t, 2>{FJ_EVENT_OK, FJ_EVENT_BAD_MOMENTA});
  CHECK(values[0] > 0);
  CHECK(std::isnan(values[1]));

  process.set_parameters({{name, masses[1]}});
  make_event();
  process.set_parameters({{name, masses[0]}});
  REQUIRE(fj_scan(process.handle(), 0, &points, &events, &results) == FJ_OK);
  CHECK(status[1] == FJ_EVENT_OK);
}

TEST_CASE("a scan in several calls fills only its range, which must lie among the points") {
  const Process process("g g > t t~", interpreted);
  const Subprocess subprocess = process.subprocess();
  const Batch batch = subprocess.random_events(1);
  const fj_events events = subprocess.events(batch);
  const char* name = "WT";
  const std::array<double, 3> widths = {1, 20, 40};
  std::vector<double> values(3, -1);
  fj_results results = values_to(values);
  const auto scan = [&](std::size_t begin, std::size_t end) {
    const fj_points points = {sizeof points, widths.size(), 1, &name, widths.data(), begin, end};
    return fj_scan(process.handle(), 0, &points, &events, &results);
  };
  CHECK(scan(1, 2) == FJ_OK);
  CHECK(values == std::vector<double>{-1, subprocess.scan(batch, {name}, {{1}, {20}, {40}})[1], -1});
  expect_refusal(scan(2, 1), "not a range of the 3 points");
  expect_refusal(scan(0, 4), "not a range");
  expect_refusal(scan(4, 0), "not a range");
  results.errors = values.data();
  expect_refusal(scan(0, 0), "only values, status and orders");
}

TEST_CASE("threads with their own parameters, and threads that share a handle, get what they would alone") {
  const Process shared("g g > t t~");
  const Batch batch = shared.subprocess().random_events(64);
  const auto at_width = [&](int width) {
    Process own = shared.clone();
    own.set_parameters({{"WT", 1 + width}});
    std::vector<double> sums(64);
    for (int round = 0; round < 200; ++round) {
      const std::vector<double> values = (round % 2 == 0 ? own : shared).subprocess()(batch);
      std::ranges::transform(sums, values, sums.begin(), std::plus());
    }
    return sums;
  };
  std::array<std::vector<double>, 4> together;
  {
    std::vector<std::jthread> threads;
    for (int width = 0; width < 4; ++width)
      threads.emplace_back([&, width] { together[width] = at_width(width); });
  }
  for (int width = 0; width < 4; ++width) CHECK(together[width] == at_width(width));
  CHECK(together[0] != together[1]);
}

TEST_CASE("a null, empty or closed handle is an error") {
  fj_process *closed = nullptr, *empty = nullptr;
  check(fj_create(&closed));
  check(fj_close(closed));
  // This one takes the slot of the other.
  check(fj_create(&empty));
  expect_refusal(fj_compile(nullptr, 0, 0), "the handle is null");
  expect_refusal(fj_compile(empty, 0, 0), "no process is loaded");
  expect_refusal(fj_load_text(closed, "g g > g g", nullptr), "closed");
  expect_refusal(fj_close(closed), "closed");
  fj_process* clone = empty;
  expect_refusal(fj_clone(closed, &clone), "closed");
  CHECK(clone == nullptr);
  expect_refusal(fj_compile(reinterpret_cast<fj_process*>(&empty), 0, 0), "never made");
  CHECK(fj_close(empty) == FJ_OK);
  const Subprocess orphan = Process("g g > g g").subprocess();
  try {
    FAIL(orphan.text("name"));
  } catch (const Error& error) {
    CHECK(error.status() == FJ_USER_ERROR);
  }
}

TEST_CASE("a faulty batch is an error") {
  const Process process("g g > t t~", interpreted);
  const Subprocess subprocess = process.subprocess();
  Batch batch = subprocess.random_events(2);
  std::vector<double> values(2);
  const fj_results results = values_to(values);
  const auto with = [&](auto member, auto value) {
    fj_events events = subprocess.events(batch);
    events.*member = value;
    return fj_evaluate(process.handle(), 0, &events, &results);
  };
  expect_refusal(with(&fj_events::size, 0), "FJ_INIT(fj_events)");
  expect_refusal(with(&fj_events::legs, 5), "the events have 5 legs, and g g > t t~ has 4");
  expect_refusal(with(&fj_events::momenta, nullptr), "momenta is null");
  expect_refusal(with(&fj_events::flags, 64), "0x40");
  expect_refusal(with(&fj_events::flags, FJ_DEVICE_MEMORY), "needs the cuda or the hip back end");
  expect_refusal(fj_evaluate(process.handle(), 0, nullptr, &results), "fj_events is null");

  const fj_events events = subprocess.events(batch);
  expect_refusal(fj_evaluate(process.handle(), 1, &events, &results), "no subprocess 1");
  expect_refusal(fj_evaluate(process.handle(), FJ_ALL, &events, &results), "go together");

  batch.momenta.pop_back();
  CHECK_THROWS_WITH(subprocess(batch), "got 7 momenta in place of 8");
  CHECK_THROWS_WITH(subprocess(batch.momenta), "got 7 momenta in place of 4");
}
