// What can be known of the GPU's kernels without a card.
#include <numeric>
#include <set>

#include <fmt/core.h>

#include "ir/passes/shorten_lives.h"
#include "ir/program/interpreter.h"
#include "jit/gpu/compiler.h"
#include "kernels/emit/entry.h"
#include "kernels/schedules/tiles/column_order.h"
#include "kernels/schedules/tiles/tile_plan.h"
#include "service/engine/runner.h"
#include "tests/engine/gpu_plans.h"
#include "tests/engine/gpu_tile_walk.h"

namespace feynjit::testing {
namespace {

namespace gpu = jit::gpu;

Values momenta_for(const Plan& plan, const Sample& sample, std::size_t event) {
  Values momenta;
  for (const int position : plan.positions) {
    const double* leg = &sample.momenta[event * sample.width + 4 * position];
    momenta.insert(momenta.end(), leg, leg + 4);
  }
  return momenta;
}

std::string interpret_plan(const Trial& trial) {
  const Planned planned(trial);
  const Plan& plan = *planned.plan;
  const Values slots = plan.program.slot_values(planned.parameters, planned.parameters.model());
  const auto interpreter = Interpreter::of(plan.program, slots);
  const Sample& sample = planned.reference.sample;
  Values values;
  for (std::size_t event = 0; event < sample.size(); ++event) {
    const Values momenta = momenta_for(plan, sample, event);
    values.push_back(plan.shape.tiles ? walk_tiles(plan, slots, momenta, sample.alpha_s[event]).value
                                      : interpreter->evaluate(momenta, sample.alpha_s[event], nullptr).value);
    // The walk is slow.
    if (plan.shape.tiles && event == 1) break;
  }
  const double error = distance(values, std::span(planned.reference.expected).first(values.size()));
  return error <= tolerance_of(trial.options.precision) ? "" : fmt::format("off by {:.2g}", error);
}

TEST_CASE("tables laid out for a GPU give the right values") {
  std::vector<std::string> names = cases_of_every_kind();
  names.emplace_back("gg_ttgg");
  const std::vector<Options> layouts = {
      {.fusion = Fusion::split},
      {.fusion = Fusion::split, .shape = {.events_per_block = 1, .tile = 16}},
      {.precision = Precision::quad,
       .unroll = Switch::off,
       .shape = {.events_per_block = 2, .tile = 2, .slices = 4}},
      {.diagrams_per_group = 4, .fusion = Fusion::split, .shape = {.events_per_block = 4, .tile = 2}}};
  check_each(for_target(trials(names, layouts), Backend::cuda, "sm_90"), interpret_plan);
}

TEST_CASE("the steps of tiles give the right values, and no warp needs a number that another is writing") {
  std::vector<std::string> names = cases_of_every_kind();
  names.emplace_back("gg_ttgg");
  const std::vector<Options> layouts = {
      {.unroll = Switch::off},
      {.precision = Precision::fp32, .rescue = 1e-5, .unroll = Switch::off, .shape = {.events_per_block = 1}},
      {.unroll = Switch::off,
       .shape = {.events_per_block = 2, .threads_per_block = 32, .tile = 2, .slices = 4}},
      {.diagrams_per_group = 4, .fusion = Fusion::fused, .unroll = Switch::off}};
  std::vector<Trial> list = for_target(trials(names, layouts), Backend::cuda, "sm_90");
  for (const Trial& trial : for_target(trials(names, {layouts[0]}), Backend::hip, "gfx90a"))
    list.push_back(trial);
  list.push_back({"gg_ttggg", {.backend = Backend::cuda, .gpu_arch = "sm_90"}});
  check_each(list, [](const Trial& trial) {
    return Planned(trial).plan->shape.tiles ? interpret_plan(trial) : "it has no tiles";
  });
}

TEST_CASE("the amplitudes' columns keep their order where tasks cut a state into different digits") {
  const auto bits_for = [](std::vector<int> first, std::vector<int> second) {
    const tiles::FieldGraph graph{{{.kind = StepKind::amplitudes, .bits = std::move(first)},
                                   {.kind = StepKind::amplitudes, .bits = std::move(second)}}};
    return tiles::bits_of_a_turn(graph, 12);
  };
  CHECK(bits_for({1, 6}, {6}) == std::vector{1, 6});
  // 2 x 3 x 2 and 3 x 2 x 2.
  CHECK(bits_for({1, 6}, {3, 6}).empty());
}

TEST_CASE("tiles weigh the channels, and their slices keep each rotation together") {
  const std::vector<Options> layouts = {{}, {.diagrams_per_group = 5, .shape = {.slices = 64}}};
  check_each(for_target(trials({"gg_ttg", "gg_ttgg", "cms_top"}, layouts), Backend::cuda, "sm_90"),
             [](const Trial& trial) -> std::string {
               const Planned planned(trial, {.helicities = true, .diagrams = true});
               const Plan& plan = *planned.plan;
               if (!plan.shape.tiles) return "it has no tiles";
               // Only the helicities of the two top quarks need no rotation.
               if (trial.name != "cms_top" && trial.options.shape.slices > 0 && plan.shape.tiles->turns != 4)
                 return "it has other slices";
               const Values slots = plan.program.slot_values(planned.parameters, planned.parameters.model());
               const Sample& sample = planned.reference.sample;
               const Values momenta = momenta_for(plan, sample, 0);
               const Walked found = walk_tiles(plan, slots, momenta, sample.alpha_s[0]);
               const Values stored =
                   Interpreter::of(plan.program, slots)->evaluate(momenta, sample.alpha_s[0], nullptr).stored;
               if (found.results.empty() ||
                   !(distance(found.results, std::span(stored).first(plan.program.channels)) < 1e-10))
                 return "other weights";
               return std::abs(found.value / planned.reference.expected[0] - 1) < 1e-10 ? ""
                                                                                        : "another value";
             });
}

TEST_CASE("a GPU's groups cost no further products, and write each amplitude once") {
  const auto program_for = [](Options options) {
    // The layout has a say in the count of operations.
    options.shape = {.events_per_block = 2, .tile = 4};
    return Planned(for_target({{"gg_ttggg", options}}, Backend::cuda, "sm_90")[0]).plan->program;
  };
  const Program whole = program_for({.fusion = Fusion::split}),
                cut = program_for({.diagrams_per_group = 100, .fusion = Fusion::split});
  CHECK(cut.group_starts.size() > 13);
  CHECK(cut.counts.amplitude_operations == whole.counts.amplitude_operations);
  CHECK(std::ranges::count(cut.steps, StepKind::amplitudes, &Step::kind) == 1);
}

TEST_CASE("tiles keep within the shared memory of each card") {
  for (const auto& [architecture, kibibytes] :
       {std::pair{"sm_90", 48}, {"sm_75", 64}, {"sm_120", 99}, {"sm_80", 163}}) {
    const Trial trial{"gg_ttgg",
                      {.backend = Backend::cuda,
                       .shape = {.shared_kib = kibibytes == 48 ? 48 : 0},
                       .gpu_arch = architecture}};
    CAPTURE(kibibytes);
    const Planned planned(trial);
    CHECK(planned.plan->shape.tiles != nullptr);
    CHECK(planned.plan->shape.shared_bytes <= kibibytes * kib);
    CHECK(interpret_plan(trial) == "");
  }
}

TEST_CASE("tiles that would compute the currents many times over are left to the tables, unless asked for") {
  Trial trial{"gg_ttggg", {.backend = Backend::cuda, .gpu_arch = "sm_120"}};
  CHECK(Planned(trial).plan->shape.tiles == nullptr);
  trial.options.shape.slices = 32;
  CHECK(Planned(trial).plan->shape.tiles != nullptr);
}

TEST_CASE("a GPU's order of straight-line code keeps fewer numbers alive, and the same bits") {
  Planned planned({"gg_tt", {.backend = Backend::cuda, .unroll = Switch::on, .gpu_arch = "sm_90"}});
  Program& program = planned.plan->program;
  const Values slots = program.slot_values(planned.parameters, planned.parameters.model());
  const auto value = [&] {
    return Interpreter::of(program, slots)
        ->evaluate(planned.reference.sample.slice(0, 1).momenta, 0.1, nullptr)
        .value;
  };
  const auto lives = [&] {
    const std::vector<Instruction>& all = program.unrolled->instructions;
    std::vector<int> lengths(all.size());
    for (int id = 0; std::cmp_less(id, all.size()); ++id) {
      for (const Ref ref : {all[id].a, all[id].b, all[id].c}) {
        if (!ref.is_zero()) lengths[ref.id] = id - ref.id;
      }
    }
    return std::accumulate(lengths.begin(), lengths.end(), 0.0);
  };
  const double value_before = value(), lives_before = lives();
  program.unrolled = shorten_lives(*program.unrolled);
  CHECK(value() == value_before);
  CHECK(lives() < 0.8 * lives_before);
}

/// One of each kind of kernel that both vendors have.
std::vector<Trial> kinds_of_kernel() {
  return {{"gg_tt", {.unroll = Switch::on}},
          {"gg_tt", {.precision = Precision::fp32, .unroll = Switch::on}},
          {"gg_tt", {.precision = Precision::mixed, .unroll = Switch::off}},
          {"gg_tt", {.precision = Precision::fp32, .diagrams_per_group = 1, .fusion = Fusion::split}},
          {"higgs_hh_hh", {.precision = Precision::quad, .unroll = Switch::off}},
          {"gg_tt", {.precision = Precision::fp32, .rescue = 1e-5, .unroll = Switch::off}},
          {"gg_ttg", {.shape = {.slices = 2}}},
          {"form_factors_functions", {.precision = Precision::fp32}},
          // Its colour sum goes by halves.
          {"gg_ttggg", {.precision = Precision::fp32, .shape = {.tile = 2}}},
          // Too large for shared memory.
          {"gg_ttggg", {.fusion = Fusion::split, .shape = {.events_per_block = 2}}},
          {"gg_ttgg", {.colour_sum = ColourSum::kernel, .shape = {.events_per_block = 32}}}};
}

void check_compilation(gpu::Vendor vendor, const std::string& architecture, const std::vector<Trial>& list) {
  if (!gpu::has_compiler(vendor)) {
    return skip(fmt::format("compiling for {}: no {} compiler", architecture, gpu::vendor_name(vendor)));
  }
  const auto fault_of = [&](std::string text) {
    const std::string binary = gpu::compile(vendor, kernel_source(std::move(text)), architecture);
    return std::string(binary.find(entry_name) == std::string::npos ? "the binary lacks the kernel" : "");
  };
  const Backend backend = vendor == gpu::Vendor::cuda ? Backend::cuda : Backend::hip;
  check_each(for_target(list, backend, architecture), [&](const Trial& trial) {
    return fault_of(load(read_case(trial.name), trial.options).emit(0, source_stage));
  });
  CHECK(fault_of(emit_rambo_kernel()).empty());
  CHECK(gpu::compile(vendor, kernel_source(emit_batch_tools()), architecture).find("sort_events") !=
        std::string::npos);
  // Quad has no straight-line colour sum, so it covers that by blocks.
  const auto per_event =
      trials({"gg_tt"}, {{}, {.precision = Precision::fp32, .rescue = 1e-5}, {.precision = Precision::quad}});
  check_each(for_target(per_event, backend, architecture), [&](const Trial& trial) {
    const Planned planned(trial, {.helicities = true, .diagrams = true});
    return fault_of(planned.plan->scheduler->source(planned.plan->program, planned.plan->shape));
  });
  const auto correlated =
      trials({"gg_tt"}, {{}, {.precision = Precision::fp32}, {.precision = Precision::quad}});
  check_each(for_target(correlated, backend, architecture), [&](const Trial& trial) {
    const bool has_spins = trial.options.precision != Precision::fp32;
    return fault_of(
        load(read_case(trial.name), trial.options)
            .emit(0, source_stage,
                  {.helicities = has_spins, .colour_correlated = true, .spin_correlated = has_spins}));
  });
  const auto one_helicity = trials({"gg_tt"}, {{.unroll = Switch::on}, {.unroll = Switch::off}});
  check_each(for_target(one_helicity, backend, architecture), [&](const Trial& trial) {
    const bool has_picks = trial.options.unroll == Switch::off;
    return fault_of(
        load(read_case(trial.name), trial.options)
            .emit(0, source_stage, {.helicities = has_picks, .diagrams = has_picks, .one_helicity = true}));
  });
}

TEST_CASE("the kinds of kernel differ in where their memory is") {
  std::set<std::pair<bool, bool>> places;
  for (const Trial& trial : for_target(kinds_of_kernel(), Backend::cuda, "sm_90")) {
    const Planned planned(trial);
    const KernelShape& shape = planned.plan->shape;
    if (!planned.plan->program.unrolled) places.emplace(shape.local_is_shared, shape.page_is_shared);
  }
  CHECK(places == std::set<std::pair<bool, bool>>{{true, true}, {true, false}, {false, false}});
}

TEST_CASE("every kind of kernel compiles for CUDA") {
  std::vector<Trial> list = kinds_of_kernel();
  list.push_back({"gg_tt", {.colour_sum = ColourSum::blas}});
  list.push_back({"gg_tt", {.colour_sum = ColourSum::tensor}});
  list.push_back({"gg_tt", {.precision = Precision::fp32, .colour_sum = ColourSum::tensor}});
  check_compilation(gpu::Vendor::cuda, "sm_90", list);
  for (const char* architecture : {"sm_75", "sm_120"})
    check_compilation(gpu::Vendor::cuda, architecture, {{"gg_tt", {.unroll = Switch::off}}});
  // Its tensor cores have another instruction.
  check_compilation(gpu::Vendor::cuda, "sm_80", {list.back()});
}

TEST_CASE("every kind of kernel compiles for HIP") {
  check_compilation(gpu::Vendor::hip, "gfx90a", kinds_of_kernel());
}

}  // namespace
}  // namespace feynjit::testing
