// The list of passes, as `emit` shows it.
#include <set>

#include "ir/lower.h"
#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

TEST_CASE("each pass that has work to do changes the IR that is printed") {
  Process process = load("generate g g > t t~", interpreted);
  const Needs all{.errors = true, .helicities = true, .diagrams = true};
  std::set<std::string> texts;
  for (const Stage stage : stages()) {
    INFO(stage);
    const bool is_idle = std::set<Stage>{"exchanges", "basis",      "parity",   "sharing",
                                         "unrolled",  "parameters", "gradient", "program"}
                             .contains(stage);
    CHECK(texts.insert(process.emit(0, stage, all)).second == !is_idle);
  }
  CHECK(process.emit(0, "errors") == process.emit(0, "tasks"));
  CHECK(process.emit(0, "unrolled") != process.emit(0, "tables"));
}

}  // namespace
}  // namespace feynjit::testing
