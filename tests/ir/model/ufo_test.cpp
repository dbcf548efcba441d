#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

const Particle& particle(const Model& model, std::string_view name) {
  return model.particles.at(model.find_particle(name).value_or(-1));
}

void expect_refusal(const std::string& file, const std::string& line, std::string_view message) {
  expect_user_error([&] { (void)ToyModel().couple("c", "1").add(file, line).load(); }, message);
}

}  // namespace

TEST_CASE("a model in Python 2, saved on Windows, loads unconverted") {
  ToyModel toy;
  toy.files["lorentz.py"] =
      "\xEF\xBB\xBF# Caf\xE9\r\n\"\"\"A 'docstring'\r\nof two lines\"\"\"\r\n"
      "from __future__ import division\r\nfrom .object_library import (all_lorentz,\r\n  Lorentz,)\r\n"
      "try:\r\n\timport form_factors as ForFac\r\nexcept ImportError, error:\r\n\traise Error, "
      "'none'\r\n\r\n\tfoo()\r\n"
      "def helper(z):\r\n  return [k for k in z]\r\nprint 'loading'\r\n"
      "start = ur'P(-1,1)' '*'; end = \\\r\n  \"P(-1,2)\"\r\n"
      "one = Lorentz(name = 'one',\r\n  spins = [ 1L, 1, 1 ],  # spins\r\n  structure = start + end,)\r\n"
      "if __name__ == '__main__':\r\n  helper(1)";
  const auto model = toy.couple("c", "x").load();
  CHECK(model->lorentz.at(0).text == "P(-1,1)*P(-1,2)");
  CHECK(model->lorentz[0].where.line == 18);
}

TEST_CASE("antiparticles are entries of their own; ghosts and Goldstone bosons are dropped") {
  const auto model = ToyModel()
                         .couple("c", "1")
                         .add("particles.py", R"(
Q = Particle(7, 'Q', 'Q~', 2, 3, Param.MS, Param.ZERO, charge=2/3)
Q__tilde__ = Q.anti()
ghost = Particle(82, 'gh', 'gh~', -1, 8, Param.ZERO, Param.ZERO)
Gp = Particle(251, 'G+', 'G-', 1, 1, Param.MS, Param.ZERO, GoldstoneBoson=True)
Gm = Gp.anti())")
                         .add("vertices.py", R"(
Vertex('lost', [P.Gm, P.S, P.S], ['1'], [L.one], {(0,0): C.c})
Vertex('kept', [P.Q__tilde__, P.Q, P.S], ['Identity(1,2)'], [L.one], {(0,0): C.c}))")
                         .load();
  CHECK(model->particles.size() == 3);
  const Particle& anti = particle(*model, "Q~");
  CHECK(anti.pdg == -7);
  CHECK(anti.colour == -3);
  CHECK(anti.charge == -2.0 / 3);
  CHECK(model->particles[anti.anti].name == "q");
  CHECK(anti.mass);
  CHECK_FALSE(anti.width);
  REQUIRE(model->vertices.size() == 2);
  CHECK(model->vertices[1].particles == std::vector{2, 1, 0});
}

TEST_CASE("particles get MadGraph's names, and case matters only where it must") {
  ToyModel toy;
  toy.add("particles.py", "Particle(13, 'm-', 'm+', 2, 1, Param.ZERO, Param.ZERO)");
  CHECK(particle(*toy.load(), "MU+").pdg == -13);
  CHECK(particle(*toy.load({.name = "toy", .keep_names = true}), "m+").pdg == -13);
  const auto model = toy.add("particles.py", "Particle(98, 's', 's', 1, 1, Param.ZERO, Param.ZERO)").load();
  CHECK(particle(*model, "S").pdg == 99);
  CHECK(particle(*model, "s").pdg == 98);
  CHECK_FALSE(model->find_particle("MU+"));
}

TEST_CASE("a vertex is split by coupling orders") {
  const auto model = ToyModel()
                         .add("coupling_orders.py", R"(
QED = CouplingOrder(name='QED', expansion_order=-1, hierarchy=2)
NP = CouplingOrder(name='NP', expansion_order=1, hierarchy=5))")
                         .add("couplings.py", R"(
a = Coupling('a', 'x', {'QED': 1})
b = Coupling('b', 'y', {'NP': 1, 'QED': 2})
unused = Coupling('unused', {-1: 'pole', 0: 'finite'}, {'QED': 3}))")
                         .add("vertices.py", R"(
Vertex('v', [P.S, P.S, P.S], ['1', '2'], [L.one], {(0,0): C.a, (1,0): [C.b, C.a]}))")
                         .load();
  REQUIRE(model->vertices.size() == 2);
  CHECK(model->vertices[0].orders == std::vector{1, 0});
  CHECK(model->vertices[0].terms.size() == 2);
  CHECK(model->vertices[1].orders == std::vector{2, 1});
  CHECK(model->colour[model->vertices[1].terms.at(0).colour].text == "2");
  CHECK_FALSE(model->orders[0].cap);
  CHECK(model->orders[1].cap == 1);
  CHECK(model->orders[1].hierarchy == 5);
}

