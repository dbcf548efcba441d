#include "ir/cards/launch_section.h"
#include "ir/model/param_card.h"
#include "tests/ir/cards/cards.h"
#include "tests/ir/model/toy_model.h"
#include "tests/support/warnings.h"

namespace feynjit::testing {
namespace {

Parameters launched(const std::string& lines, const std::string& name = "card") {
  const ProcessCard parsed =
      parse_process_card("generate g g > t t~\nlaunch\n" + lines, name, {}, AfterLaunch::applied);
  Parameters parameters(parsed.model);
  apply_launch_section(parsed, parameters);
  return parameters;
}

double top_mass_after(const std::string& lines) { return parameter(launched(lines), "MT").value.real(); }

}  // namespace

TEST_CASE("each spelling of a set after launch is applied") {
  const Warnings warnings;
  for (const std::string line :
       {"set mt 150", "set MT = 1.5d2", "set mdl_MT 150", "set mass 6 150", "set MASS t 150",
        "set param_card mass 6 150", "set mt 100; set mt 150 # the last counts"})
    CHECK(top_mass_after(line) == 150);
  CHECK(parameter(launched("set width 6 2"), "WT").value == 2.0);
  CHECK(parameter(launched("set wt auto\nset mt 150"), "WT").automatic);
  CHECK(launched("set decay all Auto").open_widths().size() == 4);
  CHECK(top_mass_after("set mt 150\nset param_card default") == 173);
  CHECK(top_mass_after("set mt 150\nset MC 0\nexit\nset mt 160") == 150);
  CHECK(warnings.count() == 0);
}

TEST_CASE("what else follows launch is skipped") {
  const Warnings warnings;
  CHECK(top_mass_after("shower=Pythia8\n0\nset nevents 10\nset pt_min_pdg {6: 20}\n/gone/run_card.dat\n"
                       "set mt 150\ndone\nlaunch\nset iseed 2\ngenerate g g > g g\nlaunch\nset mt 160") ==
        150);
  CHECK(warnings.mention("skipped as no parameters of the model: nevents, pt_min_pdg, iseed"));
  CHECK(warnings.mention("'generate g g > g g' comes after 'launch' and is skipped"));
  for (const std::string line : {"set MW 70", "set mass 24 70"})
    CHECK(parameter(launched(line), "MW").value == parameter(launched(""), "MW").value);
  CHECK(warnings.mention("card:3: MW is computed from other parameters, and is 80.419"));
}

TEST_CASE("a param card after launch replaces the values before it") {
  const TemporaryFolder folder;
  folder.write("Cards/Mine.dat", write_param_card(launched("set mt 150")));
  folder.write("cuts.txt", "10 = ptj\n");
  const Parameters parameters =
      launched("set mh 100\nCards/Mine.dat\ncuts.txt\nset wt 2", (folder.path() / "script").string());
  CHECK(parameter(parameters, "MT").value == 150.0);
  CHECK(parameter(parameters, "MH").value == 125.0);
  CHECK(parameter(parameters, "WT").value == 2.0);
}

TEST_CASE("a line after launch that cannot be applied is refused") {
  const auto expect = [](const std::string& lines, std::string_view message) {
    expect_user_error([&] { launched(lines); }, message);
  };
  expect("set mt Auto", "card:3: MT must be a finite number; only a width can be Auto");
  expect("set wtau Auto", "card:3: WTau cannot be set");
  expect("compute_widths t", "write 'set width PARTICLE Auto'");
  expect("set mt scan:[150, 160]", "a scan is not supported");
  expect("set mt 1,5", "'1,5' is not a number");
  expect("set mt", "write 'set NAME VALUE'");
  expect("set mass 99 1", "no input 'mass 99'");
  expect("set MC 1.3", "card:3: MC cannot be set: it is fixed to 0");
  expect("set wt -1", "card:3: WT, the width of t, must not be negative");
  expect("set mt 150\nlaunch\nset mt 160", "card:5: a later 'launch'");
  expect("./gone.dat", "cannot find './gone.dat'");
}

}  // namespace feynjit::testing
