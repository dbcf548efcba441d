#include "tests/ir/model/toy_model.h"
#include "tests/support/warnings.h"

namespace feynjit::testing {

TEST_CASE("the model's name picks the restriction") {
  ToyModel toy;
  toy.restrict("5", "6").add("restrict_other.dat", ToyModel::card("7", "8"));
  const auto x_of = [&](const char* name) {
    return parameter(Parameters(toy.load({.name = name})), "x").value;
  };
  CHECK(x_of("toy") == 5.0);
  CHECK(x_of("toy-other") == 7.0);
  CHECK(x_of("TOY-Other") == 7.0);
  CHECK(x_of("toy-full") == 2.0);
  expect_user_error([&] { x_of("toy-othre"); }, "did you mean 'other'?");
  expect_user_error([&] { x_of("toi"); }, "did you mean 'toy'?");
}

TEST_CASE("vanishing couplings go with their vertices") {
  ToyModel toy;
  toy.couple("zero", "x").couple("rounding", "1e-15*y").couple("kept", "y").restrict("0", "3");
  CHECK(toy.load()->vertices.size() == 1);
  CHECK(toy.load()->couplings.at(0).name == "kept");
  CHECK(toy.load({.name = "toy-full"})->vertices.size() == 3);
  CHECK(toy.couple("small", "1e-11").load()->vertices.size() == 3);
}

TEST_CASE("zero and one are frozen, but for a mass or a width of one") {
  const auto model = ToyModel().couple("c", "x*G + y").restrict("1", "0", "1", "0").load();
  Parameters parameters(model);
  REQUIRE(model->couplings.at(0).parts.size() == 1);
  CHECK(model->couplings[0].parts[0].fixed == std::complex(1.0));
  CHECK_FALSE(model->particles[0].width);
  CHECK(parameter(parameters, "MS").adjustable);
  expect_user_error([&] { parameters.set("x", 2); }, "is fixed to 1");

  const Warnings warnings;
  parameters.parse_card(ToyModel::card("1", "9", "1", "0"), "card");
  CHECK(warnings.count() == 1);
  CHECK(warnings.mention("card:5: y (toy 2 1) is fixed to 0"));
  CHECK(parameter(parameters, "y").value == 0.0);
}

TEST_CASE("the stand-ins for zero and one stay adjustable") {
  const Parameters parameters(ToyModel().restrict("9.999999e-1", "0.000001e-99").load());
  CHECK(parameter(parameters, "x").value == 1.0);
  CHECK(parameter(parameters, "y").value == 0.0);
  CHECK(parameter(parameters, "x").adjustable);
  CHECK(parameter(parameters, "y").adjustable);
}

TEST_CASE("equal or opposite inputs of one block are merged into the first") {
  Parameters parameters(ToyModel().restrict("5", "-5", "5").load());
  CHECK(parameter(parameters, "MS").adjustable);
  const Warnings warnings;
  parameters.parse_card(ToyModel::card("7", "-7"), "card");
  CHECK(warnings.count() == 0);
  parameters.parse_card(ToyModel::card("8", "-7"), "card");
  CHECK(parameter(parameters, "y").value == -8.0);
  CHECK(warnings.mention("y (toy 2 1) is tied to -x"));
}

TEST_CASE("equal or opposite couplings of the same orders are merged") {
  const auto model = ToyModel()
                         .couple("a", "3*x")
                         .couple("b", "-2*y")
                         .couple("c", "3*x", "'NP': 2")
                         .restrict("2", "3")
                         .load();
  CHECK(model->couplings.size() == 2);
  CHECK(model->vertices[1].terms[0].coupling == model->vertices[0].terms[0].coupling);
  CHECK(model->vertices[1].terms[0].sign == -1);

  Parameters parameters(model);
  const Warnings warnings;
  parameters.parse_card(ToyModel::card("4", "6"), "card");
  CHECK(warnings.count() == 0);
  parameters.set("y", 7);
  CHECK(warnings.mention("the coupling b equals -a"));
}

TEST_CASE("a card that would bring back a removed coupling is warned about") {
  Parameters parameters(ToyModel().couple("c", "x + 1 - y").restrict("2", "3").load());
  const Warnings warnings;
  parameters.set("y", 7);
  CHECK(warnings.mention("the coupling c is zero"));
}

TEST_CASE("a width that the restriction leaves as Auto needs a number before it is used") {
  Parameters parameters(ToyModel().restrict("2", "3", "50", "Auto").load());
  expect_user_error([&] { (void)parameters.width(0); }, "compute_widths");
  parameters.set("WS", 2);
  CHECK(parameters.width(0) == 2);
}

TEST_CASE("the complex mass scheme reaches couplings, and leaves the pole values real") {
  ToyModel toy;
  toy.add("parameters.py", "square = Parameter('square', 'internal', 'real', 'MS**2')")
      .couple("c", "square + MS**2");
  const ModelRequest request{.name = "toy", .complex_mass_scheme = true};
  Parameters parameters(toy.load(request));
  parameters.set("WS", 2);
  CHECK(close(parameters.coupling(0, 0), {5000, -200}));
  CHECK(parameters.mass(0) == 50);
  CHECK(parameters.width(0) == 2);

  toy.add("particles.py", "R = Particle(98, 'R', 'R', 1, 1, Param.square, Param.WS)");
  expect_user_error([&] { (void)toy.load(request); }, "needs the mass square of 'r' as an input");
}

}  // namespace feynjit::testing
