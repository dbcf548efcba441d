#include "ir/model/param_card.h"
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

  const std::string moved = ToyModel::card("1", "9", "1", "0");
  expect_user_error([&] { parameters.parse_card(moved, "card"); }, "card:5: y (toy 2 1) is fixed to 0");

  const Warnings warnings;
  parameters.parse_card(ToyModel::card("1", "0.000001e-99", "1", "0"), "card");
  parameters.parse_card(moved, "card", {.is_record = true});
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
  expect_user_error([&] { parameters.parse_card(ToyModel::card("8", "-7"), "card"); },
                    "y (toy 2 1) is tied to -x");
  CHECK(parameter(parameters, "x").value == 7.0);
  // Only the input has been edited.
  parameters.parse_card(ToyModel::card("8", "-5"), "card");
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
  expect_user_error([&] { parameters.set("y", 7); }, "the coupling b equals -a");
  CHECK(parameter(parameters, "y").value == 6.0);
}

TEST_CASE("a card that would bring back a removed coupling is refused") {
  Parameters parameters(ToyModel().couple("c", "x + 1 - y").restrict("2", "3").load());
  expect_user_error([&] { parameters.set("y", 7); }, "the coupling c is zero");
  parameters.parse_card(ToyModel::card("6", "7"), "card");
  CHECK(parameter(parameters, "y").value == 7.0);
}

TEST_CASE("a restriction card in a folder of its name applies to a built-in model") {
  const TemporaryFolder folder;
  Parameters light(load_model({.name = "sm-full"}));
  light.set("MT", 150);
  folder.write("sm/restrict_light.dat", write_param_card(light));
  const Parameters parameters(load_model({.name = "sm-light", .folders = {folder.path()}}));
  CHECK(parameter(parameters, "MT").value == 150.0);
  CHECK(parameter(Parameters(load_model({.name = "sm", .folders = {folder.path()}})), "MT").value == 173.0);
  expect_user_error([] { load_model({.name = "sm-light"}); }, "your own card goes in sm/restrict_light.dat");

  const Parameters mixing(load_model({.name = "sm-ckm_no_b_mass"}));
  CHECK(parameter(mixing, "MB").value == 0.0);
  CHECK(parameter(mixing, "lamWS").value.real() > 0.2);
}

TEST_CASE("a negative width is refused, wherever it comes from") {
  Parameters parameters(ToyModel().load());
  expect_user_error([&] { parameters.set("WS", -1); }, "WS, the width of s, must not be negative");
  expect_user_error([&] { parameters.parse_card(ToyModel::card("2", "3", "50", "-1"), "card"); },
                    "card:8: WS");
  CHECK(parameters.width(0) == 4);
  const Parameters restricted(ToyModel().restrict("2", "3", "50", "-1").load());
  expect_user_error([&] { (void)restricted.width(0); }, "must not be negative");

  ToyModel toy;
  toy.add("parameters.py", "WR = Parameter('WR', 'internal', 'real', 'y - x')")
      .add("particles.py", "R = Particle(98, 'R', 'R', 1, 1, Param.MS, Param.WR)");
  Parameters computed(toy.load());
  computed.set("x", 4);
  expect_user_error([&] { (void)computed.width(1); }, "WR, the width of r, must not be negative");
}

TEST_CASE("what depends on a running parameter is refused") {
  ToyModel toy;
  toy.couple("runs", "x").couple("stays", "y*G").couple("fed", "z");
  toy.add("parameters.py", "z = Parameter('z', 'external', 'real', 0, lhablock='Toy', lhacode=[3])");
  toy.add("running.py",
          "import parameters as P\nfrom object_library import all_running_elements, Running\n"
          "RGE_1 = Running(name='RGE_1', run_objects=[[P.x, P.x, P.aS], [P.z, P.x, P.aS]], "
          "value='2./(4*cmath.pi)')");
  Parameters parameters(toy.load());
  expect_user_error([&] { (void)parameters.coupling(0, 0); },
                    "running.py:3: the process needs the coupling runs");
  expect_user_error([&] { (void)parameters.coupling(2, 0); }, "the model runs x, z");
  CHECK(close(parameters.coupling(1, 0), 3));
  CHECK(parameters.mass(0) == 50);
  parameters.set("x", 0);
  CHECK(parameters.coupling(0, 0) == 0.0);
  CHECK(parameters.coupling(2, 0) == 0.0);

  const Parameters heavy(toy.add("running.py", "Running('RGE_2', [[P.MS, P.MS, P.aS]], '-1')").load());
  expect_user_error([&] { (void)heavy.mass(0); }, "the process needs MS");
}

TEST_CASE("counterterms are skipped, on particles and on parameters") {
  ToyModel toy;
  toy.add("particles.py",
          "import CT_parameters as CTParam\nS.counterterm = {(1, 0, 0): CTParam.dS.value}\n"
          "Param.MS.loop_particles = [[[99]],\n  [[99, 99]]]\nParam.MS.counterterm = {(1, 0, 0): "
          "CTParam.dM.value}\n"
          "Param.MS.counterterm[(0, 1, 0)] = CTParam.dM.value\nParam.MS.value = 60");
  CHECK(Parameters(toy.load()).mass(0) == 60);
}

TEST_CASE("a width that the restriction leaves as Auto is open") {
  Parameters parameters(ToyModel().restrict("2", "3", "50", "Auto").load());
  expect_user_error([&] { (void)parameters.width(0); }, "WS (decay 99) is Auto");
  parameters.set("WS", 2);
  CHECK(parameters.width(0) == 2);
}

TEST_CASE("a restriction's width is read as that of a param card") {
  for (const auto& [word, fault] :
       {std::pair("Auto@NLO", "'Auto@NLO' needs loops"), std::pair("automobile", "is given as 'automobile'")})
    expect_user_error([text = word] { (void)ToyModel().restrict("2", "3", "50", text).load(); }, fault);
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
