#include "tests/engine/kinematics.h"

namespace feynjit::testing {
namespace {

TEST_CASE("momenta in MeV, with the energy last, swapped or unbalanced get a status and no value") {
  for (const Options& options : {interpreted, Options{.unroll = Switch::on}, Options{.unroll = Switch::off}})
    check_inspection(options);
}

TEST_CASE("the option rest-frame undoes a boost") {
  for (const Options& options : {interpreted, Options()}) check_rest_frame(options);
}

TEST_CASE("an excluded resonance is dropped within its window") {
  for (const Options& options : {interpreted, Options{.unroll = Switch::on}, Options{.unroll = Switch::off}})
    check_excluded_resonance(options);
}

}  // namespace
}  // namespace feynjit::testing
