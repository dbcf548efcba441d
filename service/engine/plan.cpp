#include "service/engine/plan.h"

#include <cmath>

#include <spdlog/spdlog.h>

#include "ir/passes/estimate_size.h"
#include "ir/passes/make_tables.h"
#include "ir/passes/plan_colour_sum.h"
#include "ir/passes/sum_currents.h"
#include "ir/passes/unroll.h"
#include "ir/passes/unroll_colour_sum.h"
#include "service/engine/check_options.h"
#include "service/engine/cpu_shape.h"
#include "service/engine/gpu_shape.h"
#include "service/engine/machine.h"

namespace feynjit {
namespace {

/// Straight-line code is the fastest up to here, and beyond it takes too long to compile.
constexpr std::uint64_t unrolled_on_cpu = 8'000, unrolled_on_gpu = 3'000, unrolled_on_request = 2'000'000;
/// Unrolling drops zeros and repeated work, but never more than this share.
constexpr std::uint64_t most_saved_by_unrolling = 3;
constexpr std::uint64_t instructions_in_quad = 16;  // for one operation

/// The per-event outputs need a colour sum for each helicity, which the kernel makes in the amplitudes'
/// place.
Options for_variant(Options options, Variant variant) {
  options.precision = variant.precision;
  if (variant.detail == Detail::value) return options;
  options.colour_sum = ColourSum::kernel;
  if (options.precision == Precision::mixed) options.precision = Precision::fp64;
  return options;
}

class Planner {
 public:
  Planner(const Subprocess& subprocess, const Parameters& parameters, const Options& options, Variant variant)
      : subprocess_(subprocess),
        parameters_(parameters),
        options_(for_variant(options, variant)),
        detail_(variant.detail),
        with_errors_(variant.with_errors),
        graph_(subprocess.generator->generate(subprocess.chain)) {}

  std::string text(Stage stage) && {
    const Model& model = parameters_.model();
    if (stage == Stage::diagrams) return to_text(graph_, model, subprocess_.generator->counter());
    if (stage == Stage::program) return to_text(std::move(*this).plan().program);
    const std::vector<Group> groups = make_groups();
    return stage == Stage::groups ? to_text(groups, graph_, model) : to_text(make_currents(groups), model);
  }

  ListedGraph listing() && {
    DiagramList list = list_single_diagrams(graph_, make_groups(), parameters_.model());
    return {std::move(graph_), std::move(list)};
  }

  Plan plan() && {
    const std::vector<Group> groups = make_groups();
    const Currents currents = make_currents(groups);
    const ColourPlan colour =
        plan_colour_sum(currents.flows, currents.representations, graph_.order_classes, graph_.outputs,
                        is_gpu(options_.backend) || detail_ != Detail::value);
    std::optional<Program> straight = straight_line_program(currents, colour);
    Plan plan{straight ? std::move(*straight) : tables(currents, colour, table_layout(currents, colour))};
    plan.program.in_rest_frame = options_.rest_frame != Switch::off;
    if (options_.freeze_parameters && detail_ == Detail::value) freeze_parameters(plan.program);
    const bool sums_in_kernel =
        options_.colour_sum == ColourSum::automatic || options_.colour_sum == ColourSum::kernel;
    if (!straight && sums_in_kernel && options_.precision != Precision::quad)
      plan.program.column_sum = unroll_colour_sum(plan.program);
    if (is_gpu(options_.backend)) plan.shape = gpu_shape(plan.program, options_);
    for (const Leg& leg : graph_.legs) plan.positions.push_back(leg.position);
    plan.summary = summarise(plan, groups);
    return plan;
  }

 private:
  std::vector<Group> make_groups() {
    const std::uint64_t asked = options_.diagrams_per_group.value_or(0);
    const std::uint64_t limit = asked == 0 ? UINT64_MAX : asked;
    check_size(limit);
    return group_diagrams(graph_, limit);
  }

  void freeze_parameters(Program& program) const {
    if (program.unrolled && options_.precision != Precision::quad) {
      program.frozen_slots = program.slot_values(parameters_, parameters_.model());
    } else {
      spdlog::warn(
          "freeze-parameters has no effect on '{}': it needs straight-line code (`unroll on`), and not quad",
          subprocess_.chain.line->text);
    }
  }

  void check_size(std::uint64_t limit) const {
    const auto available = static_cast<double>(memory_limit());
    const SizeEstimate size = estimate_size(graph_, parameters_.model(), limit);
    if (size.bytes <= available) return;
    const bool fits_whole = estimate_size(graph_, parameters_.model(), UINT64_MAX).bytes <= available;
    throw UserError(
        subprocess_.chain.line->where,
        "'{}' is too large: {} diagrams in {:.0f} groups, with about {:.0f} colour flows, would need some "
        "{:.0f} GiB, and there are {:.0f}; {}",
        subprocess_.chain.line->text, graph_.diagrams(), size.groups, size.flows,
        std::ceil(size.bytes / 0x1p30), available / 0x1p30,
        fits_whole ? "take more diagrams per group" : "take fewer legs");
  }

