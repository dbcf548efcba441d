// From a subprocess to a program. No pass knows a machine: what a schedule wants comes in as numbers.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/diagrams/subprocesses.h"
#include "ir/passes/sum_currents.h"
#include "ir/passes/task_pool.h"
#include "ir/request.h"

namespace feynjit {

/// The name of a pass, which stands for the IR after it.
using Stage = std::string_view;

struct LoweringOptions {
  KernelRequest request;
  SummationOptions summation;
  bool in_rest_frame = false, legs_are_on_shell = true;
  std::uint64_t diagrams_per_group = UINT64_MAX;
  std::uint64_t memory_bytes = UINT64_MAX;  ///< a process that needs more is refused
  bool colour_by_swaps_only = false;        ///< see plan_colour_sum
  bool freezes_parameters = false;
  DensityChoice density;
  std::vector<Stage> skipped;  ///< passes that only save work
  /// For a polynomial: it takes the place of the subprocess's own. See Expansion.
  const DiagramGraph* expanded_graph = nullptr;
};

/// What a schedule makes of the currents.
struct Mapping {
  Layout layout;
  /// The program becomes straight-line code, unless that has more operations than this.
  std::uint64_t most_unrolled = 0;
  bool unrolls_colour_sum = false;
};

/// The IR on its way through the passes. Each member is valid once its pass has run.
struct Lowering {
  const Subprocess& subprocess;
  const Parameters& parameters;
  LoweringOptions options;
  Mapping mapping = {};

  DiagramGraph graph = {};
  std::vector<Group> groups = {};
  DiagramList channels = {};
  std::optional<HelicityChoice> one_helicity = {};
  Currents currents = {.constants = {parameters, {}}};
  ColourPlan colour = {};
  Program program = {.constants = currents.constants};
  std::optional<TaskPool> tasks = {};
};

/// In the order of the passes.
std::vector<Stage> stages();

/// The passes up to this one need no mapping, so a schedule chooses one from their result.
constexpr Stage last_unmapped_stage = "colour", first_mapped_stage = "tasks";

/// Runs the passes from `first` to `last`. Those from `first_mapped_stage` on may run again.
void lower(Lowering& ir, Stage first, Stage last);

/// What the pass that has just run has made.
std::string stage_text(const Lowering& ir, Stage stage);

}  // namespace feynjit
