#include "ir/model/input_names.h"

#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

using InputWords = std::vector<std::string>;

InputWords inputs_of_sm(const InputWords& words) {
  static const std::shared_ptr<const Model> model = load_model({.name = "sm"});
  InputWords names;
  for (const int input : inputs_named(*model, words)) names.push_back(model->parameters.entries[input].name);
  return names;
}

}  // namespace

TEST_CASE("inputs are named one by one, by wildcards and by blocks") {
  CHECK(inputs_of_sm({"mt", "aS"}) == InputWords{"MT", "aS"});
  CHECK(inputs_of_sm({"ymt*"}) == InputWords{"ymt", "ymtau"});
  CHECK(inputs_of_sm({"YMT??"}) == InputWords{"ymtau"});
  CHECK(inputs_of_sm({"ymtau", "block:YUKAWA"}) == InputWords{"ymtau", "ymb", "ymt"});
}

TEST_CASE("words that name no input are refused") {
  expect_user_error([] { inputs_of_sm({"ymtua"}); }, "did you mean 'ymtau'?");
  expect_user_error([] { inputs_of_sm({"MW"}); }, "MW cannot be varied: it is computed");
  expect_user_error([] { inputs_of_sm({"ymc"}); }, "ymc cannot be varied: it is fixed to 0");
  expect_user_error([] { inputs_of_sm({"ymc*"}); }, "'ymc*' matches no input: ymc");
  expect_user_error([] { inputs_of_sm({"zz*"}); }, "matches 'zz*'");
  expect_user_error([] { inputs_of_sm({"block:smeft"}); }, "no block 'smeft'; its inputs are in decay");
  expect_user_error([] { inputs_of_sm({"M?", "mt"}); }, "MT is named twice");
}

TEST_CASE("a pattern sets each of its inputs, and a later name overrides it") {
  Parameters parameters(load_model({.name = "sm"}));
  const std::vector<std::string_view> names = {"block:yukawa", "ymb"};
  parameters.set(names, std::vector{0., 3.});
  CHECK(parameter(parameters, "ymt").value == 0.);
  CHECK(parameter(parameters, "ymtau").value == 0.);
  CHECK(parameter(parameters, "ymb").value == 3.);
}

}  // namespace feynjit::testing
