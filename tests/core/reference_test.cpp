// MadGraph's values, on the back ends that need no card.
#include "tests/core/cases.h"

namespace feynjit::testing {
namespace {

constexpr Backend interpreter = Backend::interpreter;

TEST_CASE("the interpreter gives every reference value") {
  check(trials(case_names("reference"),
               {{.backend = interpreter},
                {.backend = interpreter, .diagrams_per_group = 3, .fusion = Fusion::split}}));
}

TEST_CASE("the interpreter gives the values in published models") {
  if (has_published_models()) check(trials(case_names("external"), {{.backend = interpreter}}));
}

}  // namespace
}  // namespace feynjit::testing
