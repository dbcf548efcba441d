#include "tests/engine/correlations.h"

namespace feynjit::testing {
namespace {

TEST_CASE("correlations on the CPU") { check_correlations(Backend::cpu, 19); }

TEST_CASE("correlations of a process that vanishes are zero") {
  Process process = load("generate g g > t t~ h", {.density = {{2, 3}, SpinBasis::knr}});
  set_parameter(process, "ymt", 0);
  const Sample sample = random_sample(process, 1);
  Values value(1, 1), colours(25, 1), density(32, 1), tensors(80, 1);
  process.evaluate(0, sample.events(),
                   {.values = value.data(),
                    .colour_correlated = {colours.data()},
                    .density = {density.data()},
                    .spin_correlated = {tensors.data()}});
  for (const Values& array : {value, colours, density, tensors}) CHECK(array == Values(array.size()));
}

}  // namespace
}  // namespace feynjit::testing
