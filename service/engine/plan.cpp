#include "service/engine/plan.h"

#include <bit>

#include <spdlog/spdlog.h>

#include "ir/diagrams/expansion.h"
#include "ir/model/input_names.h"
#include "ir/passes/follow_parameters.h"
#include "service/engine/machine.h"
#include "service/engine/stored_plans.h"

namespace feynjit {
namespace {

KernelSpec spec_for(const Options& options, const KernelRequest& request) {
  KernelSpec spec{{dialect_of(options.backend), options.gpu_arch}, schedule_of(options), request};
  // Only that method knows blocks with a gap.
  if (request.needs.polynomial) spec.schedule.colour_sum = ColourSum::kernel;
  // An event's own slots are worked out in double precision, and not narrowed.
  if (!request.event_inputs.empty() && request.precision == Precision::fp32)
    spec.request.precision = Precision::fp64;
  if (request.needs.has_gradient()) {
    // It has one schedule, and one group. The interpreter has no way back through the tables.
    spec.schedule = {.unroll = options.backend == Backend::interpreter ? Switch::on : options.unroll};
    if (has_single(request.precision)) spec.request.precision = Precision::fp64;
  }
  // BLAS would find the amplitudes transformed by an earlier launch.
  if (request.needs.colour_correlated) spec.schedule.colour_sum = ColourSum::kernel;
  if (!request.needs.helicities) return spec;
  // The per-event outputs need a colour sum for each helicity, which the kernel makes in the amplitudes'
  // place.
  spec.schedule.colour_sum = ColourSum::kernel;
  if (request.precision == Precision::mixed) spec.request.precision = Precision::fp64;
  return spec;
}

LoweringOptions lowering_options(const Options& options, const KernelSpec& spec, const Model& model) {
  VariedInputs varied{spec.request.event_inputs};
  if (spec.request.needs.d_parameters) varied.wrt = inputs_named(model, options.wrt);
  const std::uint64_t group = spec.schedule.diagrams_per_group;
  return {.request = spec.request,
          .summation = {.zero_t_channel_widths = options.zero_t_channel_widths,
                        .all_helicities = options.all_helicities,
                        .gauge_shifted = options.gauge_shifted,
                        .widths = {options.bwcutoff, options.small_width_treatment},
                        .has_movable_states = spec.request.needs.has_gradient(),
                        .vertices_cost_alike = spec.vertices_cost_alike,
                        .varied = std::move(varied)},
          .in_rest_frame = options.rest_frame != Switch::off,
          .legs_are_on_shell = !options.allow_off_shell,
          .diagrams_per_group = group == 0 ? UINT64_MAX : group,
          .memory_bytes = memory_limit(),
          .colour_by_swaps_only = spec.target.is_gpu() || spec.request.needs.has_gradient(),
          .freezes_parameters = options.freeze_parameters,
          .density = options.density,
          .skipped = options.skipped_passes};
}

/// The passes up to this one run for a stored plan too. They give its key, and refuse what is too large.
constexpr Stage last_keyed_stage = "groups";

/// Runs the passes after those, and gives the scheduler that has taken the process, with its shape.
std::pair<const Scheduler*, KernelShape> lower_with_a_scheduler(Lowering& ir, const KernelSpec& spec) {
  const std::vector<Stage> all = stages();
  lower(ir, *std::next(std::ranges::find(all, last_keyed_stage)), last_unmapped_stage);
  for (const Scheduler* scheduler : schedulers_for(spec.target.dialect)) {
    const std::optional<Mapping> mapping = scheduler->map(ir, spec);
    if (!mapping) continue;
    ir.mapping = *mapping;
    lower(ir, first_mapped_stage, stages().back());
    if (std::optional<KernelShape> shape = scheduler->shape(ir.program, spec))
      return {scheduler, *std::move(shape)};
  }
  throw InternalError(__FILE__, __LINE__, "the last scheduler takes any process");
}

Summary summarise(const Plan& plan, const Lowering& ir, bool names_orders) {
  const Program& program = plan.program;
  const bool is_split = plan.spec.schedule.fusion == Fusion::split && !program.unrolled;
  const bool uses_blas = plan.shape.colour_method == runtime::ColourMethod::blas;
  const std::vector<const Scheduler*> schedulers = schedulers_for(plan.spec.target.dialect);
  Summary summary{
      .helicities = program.helicities,
      .denominator = ir.subprocess.denominator,
      .fusion = is_split ? Fusion::split : Fusion::fused,
      .scheduler =
          static_cast<std::size_t>(std::ranges::find(schedulers, plan.scheduler) - schedulers.begin()),
      .unrolled = program.unrolled.has_value(),
      .shape = plan.scheduler->chosen(program, plan.shape),
      .launches = (is_split ? ir.groups.size() + 1 : 1) + (uses_blas ? program.colour.blocks.size() + 1 : 0),
      .currents = program.counts.currents,
      .stored_currents = program.counts.stored_currents,
      .operations = program.operations()};
  for (const Group& group : ir.groups) summary.groups.push_back(group.diagrams);
  for (const SquaredOrder& output : ir.graph.outputs) {
    if (names_orders) summary.squared_orders.push_back(output.name);
  }
  return summary;
}

/// The start of the passes. For a polynomial, they see the expansion's graph and parameters.
struct PlanStart {
  PlanStart(const Subprocess& subprocess, const Parameters& given, const Options& options,
            const KernelSpec& spec)
      : expansion(spec.request.needs.polynomial
                      ? std::make_shared<const Expansion>(subprocess, given, options.wrt)
                      : nullptr),
        expanded(expansion ? std::optional(expansion->parameters_at(given)) : std::nullopt),
        ir{subprocess, expanded ? *expanded : given, lowering_options(options, spec, given.model())} {
    if (expansion) ir.options.expanded_graph = &expansion->graph();
  }

