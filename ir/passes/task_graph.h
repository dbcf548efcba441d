// Tasks and what they read, before they have an order and addresses.
#pragma once

#include <memory>
#include <vector>

#include "ir/algebra/legs.h"
#include "ir/program/records.h"

namespace feynjit::tasks {

struct Item;

struct Operand {
  Item* item = nullptr;
  unsigned offset = 0;  ///< cells from the item's address
};

/// The tasks that share a call. The last of them makes it for all.
struct Spread {
  std::vector<const Item*> added, subtracted;
  std::size_t placed = 0;
};

struct Call {
  unsigned head = 0, map = 0;
  std::vector<Operand> operands;
  int kind = 0, operations = 0;  ///< of its RoutineLibrary::Use, if it may be shared
  std::shared_ptr<Spread> spread;
};

struct Item {
  StepKind kind = StepKind::seeds;
  LegSet legs = 0;  ///< of a seed; of a current too, if calls are shared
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