TEST_CASE("of a key that a vertex repeats, the last coupling counts, as in Python") {
  const auto model =
      ToyModel()
          .add("couplings.py", "a = Coupling('a', 'x', {'NP': 1})\nb = Coupling('b', 'y', {'NP': 1})")
          .add("vertices.py", "Vertex('v', [P.S, P.S, P.S], ['1'], [L.one], {(0,0): C.a, (0,0): C.b})")
          .load();
  REQUIRE(model->vertices.at(0).terms.size() == 1);
  CHECK(model->couplings.at(model->vertices[0].terms[0].coupling).name == "b");
}

TEST_CASE("propagators and form factors are read, and counterterms are not") {
  const auto model =
      ToyModel()
          .add("propagators.py",
               "den = 'D'\nP1 = Propagator('P1', '1', den + '**2')\nP2 = Propagator('P2', '2', den)")
          .add("form_factors.py", "F = FormFactor(name='F', type='real', value='P(-1,1)**2')")
          .add("CT_parameters.py", "for k in range(3): pass")
          .add("particles.py", R"(
from . import propagators as Prop
import CT_parameters as CT
R = Particle(98, 'R', 'R', 4, 1, Param.MS, Param.WS, propagator={1: Prop.P2, 0: Prop.P1})
R.counterterm = {(1,0): CT.delta.value})")
          .load();
  CHECK_FALSE(particle(*model, "s").propagator);
  CHECK(particle(*model, "r").spin == Spin::vector_spinor);
  CHECK(model->propagators.at(particle(*model, "r").propagator.value_or(-1)).denominator == "D**2");
  CHECK(model->form_factors.at(0).text == "P(-1,1)**2");
}

TEST_CASE("a Majorana fermion's width has the sign of its mass") {
  Parameters parameters(
      ToyModel().add("particles.py", "N = Particle(98, 'N', 'N', 2, 1, Param.MS, Param.WS)").load());
  parameters.set("ms", -50);
  CHECK(parameters.mass(1) == -50);
  CHECK(parameters.width(1) == -4);
  CHECK(parameters.width(0) == 4);
}

TEST_CASE("code that could change the tables is refused, never skipped") {
  expect_refusal("vertices.py", "for k in range(3):\n  pass", "vertices.py:5: cannot read 'for'");
  expect_refusal("vertices.py", "all_vertices.pop()", "cannot tell what 'pop' does");
  expect_refusal("couplings.py", "c.order['NP'] = 2", "couplings.py:2: cannot read '['");
  expect_refusal("lorentz.py", "one.structure = make()", "uses 'make'");
}

TEST_CASE("a faulty table is refused at its line") {
  expect_refusal("vertices.py", "Vertex('v', [P.T], ['1'], [L.one], {})",
                 "vertices.py:5: 'particles' of this Vertex uses 'T'");
  expect_refusal("vertices.py", "Vertex('v', [P.S], ['1'], [L.one], {(0,1): C.c})", "vertex's 'lorentz'");
  expect_refusal("particles.py", "Particle(99, 'T', 'T', 1, 1, Param.MS, Param.WS)",
                 "another particle has the code 99");
  expect_refusal("particles.py", "Particle(9, 'T', 'T~', 1, 10, Param.MS, Param.WS)", "colour 10");
  expect_refusal("particles.py", "Particle(name='T', antiname='T')", "has no 'spin'");
  expect_refusal("parameters.py", "Parameter('x', 'internal', 'real', '1')", "'x' is defined twice");
  expect_refusal("lorentz.py", "a = 'open", "lorentz.py:2: a string lacks its closing quote");
  expect_refusal("lorentz.py", "a = " + std::string(100'000, '['), "nested more than");
  ToyModel incomplete;
  incomplete.files.erase("lorentz.py");
  expect_user_error([&] { (void)incomplete.load(); }, "lorentz.py: the model lacks this file");
}

TEST_CASE("a parameter's nature is read in any letter case, and never guessed") {
  const ToyModel toy =
      ToyModel().add("parameters.py", "Parameter('z', 'External', 'Real', 7, '', 'Toy', [3])");
  CHECK(parameter(Parameters(toy.load()), "z").adjustable);
  expect_refusal("parameters.py", "Parameter('z', 'extrenal', 'real', 7)", "the nature of z is 'extrenal'");
}

TEST_CASE("a model beyond the limits is refused") {
  std::string particles, orders, list = "a = [";
  for (int k = 100; k < 2600; ++k) {
    particles += fmt::format("Particle({0}, 'p{0}', 'q{0}', 1, 1, Param.MS, Param.WS)\n", k);
    orders += fmt::format("CouplingOrder('o{}')\n", k);
  }
  for (int k = 0; k <= 1'000'000; ++k) list += "1,";
  expect_refusal("particles.py", particles, "more than 5000 particles");
  expect_refusal("coupling_orders.py", orders,
                 "coupling_orders.py:1001: the model has more than 1000 coupling");
  expect_refusal("lorentz.py", list, "lorentz.py:2: a list is longer than the limit");
  expect_refusal("lorentz.py", std::string(4'000'000, '\n'), "longer than the limit of 4000000 lines");
  expect_refusal("parameters.py", fmt::format("Parameter('z', 'internal', 'real', '{:>5000000}')", 1),
                 "a formula is longer than the limit of 4 MiB");
}

}  // namespace feynjit::testing