  std::shared_ptr<const Expansion> expansion;
  std::optional<Parameters> expanded;
  Lowering ir;
};

Plan finish_plan(PlanStart& start, const KernelSpec& spec, bool names_orders) {
  Lowering& ir = start.ir;
  auto [scheduler, shape] = lower_with_a_scheduler(ir, spec);
  Plan plan{std::move(ir.program), scheduler, spec};
  plan.expansion = start.expansion;
  plan.shape = std::move(shape);
  for (const Leg& leg : ir.graph.legs) plan.positions.push_back(leg.position);
  plan.summary = summarise(plan, ir, names_orders);
  return plan;
}

/// The cheapest pivots may need so much memory that others are faster.
void try_other_pivots(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
                      Plan& plan) {
  constexpr double least_gain = 1.03;
  const std::optional<Estimate> first = plan.scheduler->estimate(plan.shape);
  // The estimate of the errors follows the pivots, and is not to depend on the other outputs.
  if (!first || !first->lacks_memory || plan.spec.request.needs.errors) return;
  KernelSpec spec = plan.spec;
  spec.vertices_cost_alike = true;
  PlanStart start(subprocess, parameters, options, spec);
  lower(start.ir, stages().front(), last_keyed_stage);
  Plan other = finish_plan(start, spec, options.split_orders);
  const std::optional<Estimate> second = other.scheduler->estimate(other.shape);
  if (second && least_gain * second->cycles < first->cycles) plan = std::move(other);
}

Plan find_or_make_plan(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
                       const KernelSpec& spec, StoredPlans* stored) {
  std::optional<PlanStart> start(std::in_place, subprocess, parameters, options, spec);
  lower(start->ir, stages().front(), last_keyed_stage);
  const std::optional<std::string> key =
      stored != nullptr ? stored->key(start->ir, spec, options.split_orders) : std::nullopt;
  if (std::optional<Plan> found = key ? StoredPlans::find(*key, parameters) : std::nullopt)
    return *std::move(found);
  Plan plan = finish_plan(*start, spec, options.split_orders);
  start.reset();  // the packed plan then takes no more memory than the passes did
  try_other_pivots(subprocess, parameters, options, plan);
  if (const std::optional<Estimate> estimate = plan.scheduler->estimate(plan.shape))
    spdlog::debug("{} operations should take {:.0f} cycles", plan.summary.operations, estimate->cycles);
  if (key) StoredPlans::store(*key, plan);
  return plan;
}

bool program_holds_for(const Program& program, const Parameters& parameters, Zeros zeros) {
  if (!program.constants.holds_for(parameters, zeros)) return false;
  if (const auto& choice = program.one_helicity;
      choice && choice->constants && !choice->constants->holds_for(parameters, zeros))
    return false;
  try {
    if (const auto& code = program.parameter_code)
      return follow_parameters(program, code->inputs, code->particles, parameters) == *code;
    return program.frozen_slots.empty() ||
           program.frozen_slots == program.slot_values(parameters, parameters.model());
  } catch (const UserError&) {
    return false;  // the next plan reports it
  }
}

}  // namespace

bool Plan::holds_for(const Parameters& parameters, Zeros zeros) const {
  if (!expansion) return program_holds_for(program, parameters, zeros);
  const Parameters own = expansion->parameters_at(parameters);
  return expansion->holds_for(parameters, own) && program_holds_for(program, own, zeros);
}

std::vector<double> Plan::slot_values(const Parameters& parameters) const {
  if (!expansion) return program.slot_values(parameters, parameters.model());
  const Parameters own = expansion->parameters_at(parameters);
  std::vector<double> slots = program.slot_values(own, own.model());
  for (const double number : expansion->columns_and_products(parameters)) {
    slots.push_back(number);
    if (program.precision == Precision::quad) slots.push_back(0);
  }
  return slots;
}

Dialect dialect_of(Backend backend) {
  if (!is_gpu(backend)) return Dialect::cpp;
  return backend == Backend::cuda ? Dialect::cuda : Dialect::hip;
}

void check_options(const Options& options) {
  if (options.threads < 1) throw UserError({}, "the number of threads must be at least 1");
  const int tile = options.shape.tile, slices = options.shape.slices;
  if (tile != 0 && (tile > most_tile || !std::has_single_bit(static_cast<unsigned>(tile))))
    throw UserError({}, "the tile must be a power of two up to {}, not {}", most_tile, tile);
  if (slices != 0 && !std::has_single_bit(static_cast<unsigned>(slices)))
    throw UserError({}, "the slices must be a power of two, not {}", slices);
  if (options.precision == Precision::quad &&
      (options.colour_sum == ColourSum::blas || options.colour_sum == ColourSum::tensor))
    throw UserError({}, "blas and tensor cores have no quad precision; use the colour sum in the kernel");
  const KernelSpec spec = spec_for(options, {.precision = options.precision});
  for (const Scheduler* scheduler : schedulers_for(spec.target.dialect)) scheduler->check(spec);
}

Plan make_plan(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
               const KernelRequest& request, StoredPlans* stored) {
  // The interpreter is what other back ends are checked against, and it needs no cache.
  if (options.backend == Backend::interpreter) stored = nullptr;
  Plan plan = find_or_make_plan(subprocess, parameters, options, spec_for(options, request), stored);
  if (options.freeze_parameters && !request.needs.helicities && !request.needs.has_gradient() &&
      request.event_inputs.empty() && !plan.program.can_be_frozen()) {
    spdlog::warn(
        "freeze-parameters has no effect on '{}': it needs straight-line code (`unroll on`), and not quad",
        subprocess.chain.line->text);
  }
  return plan;
}

ListedGraph list_subprocess(const Subprocess& subprocess, const Parameters& parameters,
                            const Options& options) {
  Lowering ir{
      subprocess, parameters,
      lowering_options(options, spec_for(options, {.needs = {.diagrams = true}}), parameters.model())};
  lower(ir, stages().front(), "channels");
  return {std::move(ir.graph), std::move(ir.channels)};
}

std::string stage_text(const Subprocess& subprocess, const Parameters& parameters, const Options& options,
                       const KernelRequest& request, Stage stage) {
  const std::vector<Stage> all = stages();
  KernelSpec spec = spec_for(options, request);
  // Only a GPU's finished plan tells which pivots it takes.
  if (spec.target.is_gpu() && std::ranges::find(all, stage) > std::ranges::find(all, last_keyed_stage))
    spec = find_or_make_plan(subprocess, parameters, options, spec, nullptr).spec;
  PlanStart start(subprocess, parameters, options, spec);
  Lowering& ir = start.ir;
  const bool needs_mapping = std::ranges::find(all, stage) > std::ranges::find(all, last_unmapped_stage);
  if (needs_mapping) {
    lower(ir, all.front(), last_keyed_stage);
    lower_with_a_scheduler(ir, spec);
  }
  lower(ir, needs_mapping ? first_mapped_stage : all.front(), stage);
  return stage_text(ir, stage);
}

}  // namespace feynjit
