// Plans for a GPU that need no card.
#pragma once

#include "service/engine/plan.h"
#include "tests/engine/cases.h"

namespace feynjit::testing {

/// A case with the plan that the options give it.
struct Planned {
  explicit Planned(const Trial& trial, Needs needs = {})
      : reference(read_case(trial.name)),
        list(read_card(reference.card), false),
        parameters(list.card().model) {
    for (const auto& [name, value] : reference.settings) parameters.set(name, value);
    plan.emplace(make_plan(list.all().at(0), parameters, trial.options,
                           {needs | Needs{.errors = trial.options.rescue > 0}, trial.options.precision}));
  }

  Case reference;
  SubprocessList list;
  Parameters parameters;
  std::optional<Plan> plan;
};

inline std::vector<Trial> for_target(std::vector<Trial> list, Backend backend,
                                     const std::string& architecture) {
  for (Trial& trial : list) {
    trial.options.backend = backend;
    trial.options.gpu_arch = architecture;
  }
  return list;
}

/// On an sm_90 card, their currents and amplitudes go through the stage.
inline std::vector<Trial> staged_trials() {
  return {{"gg_ttggg", {.fusion = Fusion::split, .shape = {.events_per_block = 2}}},
          {"gg_ttggg",
           {.diagrams_per_group = 700, .fusion = Fusion::split, .shape = {.events_per_block = 4, .tile = 2}}},
          {"gg_ttggg",
           {.precision = Precision::fp32,
            .fusion = Fusion::split,
            .shape = {.events_per_block = 4, .threads_per_block = 224, .tile = 2}}},
          {"gg_ttggg",
           {.precision = Precision::quad, .shape = {.events_per_block = 1, .threads_per_block = 128}}}};
}

}  // namespace feynjit::testing
