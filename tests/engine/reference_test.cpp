// MadGraph's values, on the interpreter.
#include <algorithm>

#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

TEST_CASE("the interpreter gives every reference value") {
  check(trials(case_names("reference"),
               {{.backend = Backend::interpreter},
                {.backend = Backend::interpreter, .diagrams_per_group = 3, .fusion = Fusion::split}}));
}

TEST_CASE("mixed and single precision keep their tolerances, but at the edges and in interference terms") {
  std::vector<std::string> names = case_names("reference");
  std::erase_if(names, [](const std::string& name) {
    return name.starts_with("edge_") || name.starts_with("orders_squared_");
  });
  check(trials(names, {{.backend = Backend::interpreter, .precision = Precision::mixed},
                       {.backend = Backend::interpreter, .precision = Precision::fp32}}));
}

TEST_CASE("with nine legs at 13 TeV, single precision neither underflows nor overflows") {
  for (const char* card :
       {"generate e+ e- > 7a", "generate u u~ > t t~ g, (t > b w+, w+ > u d~), (t~ > b~ w-, w- > e- ve~)"}) {
    INFO(std::string(card));
    Process exact = load(card, {.backend = Backend::interpreter});
    Process single = load(card, {.backend = Backend::interpreter, .precision = Precision::fp32});
    const Sample sample = random_sample(exact, 4, 0, 13'000);
    const Values expected = evaluate(exact, sample);
    REQUIRE(std::ranges::min(expected) > 0);
    CHECK(distance(evaluate(single, sample), expected) < tolerance_of(Precision::fp32));
  }
}

TEST_CASE("the interpreter gives the values in published models") {
  if (has_published_models()) check(trials(case_names("external"), {{.backend = Backend::interpreter}}));
}

}  // namespace
}  // namespace feynjit::testing
