#include "service/engine/options.h"

namespace feynjit {

Schedule schedule_of(const Options& options) {
  return {options.diagrams_per_group.value_or(0),
          options.fusion.value_or(Fusion::automatic),
          options.unroll,
          options.colour_sum,
          options.graphs,
          options.shape};
}

Options with_schedule(Options options, const Schedule& schedule) {
  options.diagrams_per_group = schedule.diagrams_per_group;
  options.fusion = schedule.fusion;
  options.unroll = schedule.unroll;
  options.colour_sum = schedule.colour_sum;
  options.graphs = schedule.graphs;
  options.shape = schedule.shape;
  return options;
}

}  // namespace feynjit
