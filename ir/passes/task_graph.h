// Tasks and what they read, before they have an order and addresses.
#pragma once

#include <vector>

#include "ir/algebra/legs.h"
#include "ir/program/records.h"

namespace feynjit::tasks {

struct Item;

struct Operand {
  Item* item = nullptr;
  unsigned offset = 0;  ///< cells from the item's address
};

struct Call {
  unsigned head = 0, map = 0;
  std::vector<Operand> operands;
};

struct Item {
  StepKind kind = StepKind::seeds;
  LegSet legs = 0;
  unsigned states = 1, size = 0;
  std::vector<Call> calls;
  Call last;  ///< a seed's routine, or a current's finish
  int group = 0, level = 0;
  bool stored = false;
  bool is_optional = false;  ///< see TaskPool::begin_optional_tasks
  int result = -1;           ///< its number, if it is one of Program::result_cells
  unsigned address = 0, task = 0;
};

}  // namespace feynjit::tasks
