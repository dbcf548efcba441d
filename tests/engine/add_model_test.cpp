// `add model`.
#include "tests/engine/cases.h"
#include "tests/ir/model/toy_model.h"
#include "tests/support/warnings.h"

namespace feynjit::testing {
namespace {

/// A scalar S that couples to the Higgs boson, which is H here, with the mass mH.
ToyModel portal_model(int higgs_code = 25, const std::string& coupling = "1j*x*mH*ee") {
  ToyModel toy;
  toy.add("parameters.py",
          fmt::format("mH = Parameter('mH', 'external', 'real', 7, lhablock='MASS', lhacode=[{}])\n"
                      "MT = Parameter('MT', 'external', 'real', 1, lhablock='Toy', lhacode=[5])\n"
                      "ee = Parameter('ee', 'internal', 'real', 'y*MT')",
                      higgs_code));
  toy.add("particles.py",
          fmt::format("H = Particle({}, 'H1', 'H1', 1, 1, Param.mH, Param.ZERO)", higgs_code));
  toy.add("couplings.py", fmt::format("hhh = Coupling('hhh', '{}', {{'NP': 1}})", coupling));
  return toy.add("vertices.py", "Vertex('portal', [P.H, P.S, P.S], ['1'], [L.one], {(0,0): C.hhh})");
}

Process with_added(const ToyModel& added, const std::string& card) {
  const TemporaryFolder folder;
  added.write(folder, "added");
  ToyModel().couple("own", "1j*x").write(folder);
  return {parse_process_card(card, "card", {folder.path()}), interpreted};
}

double one_value(Process& process) { return evaluate(process, random_sample(process, 1))[0]; }

/// Of h > S S, with its symmetry factor.
doctest::Approx squared_portal(double coupling) {
  return doctest::Approx(coupling * coupling / 2).epsilon(1e-13);
}

TEST_CASE(
    "an added model shares particles by their codes and inputs by their places, and keeps the rest apart") {
  Process process = with_added(portal_model(), "import model sm; add model added; generate h > 99 99");
  CHECK(one_value(process) == squared_portal(2 * 125 * 3));
  set_parameter(process, "MH", 130);
  set_parameter(process, "MT", 150);
  // The restriction has not frozen this 1.
  set_parameter(process, "MT__1", 2);
  CHECK(one_value(process) == squared_portal(2 * 130 * 6));
  CHECK(process.model().name == "sm + added");
}

TEST_CASE("functions and formulas with one name stay apart if they mean different things") {
  const auto value_with = [](const std::string& coupling) {
    const auto with_own = [](ToyModel toy, int number) {
      toy.add("function_library.py",
              fmt::format("f = Function(name='f', arguments=('z',), expression='{}*z')", number));
      return toy.add(
          "parameters.py",
          fmt::format("a = Parameter('a', 'external', 'real', {0}, lhablock='Own', lhacode=[{0}])\n"
                      "b = Parameter('b', 'internal', 'real', '2*a')\n"
                      "c = Parameter('c', 'internal', 'real', 'f(y)')",
                      number));
    };
    const TemporaryFolder folder;
    with_own(ToyModel().couple("own", "1j*x"), 5).write(folder, "base");
    with_own(portal_model(25, coupling), 7).write(folder, "added");
    Process process(parse_process_card("import model base; add model added; generate 99 > 99 25", "card",
                                       {folder.path()}),
                    interpreted);
    const Model& model = process.model();
    const auto index = std::ranges::find(model.couplings, "hhh", &Coupling::name) - model.couplings.begin();
    return process.parameters().coupling(static_cast<int>(index), 0).imag();
  };
  CHECK(value_with("1j*f(x)") == 14);
  CHECK(value_with("1j*b") == 14);
  CHECK(value_with("1j*c") == 21);
}

TEST_CASE("the base model keeps its restriction and its values") {
  Process merged =
      with_added(portal_model(), "import model sm-no_b_mass; add model added; generate b b~ > w+ w- h");
  Process plain = load("import model sm-no_b_mass; generate b b~ > w+ w- h", interpreted);
  CHECK(one_value(merged) == one_value(plain));
  expect_user_error(
      [] { with_added(portal_model(), "add model added; import model sm; generate h > 99 99"); }, "99");
}

TEST_CASE("particles with other codes are identified by name") {
  Process process = with_added(portal_model(9025), "add model added h1=h --recreate; generate h > 99 99");
  CHECK(one_value(process) == squared_portal(2 * 125 * 3));
  CHECK_FALSE(process.model().find_pdg(9025));
}

TEST_CASE("a vertex that both models have counts once, unless its orders differ") {
  Process plain = with_added({}, "import model toy; generate S S > S S");
  const Warnings warnings;
  Process same =
      with_added(ToyModel().couple("copy", "5j*x"), "import model toy; add model added; generate S S > S S");
  CHECK(one_value(same) == one_value(plain));
  CHECK(warnings.mention("in toy already"));
  Process other = with_added(ToyModel().couple("more", "1j*x", "'MORE': 1"),
                             "import model toy; add model added; generate S S > S S");
  CHECK(one_value(other) == doctest::Approx(16 * one_value(plain)).epsilon(1e-13).scale(0));
}

TEST_CASE("models that disagree are not merged") {
  const auto check_refusal = [](const ToyModel& added, const std::string& words, std::string_view message) {
    expect_user_error([&] { with_added(added, "add model " + words + "; generate h > b b~"); }, message);
  };
  check_refusal(portal_model(), "adde", "card:1: cannot find the model 'adde'");
  check_refusal(portal_model(), "", "needs the model's name");
  check_refusal(portal_model(), "added h1", "NEW=OLD");
  check_refusal(portal_model(), "added h1=higgs", "sm has no particle 'higgs'");
  check_refusal(portal_model(23), "added", "differ in spin");
  check_refusal(ToyModel().add("particles.py", "Particle(25, 'h', 'h', 1, 1, Param.MS, Param.ZERO)"), "added",
                "the mass of 'h' is its MS");
  check_refusal(ToyModel().add("coupling_orders.py", "CouplingOrder('QCD', 99, 1, 1)"), "added",
                "made for loops");
  ToyModel repeats = portal_model();
  repeats.add("lorentz.py", "two = Lorentz('two', [1, 1, 1], '2')")
      .add("couplings.py", "self = Coupling('self', 'x', {'QED': 1})");
  check_refusal(
      repeats.add("vertices.py", "Vertex('self', [P.H, P.H, P.H], ['1'], [L.two], {(0,0): C.self})"), "added",
      "may repeat it");
}

}  // namespace
}  // namespace feynjit::testing
