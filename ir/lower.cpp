#include "ir/lower.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ir/passes/correlate_colours.h"
#include "ir/passes/correlate_spins.h"
#include "ir/passes/differentiate.h"
#include "ir/passes/estimate_rounding.h"
#include "ir/passes/estimate_size.h"
#include "ir/passes/find_helicities.h"
#include "ir/passes/fold_mirror.h"
#include "ir/passes/follow_parameters.h"
#include "ir/passes/join_exchanges.h"
#include "ir/passes/lay_out_events.h"
#include "ir/passes/make_tasks.h"
#include "ir/passes/place_tasks.h"
#include "ir/passes/plan_colour_sum.h"
#include "ir/passes/reduce_flows.h"
#include "ir/passes/share_calls.h"
#include "ir/passes/unroll.h"
#include "ir/passes/unroll_colour_sum.h"
#include "ir/passes/weigh_channels.h"

namespace feynjit {
namespace {

struct Pass {
  Stage name;
  void (*run)(Lowering&);
  std::string (*text)(const Lowering&);
};

const Model& model_of(const Lowering& ir) { return ir.parameters.model(); }
const Needs& needs_of(const Lowering& ir) { return ir.options.request.needs; }

void refuse_if_too_large(const Lowering& ir) {
  const auto available = static_cast<double>(ir.options.memory_bytes);
  const SizeEstimate size = estimate_size(ir.graph, model_of(ir), ir.options.diagrams_per_group);
  if (size.bytes <= available) return;
  const bool fits_whole = estimate_size(ir.graph, model_of(ir), UINT64_MAX).bytes <= available;
  const ProcessLine& line = *ir.subprocess.chain.line;
  throw UserError(
      line.where,
      "'{}' is too large: {} diagrams in {:.0f} groups, with about {:.0f} colour flows, would need some "
      "{:.0f} GiB, and there are {:.0f}; {}",
      line.text, ir.graph.diagrams(), size.groups, size.flows, std::ceil(size.bytes / 0x1p30),
      available / 0x1p30, fits_whole ? "take more diagrams per group" : "take fewer legs");
}

/// The axes go by whether the card's mass is zero, and by its sign.
void refuse_axes_with_moving_masses(const Lowering& ir) {
  const DensityChoice& density = ir.options.density;
  if (!needs_of(ir).density || density.basis == SpinBasis::helicity) return;
  for (const Leg& leg : ir.graph.legs) {
    if (std::ranges::count(density.legs, leg.position) > 0 &&
        events_move_mass(leg.particle, ir.options.summation.varied, ir.parameters)) {
      throw UserError({},
                      "the k, n, r basis needs one mass of leg {} for all events; take the helicity basis, "
                      "or set the mass for each call",
                      leg.position + 1);
    }
  }
}

Program empty_program(const Lowering& ir) {
  Program program{.precision = ir.options.request.precision,
                  .layout = ir.mapping.layout,
                  .legs = static_cast<int>(ir.currents.legs.size()),
                  .incoming = ir.currents.legs[1].incoming ? 2 : 1,
                  .outputs = static_cast<int>(ir.graph.outputs.size()),
                  .in_rest_frame = ir.options.in_rest_frame,
                  .is_crossable = ir.subprocess.is_crossable,
                  .constants = ir.currents.constants,
                  .colour = ir.colour,
                  .channels = ir.currents.channels.size(),
                  .helicities = 1};
  program.has_terms = needs_of(ir).polynomial;
  program.one_helicity = ir.one_helicity;
  if (ir.one_helicity) return program;
  for (const Leg& leg : ir.currents.legs) program.helicities *= leg.helicities.size();
  return program;
}

std::string currents_text(const Lowering& ir) { return to_text(ir.currents, model_of(ir)); }
std::string tasks_text(const Lowering& ir) { return to_text(*ir.tasks); }
std::string program_text(const Lowering& ir) { return to_text(ir.program); }

void plan_correlations(Lowering& ir) {
  if (needs_of(ir).colour_correlated)
    ir.program.colour_correlations = correlate_colours(ir.currents, ir.colour);
  if (!needs_of(ir).correlates_spins()) return;
  const DensityChoice choice = needs_of(ir).density ? ir.options.density : DensityChoice();
  const unsigned states = density_states(choice, ir.graph.legs, model_of(ir), ir.subprocess.chain.line->text);
  ir.program.spin_correlations = correlate_spins(ir.currents, ir.program, choice, states, ir.parameters);
}

std::string correlations_text(const Lowering& ir) {
  const auto text = [](const auto& plan) { return plan ? to_text(*plan) : ""; };
  if (!needs_of(ir).has_correlations()) return "no correlations\n";
  return text(ir.program.colour_correlations) + text(ir.program.spin_correlations);
}

/// Every pass, in order.
const auto& passes() {
  static const auto list = std::to_array<Pass>({
      {"diagrams",
       [](Lowering& ir) {
         const DiagramGraph* expanded = ir.options.expanded_graph;
         ir.graph = expanded != nullptr ? *expanded : ir.subprocess.generator->generate(ir.subprocess.chain);
       },
       [](const Lowering& ir) {
         return to_text(ir.graph, model_of(ir), ir.subprocess.generator->counter());
       }},

      {"groups",
       [](Lowering& ir) {
         refuse_if_too_large(ir);
         ir.groups = group_diagrams(ir.graph, ir.options.diagrams_per_group);
       },
       [](const Lowering& ir) { return to_text(ir.groups, ir.graph, model_of(ir)); }},

      {"channels",
       [](Lowering& ir) {
         if (needs_of(ir).diagrams) ir.channels = list_single_diagrams(ir.graph, ir.groups, model_of(ir));
       },
       [](const Lowering& ir) { return to_text(ir.channels); }},

      {"states",
       [](Lowering& ir) {
         if (needs_of(ir).one_helicity)
           ir.one_helicity = find_helicities(ir.graph, ir.groups, ir.parameters, ir.options.summation);
       },
       [](const Lowering& ir) { return ir.one_helicity ? to_text(*ir.one_helicity) : "all helicities\n"; }},

      {"currents",
       [](Lowering& ir) {
         SummationOptions options = ir.options.summation;
         if (needs_of(ir).diagrams) options.channels = &ir.channels;
         if (ir.one_helicity) options.chosen_legs = &ir.one_helicity->legs;
         ir.currents = sum_currents(ir.graph, ir.groups, model_of(ir), ir.parameters, options);
       },
       currents_text},

      // The estimate of the errors knows only lines with one denominator.
      {"exchanges",
       [](Lowering& ir) {
         if (ir.options.legs_are_on_shell && !needs_of(ir).errors) join_exchanges(ir.currents);
       },
       currents_text},

      {"basis",
       [](Lowering& ir) {
         if (!needs_of(ir).helicities) reduce_flows(ir.currents);
       },
       currents_text},

      // Its rotation has no derivative where the couplings of an exchange pass through zero.
      {"parity",
       [](Lowering& ir) {
         if (needs_of(ir).d_parameters) return;
         if (!needs_of(ir).is_numbered()) fold_mirror(ir.currents, !needs_of(ir).errors);
       },
       currents_text},

      {"colour",
       [](Lowering& ir) {
         // The per-event outputs find each flow in its own row.
         ir.colour = plan_colour_sum({ir.currents.flows, ir.currents.tensors, ir.currents.representations},
                                     ir.graph.order_classes, ir.graph.outputs,
                                     ir.options.colour_by_swaps_only || needs_of(ir).helicities,
                                     needs_of(ir).polynomial);
       },
       [](const Lowering& ir) { return to_text(ir.colour); }},

      {"tasks",
       [](Lowering& ir) {
         ir.program = empty_program(ir);
         // The correlations read all amplitudes at once.
         if (needs_of(ir).colour_correlated) ir.program.layout.slices = 1;
         make_tasks(ir.tasks.emplace(ir.currents, ir.program), needs_of(ir).helicities);
       },
       tasks_text},

      {"errors",
       [](Lowering& ir) {
         if (needs_of(ir).errors) estimate_rounding(*ir.tasks);
       },
       tasks_text},

      {"weights",
       [](Lowering& ir) {
         if (needs_of(ir).diagrams) weigh_channels(*ir.tasks);
       },
       tasks_text},

      {"helicities",
       [](Lowering& ir) {
         if (!needs_of(ir).helicities) return;
         ir.program.events =
             lay_out_events(ir.currents, ir.program, ir.tasks->maps(), ir.subprocess.denominator);
       },
       [](const Lowering& ir) { return ir.program.events ? to_text(*ir.program.events) : tasks_text(ir); }},

      {"sharing",
       [](Lowering& ir) {
         if (ir.mapping.layout.shares_calls) share_calls(*ir.tasks);
       },
       tasks_text},

      {"correlations", plan_correlations, correlations_text},

      {"tables",
       [](Lowering& ir) {
         place_tasks(*ir.tasks, ir.subprocess.denominator);
         list_optional_tasks(*ir.tasks);
         ir.tasks.reset();
       },
       program_text},

      {"unrolled", [](Lowering& ir) { ir.program.unrolled = unroll(ir.program, ir.mapping.most_unrolled); },
       program_text},

      {"colour-code",
       [](Lowering& ir) {
         // The spin correlations read the transformed amplitudes, which that code keeps to itself.
         if (ir.mapping.unrolls_colour_sum && !ir.program.spin_correlations)
           ir.program.column_sum = unroll_colour_sum(ir.program);
       },
       program_text},

      {"parameters",
       [](Lowering& ir) {
         const VariedInputs& varied = ir.options.summation.varied;
         if (varied.empty()) return;
         std::vector<int> particles;
         for (const Leg& leg : ir.graph.legs) particles.push_back(leg.particle);
         ir.program.parameter_code = follow_parameters(ir.program, varied, particles, ir.parameters);
         refuse_axes_with_moving_masses(ir);
       },
       program_text},

      {"gradient",
       [](Lowering& ir) {
         if (needs_of(ir).has_gradient())
           ir.program.gradient = differentiate(ir.program, ir.program.wrt() > 0);
       },
       program_text},

      {"program",
       [](Lowering& ir) {
         if (ir.options.freezes_parameters && ir.program.can_be_frozen())
           ir.program.frozen_slots = ir.program.slot_values(ir.parameters, model_of(ir));
       },
       program_text},
  });
  return list;
}

const Pass* find_pass(Stage stage) {
  const auto* pass = std::ranges::find(passes(), stage, &Pass::name);
  FJ_CHECK(pass != passes().end());
  return pass;
}

}  // namespace

std::vector<Stage> stages() {
  std::vector<Stage> names;
  for (const Pass& pass : passes()) names.push_back(pass.name);
  return names;
}

void lower(Lowering& ir, Stage first, Stage last) {
  for (const Pass *pass = find_pass(first), *end = find_pass(last); pass <= end; ++pass) {
    if (std::ranges::count(ir.options.skipped, pass->name) == 0) pass->run(ir);
  }
}

std::string stage_text(const Lowering& ir, Stage stage) { return find_pass(stage)->text(ir); }

}  // namespace feynjit