  Currents make_currents(const std::vector<Group>& groups) {
    const Model& model = parameters_.model();
    const bool has_channels = detail_ == Detail::diagrams;
    const DiagramList list = has_channels ? list_single_diagrams(graph_, groups, model) : DiagramList();
    return sum_currents(graph_, groups, model, parameters_,
                        {options_.zero_t_channel_widths,
                         options_.all_helicities,
                         has_channels ? &list : nullptr,
                         options_.gauge_shifted,
                         {options_.bwcutoff, options_.small_width_treatment}});
  }

  [[nodiscard]] Program tables(const Currents& currents, const ColourPlan& colour, Layout layout) const {
    layout.for_events = detail_ != Detail::value;
    layout.with_errors = with_errors_;
    return make_tables(currents, colour, static_cast<int>(graph_.outputs.size()), subprocess_.denominator,
                       options_.precision, layout);
  }

  [[nodiscard]] Layout table_layout(const Currents& currents, const ColourPlan& colour) const {
    Layout layout = is_gpu(options_.backend) ? gpu_layout(currents, colour, options_)
                                             : cpu_layout(currents, colour, options_);
    if (options_.fusion == Fusion::split || options_.colour_sum == ColourSum::blas) layout.slices = 1;
    return layout;
  }

  /// None where tables serve better. A process whose amplitudes all vanish has no tables to run.
  [[nodiscard]] std::optional<Program> straight_line_program(const Currents& currents,
                                                             const ColourPlan& colour) const {
    if (detail_ != Detail::value) return std::nullopt;
    const bool is_forced = options_.unroll == Switch::on || currents.flows.empty();
    if (!is_forced && (options_.unroll == Switch::off || wants_tables(options_))) return std::nullopt;
    // Loops over so few states spend much of their time on finding the next call.
    const bool has_short_loops =
        currents.state_count(first_legs(static_cast<int>(currents.legs.size()))) <= 4;
    const std::uint64_t usual =
        is_gpu(options_.backend) ? unrolled_on_gpu : unrolled_on_cpu * (has_short_loops ? 2 : 1);
    const std::uint64_t limit = (is_forced ? unrolled_on_request : usual) /
                                (options_.precision == Precision::quad ? instructions_in_quad : 1);
    if (currents.least_operations() <= most_saved_by_unrolling * limit) {
      Program program = tables(currents, colour, {});
      if (program.operations() <= most_saved_by_unrolling * limit) program.unrolled = unroll(program);
      if (program.unrolled && program.operations() <= limit) return program;
    }
    if (!is_forced) return std::nullopt;
    throw UserError({}, "the process takes over {} operations, too many to unroll; leave `unroll` at auto",
                    limit);
  }

  [[nodiscard]] Summary summarise(const Plan& plan, const std::vector<Group>& groups) const {
    const Program& program = plan.program;
    const bool is_split = options_.fusion == Fusion::split && !program.unrolled;
    const bool uses_blas = plan.shape.colour_method == runtime::ColourMethod::blas;
    Summary summary{
        .helicities = program.helicities,
        .denominator = subprocess_.denominator,
        .fusion = is_split ? Fusion::split : Fusion::fused,
        .unrolled = program.unrolled.has_value(),
        .launches = (is_split ? groups.size() + 1 : 1) + (uses_blas ? program.colour.blocks.size() + 1 : 0),
        .currents = program.counts.currents,
        .stored_currents = program.counts.stored_currents,
        .operations = program.operations()};

    if (is_gpu(options_.backend)) summary.shape.threads_per_block = plan.shape.threads;
    if (!program.unrolled) {
      summary.shape = {program.layout.events, summary.shape.threads_per_block, program.layout.tile,
                       program.amplitudes.slices};
    }
    for (const Group& group : groups) summary.groups.push_back(group.diagrams);
    for (const SquaredOrder& output : graph_.outputs) {
      if (options_.split_orders) summary.squared_orders.push_back(output.name);
    }
    return summary;
  }

  const Subprocess& subprocess_;
  const Parameters& parameters_;
  Options options_;
  Detail detail_;
  bool with_errors_;
  DiagramGraph graph_;
};

}  // namespace

bool Plan::holds_for(const Parameters& parameters) const {
  if (!program.constants.holds_for(parameters)) return false;
  try {
    return program.frozen_slots.empty() ||
           program.frozen_slots == program.slot_values(parameters, parameters.model());
  } catch (const UserError&) {
    return false;  // the next plan reports it
  }
}

Plan make_plan(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
               Variant variant) {
  return Planner(subprocess, parameters, options, variant).plan();
}

ListedGraph list_subprocess(const Subprocess& subprocess, const Parameters& parameters,
                            const Options& options) {
  return Planner(subprocess, parameters, options, {}).listing();
}

std::string stage_text(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
                       Variant variant, Stage stage) {
  return Planner(subprocess, parameters, options, variant).text(stage);
}

}  // namespace feynjit
