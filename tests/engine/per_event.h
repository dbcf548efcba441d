// Checks of the per-event outputs, for any back end.
#pragma once

#include "tests/engine/cases.h"

namespace feynjit::testing {

/// A batch with everything that an event can bring and get.
struct PerEvent {
  Sample sample;
  std::vector<std::int32_t> channel, helicity_in, helicity, colour, diagram;
  Values random_helicity, random_colour, values, weighted, at_helicity, shares, helicity_values, amplitudes;

  /// Random numbers and helicities from a fixed seed, and the channels of `pattern` in turn.
  PerEvent(Process& process, Sample events, const std::vector<std::int32_t>& pattern);

  [[nodiscard]] Events events() const;
  [[nodiscard]] Results results();
};

/// Compares all shares, and the weighted values of a call that asks for no others. Returns a fault, or
/// nothing.
std::string shares_fault(Process& process, Process& reference, const Sample& sample);

/// Weight, helicity and colour against tests/data/per_event.
void check_per_event_reference(const Options& options);
/// Orders and errors beside the per-event outputs, from one kernel, against those of the plain one.
void check_combined_outputs(Options options);
/// Against the amplitudes, which the same kernel gives by another way.
void check_flow_values(const Options& options);
/// Patterns of channels in an odd batch against one event a call.
void check_channel_patterns(const Options& options);

}  // namespace feynjit::testing
