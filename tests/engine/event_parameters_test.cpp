#include <cmath>

#include <fmt/format.h>

#include "tests/engine/variation.h"

namespace feynjit::testing {
namespace {

using Names = std::vector<std::string>;

Events with_parameters(const Sample& sample, const Names& names, const Values& rows) {
  Events events = sample.events();
  events.parameter_names = names;
  events.parameters = rows.data();
  return events;
}

TEST_CASE("parameters for each event give what setting them gives, in every kind of process") {
  check_each(trials(cases_of_every_kind(), {interpreted}), fault_in_varied_case);
}

TEST_CASE("they do so in every kind of kernel") {
  const std::vector<Options> kinds = {
      {},
      {.unroll = Switch::off},
      {.precision = Precision::fp32, .rescue = 1e-14},
      {.precision = Precision::mixed, .diagrams_per_group = 1, .fusion = Fusion::split},
      {.precision = Precision::quad, .unroll = Switch::off}};
  check_each(trials({"higgs_zz_hh"}, kinds), fault_in_varied_case);
}

TEST_CASE("each event may have its own masses, zero among them") {
  for (const Backend backend : {Backend::interpreter, Backend::cpu}) {
    Process process = load("generate e+ e- > b b~ z", {.backend = backend, .small_width_treatment = 0.02});
    const Names names = {"MB", "mz", "WZ"};
    const Values rows = {0, 91, 2.5, 30, 100, 0, 4, 95, 0.1, 60, 120, 7, 1, 92, 1};
    Sample sample{20};
    for (std::size_t k = 0; k < rows.size(); k += 3) {
      set_parameter(process, "MB", rows[k]);
      set_parameter(process, "MZ", rows[k + 1]);
      sample.append(random_sample(process, 1));
    }
    set_parameter(process, "MB", 0);
    CHECK(fault_in_own_parameters(process, sample, names, rows) == "");

    Values spoiled = rows, values(5);
    spoiled[3] = 90;
    spoiled[8] = -1;
    spoiled[11] = INFINITY;
    std::vector<EventStatus> status(5);
    process.evaluate(0, with_parameters(sample, names, spoiled),
                     {.values = values.data(), .status = status.data()});
    using enum EventStatus;
    CHECK(status == std::vector{ok, bad_momenta, bad_input, bad_input, ok});
    const auto run = [&] {
      process.evaluate(0, with_parameters(sample, names, spoiled), {.values = values.data()});
    };
    expect_user_error(run, "event 2: ");
    spoiled[3] = rows[3];
    expect_user_error(run, "event 3: WZ, the width of z, must not be negative");
  }
}

TEST_CASE("the outputs by helicity and channel, and the gradient, follow an event's parameters") {
  Process process = load("generate u u~ > e+ e-", {.unroll = Switch::off, .wrt = {"WZ", "Gf"}});
  const Sample sample = random_sample(process, 5, 0, 95);
  const Names names = {"MZ", "WZ"};
  const Values rows = {91, 2, 92, 3, 93, 4, 94, 5, 96, 0};
  const auto outputs = [&](const Events& events) {
    Values all(21 * events.count);
    process.evaluate(0, events,
                     {.values = all.data(),
                      .shares = {&all[1], 21},
                      .helicity_values = {&all[3], 21},
                      .d_parameters = {&all[19], 21}});
    return all;
  };
  Values found(5), parts(5 * 20);
  process.evaluate(0, with_parameters(sample, names, rows),
                   {.values = found.data(),
                    .shares = {parts.data(), 20},
                    .helicity_values = {&parts[2], 20},
                    .d_parameters = {&parts[18], 20}});
  for (const std::size_t event : {1, 4}) {
    set_parameter(process, "MZ", rows[2 * event]);
    set_parameter(process, "WZ", rows[2 * event + 1]);
    const Values wanted = outputs(sample.slice(event, 1).events());
    for (std::size_t k = 0; k < 20; ++k)
      CHECK(parts[20 * event + k] == doctest::Approx(wanted[k + 1]).epsilon(1e-11));
  }
}

/// Scalars with a coupling `x + formula` and a derivative one, so that the phase matters too.
Process with_coupling(const TemporaryFolder& folder, const std::string& formula, const Options& options) {
  folder.write("formulas/particles.py",
               "import parameters as Param\n"
               "s = Particle(pdg_code=9001, name='s', antiname='s', spin=1, color=1, mass=Param.ZERO, "
               "width=Param.ZERO, charge=0)\n");
  folder.write("formulas/coupling_orders.py",
               "NEW = CouplingOrder(name='NEW', expansion_order=99, hierarchy=1)\n");
  folder.write("formulas/function_library.py",
               "sec = Function(name='sec', arguments=('x',), expression='1/cmath.cos(x)')\n");
  std::string parameters =
      "ZERO = Parameter(name='ZERO', nature='internal', type='real', value='0.0')\n"
      "aS = Parameter(name='aS', nature='external', type='real', value=0.1, lhablock='SMINPUTS', "
      "lhacode=[3])\n"
      "G = Parameter(name='G', nature='internal', type='real', value='2*cmath.sqrt(aS*cmath.pi)')\n"
      "z = Parameter(name='z', nature='internal', type='complex', value='complex(x, y)')\n";
  for (const auto& [name, code] : {std::pair('x', 1), std::pair('y', 2)}) {
    parameters += fmt::format(
        "{0} = Parameter(name='{0}', nature='external', type='real', value=0.{1}, lhablock='NEW', "
        "lhacode=[{1}])\n",
        name, code);
  }
  folder.write("formulas/parameters.py", parameters);
  folder.write("formulas/lorentz.py", "L1 = Lorentz(name='L1', spins=[1, 1, 1, 1], structure='1')\n");
  folder.write(
      "formulas/couplings.py",
      fmt::format("C1 = Coupling(name='C1', value='0.7 + 1.3j + ({})', order={{'NEW': 1}})\n", formula));
  folder.write("formulas/vertices.py",
               "import couplings as C\nimport lorentz as L\nimport particles as P\n"
               "V1 = Vertex(name='V1', particles=[P.s, P.s, P.s, P.s], color=['1'], lorentz=[L.L1], "
               "couplings={(0, 0): C.C1})\n");
  const std::vector<std::filesystem::path> path = {folder.path()};
  return {parse_process_card("import model formulas\ngenerate s s > s s", "card", path), options};
}

TEST_CASE("every function of a model's formulas follows its arguments, and has its derivative") {
  Names formulas = {"x**3/y**2",
                    "z**-1.5",
                    "x**y",
                    "2**z",
                    "pow(z, 0.3)",
                    "sec(y)*G**3/x",
                    "cmath.sqrt(x*aS)",
                    "(x + G*y)**2",
                    "min(x, y) + 2*max(x, 1)",
                    "cmath.atan2(y, x)",
                    "cmath.log(z, 3)",
                    "x if x > y or x == 0.5 else y*G",
                    "(x <= 0.3) + 2*(y != 0.4 and x >= 0)"};
  for (const std::string_view function :
       {"exp",  "log",   "log10", "sin",   "cos",   "tan",  "asin", "acos", "atan", "sinh",     "cosh",
        "tanh", "asinh", "acosh", "atanh", "phase", "sqrt", "abs",  "real", "imag", "conjugate"})
    formulas.push_back(fmt::format("{0}(x) + 0.6*{0}(z)", function));
  const Names names = {"x", "y"};
  const Values rows = {0.3, 0.4, -0.6, 0.2, 2.5, -1.5, -1.7, -0.3, 0.5, 2};
  for (const std::string& formula : formulas) {
    CAPTURE(formula);
    const TemporaryFolder folder;
    Process process =
        with_coupling(folder, formula, {.backend = Backend::interpreter, .wrt = {"x", "y", "aS"}});
    const Sample sample = random_sample(process, 5);
    CHECK(fault_in_own_parameters(process, sample, names, rows) == "");
    CHECK(fault_in_inputs(process, sample.slice(0, 1)) == "");
  }
}

TEST_CASE("mistaken parameters of events are refused") {
  Process process = load("generate g g > t t~", interpreted);
  const Sample sample = random_sample(process, 1);
  const auto refuses = [&](const Names& names, std::string_view message) {
    Values rows(2, 0.1), values(1);
    expect_user_error(
        [&] { process.evaluate(0, with_parameters(sample, names, rows), {.values = values.data()}); },
        message);
  };
  refuses({"MTop"}, "no parameter 'MTop'");
  refuses({"MW"}, "MW cannot be given for each event");
  refuses({"WT", "wt"}, "the parameter WT twice");
  refuses({"W*"}, "is a pattern");
  refuses({"aS"}, "alpha_s twice");
  refuses({}, "both their names and their values");
}

}  // namespace
}  // namespace feynjit::testing
