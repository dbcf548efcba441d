// The output `polynomial`.
#include "tests/engine/polynomial.h"

#include <algorithm>
#include <cmath>

#include "jit/gpu/compiler.h"
#include "kernels/emit/entry.h"
#include "service/engine/runner.h"
#include "tests/ir/model/toy_model.h"

namespace feynjit::testing {
namespace {

Options interpreted_in(std::vector<std::string> inputs) {
  return {.backend = Backend::interpreter, .wrt = std::move(inputs)};
}

/// A decay through one vertex, whose value is the square of the coupling.
Process toy_polynomial(ToyModel model, std::vector<std::string> inputs = {"x", "y"},
                       const std::string& line = "S > a a") {
  model.add("particles.py", "a = Particle(98, 'a', 'a', 1, 1, Param.ZERO, Param.ZERO, charge=0)");
  std::string& vertices = model.files["vertices.py"];
  for (std::size_t at = 0; (at = vertices.find("P.S, P.S]")) != std::string::npos;)
    vertices.replace(at, 9, "P.a, P.a]");
  const TemporaryFolder folder;
  model.write(folder);
  return {parse_process_card("import model toy\ngenerate " + line, "card", {folder.path()}),
          interpreted_in(std::move(inputs))};
}

void expect_no_polynomial(Process process, std::string_view text) {
  expect_user_error([&] { process.compile(0, {.polynomial = true}); }, text);
}

}  // namespace

TEST_CASE("a polynomial gives the plain values, on every schedule") {
  std::vector<Trial> list = polynomial_trials(Backend::cpu);
  for (const Trial& trial : polynomial_trials(Backend::interpreter)) list.push_back(trial);
  check_each(list, check_polynomial);
}

TEST_CASE("a polynomial follows squared orders, decays, and each subprocess of a card") {
  check_each(trials({"g g > t t~ NP^2==1", "u u~ > t t~ NP<=1 NP^2<=1", "u u~ > t t~ NP==1",
                     "u u~ > t t~ NP=0", "u u~ > t{L} t~ NP<=1", "g g > t t~ g NP<=1",
                     "u u~ > t t~ NP<=1\nadd process d~ d > t t~ NP<=1", "u t > t u NP<=1"},
                    {interpreted_in({"c*"})}),
             check_polynomial);
  Process chain = load("generate g g > t t~ h, h > ta+ ta-", interpreted_in({"ymtau"}));
  CHECK(polynomial_error(chain) < 1e-12);
}

TEST_CASE("a polynomial follows the inputs that it is not in, also from zero") {
  Process process = load_polynomial({"u u~ > t t~ NP<=1", interpreted_in({"ctGRe", "cQj8"})});
  CHECK(polynomial_error(process) < 1e-12);
  set_parameter(process, "ctu8", 2);
  set_parameter(process, "Lambda", 700);
  CHECK(polynomial_error(process) < 1e-12);
}

TEST_CASE("a process without any amplitude has a polynomial of zeros") {
  Process process = load_polynomial({"g g > t t~ NP==1", interpreted_in({"ctu8"})});
  CHECK(polynomial_of(process, random_sample(process, 1)) == Values{0, 0, 0});
}

TEST_CASE("the polynomials of the helicities add up, and come beside other outputs") {
  Process process = load_polynomial({"u u~ > t t~ NP<=1", {.unroll = Switch::on, .wrt = {"c*"}}});
  set_parameter(process, "cQj8", 2);
  const Sample sample = random_sample(process, 1);
  const Values whole = polynomial_of(process, sample), plain = evaluate(process, sample);
  Values sum(whole.size()), part(whole.size());
  Events events = sample.events();
  double value = 0, total = 0;
  for (std::int32_t helicity = 1; helicity <= std::ssize(process.helicities(0)); ++helicity) {
    events.helicity = &helicity;
    process.evaluate(0, events, {.at_helicity = &value, .polynomial_at_helicity = {part.data()}});
    std::ranges::transform(sum, part, sum.begin(), std::plus());
    total += value;
  }
  for (std::size_t k = 0; k < whole.size(); ++k) CHECK(std::abs(sum[k] - whole[k]) < 1e-13 * whole[0]);
  CHECK(distance({&total, 1}, plain) < 1e-13);

  double error = 0;
  process.evaluate(0, sample.events(), {.values = &value, .errors = &error, .polynomial = {part.data()}});
  CHECK(same_bits(part, whole));
  CHECK(distance({&value, 1}, plain) < 1e-13);
  CHECK(error > 0);
}

TEST_CASE("all terms of a bad event are NaN") {
  Process process = load_polynomial({"u u~ > t t~ NP<=1", {.unroll = Switch::on, .wrt = {"c*"}}});
  Sample sample = random_sample(process, 2);
  sample.momenta[0] = NAN;
  const Values terms = polynomial_of(process, sample);
  for (std::size_t k = 0; k < terms.size(); ++k) CHECK(std::isnan(terms[k]) == (k < terms.size() / 2));
}

TEST_CASE("formulas are multiplied out through parameters, functions and conditions") {
  ToyModel model;
  model.add("parameters.py", "z = Parameter('z', 'internal', 'complex', '(x + 2j*y - 1)/MS')");
  model.add("parameters.py", "r = Parameter('r', 'internal', 'real', '(1 + 1j)*z')");
  model.add("function_library.py", "twice = Function('twice', ('v',), 'v + v.conjugate()*2')");
  for (const char* formula :
       {"1j*z", "G*r + twice(z)", "-z.imag*sqrt(MS) if WS > 1 else y", "(3 - x)**1 + 0*exp(y)"}) {
    CAPTURE(formula);
    Process process = toy_polynomial(ToyModel(model).couple("c", formula));
    CHECK(polynomial_error(process) < 1e-13);
  }
  // Only the interference with a constant is asked for.
  Process process = toy_polynomial(model.couple("c", "abs(z)**2 + x*y + y**2").couple("d", "2", "'QED': 1"),
                                   {"x", "y"}, "S > a a NP^2==1");
  CHECK(polynomial_error(process) < 1e-13);
}

TEST_CASE("what is no quadratic polynomial is refused, with the input's name") {
  const auto with = [](const char* formula) { return toy_polynomial(ToyModel().couple("c", formula)); };
  expect_no_polynomial(with("x + sqrt(y)"), "polynomial in y: the coupling c depends on y through 'sqrt'");
  expect_no_polynomial(with("y/(1 + x)"), "depends on x through a denominator");
  expect_no_polynomial(with("2**x"), "depends on x through a root, an inverse or an exponent");
  expect_no_polynomial(with("1 if y > 0 else 2"), "depends on y through a condition");
  expect_no_polynomial(with("y**3"), "depends on y in a term of higher degree");
  expect_no_polynomial(with("1 + x*y"), "it has a term in x*x*y*y");
  expect_no_polynomial(load_polynomial({"g g > t t~ NP<=2", interpreted_in({"ctGRe"})}), "NP^2<=2");
  expect_no_polynomial(load("generate g g > t t~", interpreted_in({"MT"})), "the mass of t");
  expect_no_polynomial(load("generate g g > t t~", interpreted_in({"WT"})), "the width of t");
  expect_no_polynomial(load("generate g g > t t~", interpreted_in({"aS"})), "no polynomial in aS");
  expect_no_polynomial(load("generate e+ e- > mu+ mu-", interpreted_in({"Gf"})), "polynomial in Gf");
  Process automatic = load("generate g g > t t~ h", interpreted_in({"ymt"}));
  automatic.compile(0, {.polynomial = true});
  set_parameter(automatic, "WT", automatic_width);
  expect_no_polynomial(std::move(automatic), "WT is Auto");
  ToyModel in_structure;
  in_structure.files["lorentz.py"] = "one = Lorentz(name='one', spins=[1, 1, 1], structure='1 + x')\n";
  expect_no_polynomial(toy_polynomial(in_structure.couple("c", "y")),
                       "the Lorentz structure one depends on x");
  Process unnamed = load("generate g g > t t~", interpreted);
  expect_user_error([&] { polynomial_of(unnamed, random_sample(unnamed, 1)); }, "the option `wrt`");
}

TEST_CASE("a polynomial minds what a restriction has tied or removed") {
  Process tied = toy_polynomial(ToyModel().couple("c", "1 + x + 3*y").restrict("2", "-2"), {"x"});
  CHECK(polynomial_error(tied) < 1e-13);
  expect_no_polynomial(toy_polynomial(ToyModel().couple("c", "x").couple("d", "y - 3").restrict("2", "3")),
                       "y cannot be varied: the restriction of toy has built in that the coupling d is zero");
}

TEST_CASE("a polynomial's kernels compile for both kinds of GPU") {
  namespace gpu = jit::gpu;
  for (const auto& [backend, vendor, architecture] :
       {std::tuple{Backend::cuda, gpu::Vendor::cuda, "sm_90"}, {Backend::hip, gpu::Vendor::hip, "gfx90a"}}) {
    if (!gpu::has_compiler(vendor)) {
      skip(fmt::format("compiling a polynomial for {}: no {} compiler", architecture,
                       gpu::vendor_name(vendor)));
      continue;
    }
    // Straight-line code, tiles, and tables whose colour sum goes by blocks.
    std::vector<Trial> list =
        trials({"u u~ > t t~ NP<=1"}, {{.unroll = Switch::on}, {.unroll = Switch::off}});
    list.push_back({"u u~ > t t~ NP==1", {.precision = Precision::quad, .unroll = Switch::off}});
    for (Trial& trial : list) {
      trial.options.backend = backend;
      trial.options.gpu_arch = architecture;
      trial.options.wrt = {"cQj8", "ctu8"};
    }
    check_each(list, [vendor = vendor](const Trial& trial) {
      const std::string text = load_polynomial(trial).emit(0, source_stage, {.polynomial = true});
      const std::string binary = gpu::compile(vendor, kernel_source(text), trial.options.gpu_arch);
      return binary.find(entry_name) == std::string::npos ? "the binary lacks the kernel" : "";
    });
  }
}

}  // namespace feynjit::testing
