#include <cmath>
#include <numeric>

#include "jit/cpu/cpu.h"
#include "service/engine/runner.h"
#include "tests/engine/variation.h"

namespace feynjit::testing {
namespace {

const Options with_loops = {.unroll = Switch::off};

Options in_inputs(std::vector<std::string> names, Options options = interpreted) {
  options.wrt = std::move(names);
  return options;
}

TEST_CASE("the gradient of every kind of spin, colour and vertex is that of the values") {
  check_each(trials(cases_of_every_kind(), {interpreted}), fault_in_gradient);
}

TEST_CASE("compiled kernels give that gradient, unrolled and with tables") {
  std::vector<Trial> list = trials({"gg_ttg", "pol_decaying_w_left", "orders_squared_equal"}, {with_loops});
  list.push_back({"gg_tt", {}});
  list.push_back({"higgs_hh_hh", {.precision = Precision::quad, .unroll = Switch::off}});
  list.push_back({"gg_tt", {.precision = Precision::fp32, .diagrams_per_group = 1, .fusion = Fusion::split}});
  check_each(list, fault_in_gradient);
}

TEST_CASE("the gradient is right for beams along the axis, for a particle at rest, and beside both") {
  for (const char* line :
       {"u u~ > g g", "e+{R} e-{L} > w+{T} w-", "t > b w+", "z > t t~ g", "u d~ > w+{L}, w+ > e+ ve"}) {
    CAPTURE(line);
    Process process = load(std::string("generate ") + line, interpreted);
    if (line[0] == 'z') set_parameter(process, "MT", 20);
    Sample sample = random_sample(process, 1, 0, 400);
    // A polarised particle at rest has no axis.
    const double velocity = std::string_view(line).find(',') == std::string_view::npos ? 0 : 0.6;
    for (std::size_t k = 0; k < sample.width; k += 4) {
      const double energy = sample.momenta[k], z = sample.momenta[k + 3],
                   gamma = 1 / std::sqrt(1 - velocity * velocity);
      sample.momenta[k] = gamma * (energy + velocity * z);
      sample.momenta[k + 3] = gamma * (z + velocity * energy);
    }
    sample.append(sample.slice(0, 1));
    sample.momenta[1] = 3e-14;
    CHECK(fault_in_momenta(process, sample) == "");
  }
}

TEST_CASE("the gradient goes through the boost into the rest frame") {
  for (const Backend backend : {Backend::interpreter, Backend::cpu}) {
    Process process = load("generate e+ e- > t{L} t~", {.backend = backend, .rest_frame = Switch::on});
    CHECK(fault_in_momenta(process, random_sample(process, 2)) == "");
  }
}

TEST_CASE("an input that is zero has its derivative, and other zeros may change") {
  Process process = load("generate e+ e- > b b~ h", in_inputs({"ymb", "WZ", "MB", "MZ"}));
  for (const char* name : {"ymb", "WZ", "MB"}) set_parameter(process, name, 0);
  Sample sample = random_sample(process, 1);
  // The Yukawa coupling and the mass interfere.
  CHECK(fault_in_inputs(process, sample) == "");
  set_parameter(process, "MB", 40);
  sample = random_sample(process, 1);
  CHECK(fault_in_inputs(process, sample) == "");
  CHECK(gradient_of(process, sample).by_inputs[0] != 0);
}

TEST_CASE("each subprocess of a card has its gradient") {
  Process process = load("define q = g u u~\ngenerate q q > z q", in_inputs({"Gf", "aS"}));
  REQUIRE(process.subprocesses().size() > 3);
  for (std::size_t subprocess = 0; subprocess < process.subprocesses().size(); ++subprocess) {
    const Sample sample = random_sample(process, 1, subprocess);
    evaluate(process, sample, subprocess);
    CHECK(fault_in_momenta(process, sample, subprocess) == "");
    CHECK(fault_in_inputs(process, sample, subprocess) == "");
  }
}

TEST_CASE("an event's gradient depends on no other, and a bad event has none") {
  Process process = load("generate g g > t t~ g", in_inputs({"WT"}, {.unroll = Switch::off, .threads = 2}));
  Sample sample = random_sample(process, 203);
  const Gradient all = gradient_of(process, sample), last = gradient_of(process, sample.slice(202, 1));
  CHECK(same_bits(std::span(all.by_momenta).last(15), last.by_momenta));
  sample.momenta[0] = NAN;
  const Gradient spoiled = gradient_of(process, sample);
  CHECK((std::isnan(spoiled.by_momenta[14]) && std::isnan(spoiled.by_inputs[0])));
  CHECK(same_bits(std::span(spoiled.by_inputs).subspan(1), std::span(all.by_inputs).subspan(1)));
}

/// Its threads never meet, so they may run one after the other. Three blocks then share the events.
std::string gpu_text_for_a_cpu(const Plan& plan) {
  return R"(#define __CUDACC_RTC__
#define __device__
#define __global__
#define __launch_bounds__(...)
#define sqrt __builtin_sqrt
#define fma __builtin_fma
#define rint __builtin_rint
#define __ffs __builtin_ffs
#define __longlong_as_double(bits) __builtin_bit_cast(double, bits)
double __hiloint2double(int, int);
int __double2hiint(double), __double2loint(double);
float __uint_as_float(unsigned);
unsigned __float_as_uint(float);
static struct { unsigned x; } threadIdx, blockIdx, gridDim = {3};
)" + plan.scheduler->source(plan.program, plan.shape) +
         R"(extern "C" void launch(const Job* job) {
  for (threadIdx.x = 0; threadIdx.x < Kernel::cell; ++threadIdx.x)
    for (blockIdx.x = 0; blockIdx.x < gridDim.x; ++blockIdx.x) feynjit_kernel(*job);
})";
}

