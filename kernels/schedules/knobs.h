// The choices that change a kernel's speed and not its values. `for_each_knob` is their only list: options,
// stored tunings, reports and the wire all follow it. Stored tunings hold the keys and words, so none may
// change.
#pragma once

#include <cstdint>

#include "ir/cards/process_card.h"
#include "ir/program/precision.h"
#include "ir/support/words.h"

namespace feynjit {

enum class ColourSum : std::uint8_t { automatic, kernel, blas, tensor };
enum class Switch : std::uint8_t { automatic, on, off };

/// How a kernel's work is laid over the hardware.
struct LaunchShape {
  int events_per_block = 0, threads_per_block = 0, tile = 0, slices = 0;
  int shared_kib = 0;

  bool operator==(const LaunchShape&) const = default;
};

/// The defaults, and every zero, leave the choice to the cost model.
struct Schedule {
  std::uint64_t diagrams_per_group = 0;
  Fusion fusion = Fusion::automatic;
  Switch unroll = Switch::automatic;
  ColourSum colour_sum = ColourSum::automatic;
  Switch graphs = Switch::automatic;
  LaunchShape shape;

  bool operator==(const Schedule&) const = default;
};

inline const Words<Precision>& precision_words() {
  static const Words<Precision> words{{{"double", Precision::fp64},
                                       {"mixed", Precision::mixed},
                                       {"float", Precision::fp32},
                                       {"quad", Precision::quad}}};
  return words;
}

inline const Words<ColourSum>& colour_sum_words() {
  static const Words<ColourSum> words{{{"kernel", ColourSum::kernel},
                                       {"blas", ColourSum::blas},
                                       {"tensor", ColourSum::tensor},
                                       {"auto", ColourSum::automatic}}};
  return words;
}

inline const Words<Switch>& switch_words() {
  static const Words<Switch> words{{{"on", Switch::on}, {"off", Switch::off}, {"auto", Switch::automatic}}};
  return words;
}

inline const Words<Fusion>& fusion_words() {
  static const Words<Fusion> words{
      {{"split", Fusion::split}, {"fused", Fusion::fused}, {"auto", Fusion::automatic}}};
  return words;
}

struct Knob {
  std::string_view key, help;
  bool is_for_gpu = false;
};

/// Calls `visit(knob, member, words)`.
void for_each_shape_knob(auto& shape, const auto& visit) {
  visit(Knob{"tile", "helicity combinations kept in registers at once; a power of two"}, shape.tile,
        Counts<int>{16});
  visit(Knob{"slices", "turns in which the helicities are gone through, to save memory; a power of two"},
        shape.slices, Counts<int>{1024});
  visit(Knob{"events-per-block", "events that a block works on together; a power of two", true},
        shape.events_per_block, Counts<int>{32});
  visit(Knob{"threads-per-block", "a multiple of 32", true}, shape.threads_per_block, Counts<int>{1024});
  visit(Knob{"shared-kib", "the most of a multiprocessor's shared memory to take, from 32", true},
        shape.shared_kib, Counts<int>{1024});
}

/// The same for a Schedule, or for anything with its members.
void for_each_knob(auto& schedule, const auto& visit) {
  visit(Knob{"diagrams-per-group", "overrides the card's `set diagrams_per_group`"},
        schedule.diagrams_per_group, Counts<std::uint64_t>{});
  visit(Knob{"fusion", "a launch for each group, or one for all; overrides the card"}, schedule.fusion,
        fusion_words());
  visit(Knob{"unroll", "straight-line code, or loops over tables"}, schedule.unroll, switch_words());
  visit(Knob{"colour-sum", "how the colours are summed", true}, schedule.colour_sum, colour_sum_words());
  visit(Knob{"graphs", "replay a sequence of launches as a graph", true}, schedule.graphs, switch_words());
  for_each_shape_knob(schedule.shape, visit);
}

}  // namespace feynjit
