#include "ir/program/colour_plan.h"

#include <fmt/format.h>

namespace feynjit {

std::string to_text(const ColourPlan& plan) {
  std::string text = fmt::format("colour sum of {} flows in {} rows, with a group of {} elements\n",
                                 plan.row_of_flow.size(), plan.rows(), plan.group.size());
  for (const ColourPlan::Block& block : plan.blocks) {
    text +=
        fmt::format("  output {} += block of {} rows from {}\n", block.output, block.size, block.first_row);
  }
  return text;
}

}  // namespace feynjit