TEST_CASE("a GPU's kernel for a gradient gives the same when a CPU runs its text") {
  const char* card = "generate g g > t t~";
  Process process = load(card, in_inputs({"WT", "aS", "MT"}));
  const Sample sample = random_sample(process, 250);
  const std::vector<std::string> names = {"WT"};
  const Gradient wanted = gradient_of(process, sample, names, sample.alpha_s);

  const SubprocessList list(read_card(card), false);
  const Parameters parameters(list.card().model);
  const Plan plan =
      make_plan(list.all().at(0), parameters,
                in_inputs(process.options().wrt,
                          {.backend = Backend::cuda, .unroll = Switch::off, .gpu_arch = "sm_90"}),
                {.needs = {.d_momenta = true, .d_parameters = true},
                 .event_inputs = {parameters.model().parameters.find("WT").value()}});
  Events events = sample.events();
  events.parameter_names = names;
  events.parameters = sample.alpha_s.data();
  Gradient found{Values(250), Values(250 * 12), {}, Values(250 * 3)};
  runtime::Job job = job_for(plan, events,
                             {.values = found.values.data(),
                              .d_momenta = {found.by_momenta.data()},
                              .d_parameters = {found.by_inputs.data()}},
                             {.legs = 4, .wrt = 3});
  static_cast<runtime::Tables&>(job) = table_outline(plan.program, plan.shape);
  const ColourData colour = pack_colour(plan.program, plan.shape);
  point_at_tables(job, plan.program, colour, [](const auto& array) { return array.data(); });
  const Values slots = plan.slot_values(parameters);
  Values pages(3 * job.page_cells * plan.shape.cell, NAN);
  job.wide_slots = job.slots = slots.data();
  job.pages = pages.data();
  std::ranges::copy(plan.positions, job.positions);
  const auto module = jit::load_on_cpu(kernel_source(gpu_text_for_a_cpu(plan)), jit::cpu_target(""));
  module->function<void(const runtime::Job*)>("launch")(&job);
  CHECK(distance(found.values, wanted.values) < 1e-12);
  CHECK(distance(found.by_momenta, wanted.by_momenta) < 1e-8);
  CHECK(distance(found.by_inputs, wanted.by_inputs) < 1e-8);
}

TEST_CASE("a gradient goes with any other output") {
  Process process = load("generate g g > t t~",
                         {.backend = Backend::interpreter, .precision = Precision::fp32, .rescue = 1e-9});
  const Sample sample = random_sample(process, 2);
  Values values(2), errors(2, NAN), parts(32), slopes(24);
  process.evaluate(0, sample.events(),
                   {.values = values.data(),
                    .errors = errors.data(),
                    .helicity_values = {parts.data()},
                    .d_momenta = {slopes.data()}});
  const Gradient alone = gradient_of(process, sample);
  CHECK(same_bits(slopes, alone.by_momenta));
  CHECK(distance(values, alone.values) < 1e-9);
  CHECK(errors[1] < 1e-9);
  CHECK(std::accumulate(parts.begin(), parts.begin() + 16, 0.0) == doctest::Approx(values[0]));
}

}  // namespace
}  // namespace feynjit::testing
