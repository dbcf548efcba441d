// A program's tables without their addresses. A field is one state of one seed or current.
#pragma once

#include <optional>
#include <vector>

#include "ir/program/program.h"

namespace feynjit::tiles {

struct FieldOperand {
  int task = 0;
  int span = 1;             ///< the consecutive fields that the routine reads
  unsigned bits = 0;        ///< those of the reader's on which the field depends
  std::vector<int> fields;  ///< for each state of the reader
};

struct FieldCall {
  int routine = 0;
  unsigned slot = 0;
  std::vector<FieldOperand> operands;
};

struct FieldTask {
  StepKind kind = StepKind::seeds;
  int states = 1;
  int first_field = 0, size = 0;  ///< an amplitude has no fields, and its size is that of one state
  int sums = 0;                   ///< the accumulators of one state
  unsigned legs = 0;              ///< of a seed
  int row = 0, sector = 0;        ///< of an amplitude
  int result = -1;                ///< its number, if it is one of Program::result_cells
  bool feeds_currents = false;
  /// The weight of each binary digit of a state.
  std::vector<int> bits;
  std::vector<FieldCall> calls;
  FieldCall last;
};

struct FieldGraph {
  std::vector<FieldTask> tasks;  ///< each after its operands. An amplitude has the calls of all groups
  int fields = 0, sectors = 1;
  int amplitude_states = 1, parts = 1;
};

/// The program has no tiles of its own, nor an interleave. None if a routine reads from the middle of a
/// field, or a result has several cells.
std::optional<FieldGraph> field_graph(const Program& program);

}  // namespace feynjit::tiles
