#include "tests/ir/cards/cards.h"
#include "tests/ir/model/toy_model.h"
#include "tests/support/warnings.h"

namespace feynjit::testing {

TEST_CASE("a card as people save it") {
  const ProcessCard parsed = card(
      "\xEF\xBB\xBF# Caf\xE9\r\nIMPORT Model SM ; Generate\tg g > t t~ # top; pair\r\n\r\n"
      "add process e+ e- > ta\\\r\n+ ta- \\\r\n  a @5;\r\nadd process g g > g g\r\noutput here -f\r\n!rm "
      "nothing\r\nquit\r\nnonsense");
  REQUIRE(parsed.lines.size() == 3);
  CHECK(spell(*parsed.model, parsed.lines[1]) == "e+ e- > ta+ ta- a");
  CHECK(parsed.lines[0].tag == 1);
  CHECK(parsed.lines[1].tag == 5);
  CHECK(parsed.lines[2].tag == 3);
  CHECK(parsed.lines[1].where.line == 4);
  CHECK(parsed.lines[2].where.line == 7);
}

TEST_CASE("default multiparticles follow the b quark's mass") {
  CHECK(spell("generate p g > l+ vl") == "g|u|c|d|s|u~|c~|d~|s~ g > e+|mu+ ve|vm|vt");
  CHECK(spell("import model sm-no_b_mass\ngenerate g g > j") == "g g > g|u|c|d|s|u~|c~|d~|s~|b|b~");
  CHECK(spell("define p = u b b~\nimport model sm\ngenerate p g > g") == "u g > g");
}

TEST_CASE("define") {
  CHECK(spell("define L l+ l-\ngenerate z > l a") == "z > e-|mu-|e+|mu+ a");
  CHECK(spell("define q=p 2 5/g u~ c~ d~ s~\ngenerate q g > z") == "u|c|d|s|b g > z");
  CHECK(spell("define x = t z\nimport model sm-ckm\ngenerate g g > x") == "g g > t|z");
  expect_refusal("define t = u d", "card:1: 't' is a particle");
  expect_refusal("define x =", "expected a particle");
  expect_refusal("define x = u / u\ngenerate x g > z", "no particle");
}

TEST_CASE("generate and import start anew, with a warning") {
  const Warnings warnings;
  CHECK(card("generate g g > g g\ngenerate g g > t t~").lines.size() == 1);
  CHECK(warnings.mention("card:2: 'generate' discards"));
  expect_refusal("generate g g > g g\nimport model sm", "has no process");
}

TEST_CASE("options") {
  const ProcessCard plain =
      card("set gauge unitary\nset nb_core 4\nset complex_mass_scheme False\ngenerate g g > g g");
  CHECK_FALSE(plain.model->complex_mass_scheme);
  CHECK_FALSE(plain.diagrams_per_group);
  CHECK(plain.fusion == Fusion::automatic);

  const ProcessCard tuned = card(
      "import model sm-ckm\nset complex_mass_scheme True\ngenerate g g > g g\nset diagrams_per_group 5\nSET "
      "Fusion Split");
  CHECK(tuned.model->complex_mass_scheme);
  CHECK(tuned.model->name == "sm-ckm");
  CHECK(tuned.diagrams_per_group == 5);
  CHECK(tuned.fusion == Fusion::split);

  const Warnings warnings;
  card("set zerowidth_tchannel True\nset novelty 3\nset lhapdf /some/where\ngenerate g g > g g");
  CHECK(warnings.count() == 2);
  CHECK(warnings.mention("--zero-t-channel-widths"));
  CHECK(warnings.mention("unknown option in 'set novelty 3'"));
}

TEST_CASE("what would change a value and is not supported is refused by name") {
  expect_refusal("set gauge Feynman", "'set gauge feynman' is not supported");
  expect_refusal("set default_unset_couplings 0", "default_unset_couplings");
  expect_refusal("set ignore_six_quark_processes u d", "ignore_six_quark_processes");
  expect_refusal("set complex_mas_scheme True", "did you mean 'complex_mass_scheme'?");
  expect_refusal("set diagrams_per_group 0", "a positive number or auto");
  expect_refusal("set fusion yes", "split, fused or auto");
  expect_refusal("set MT 170", "MT is a parameter");
  expect_refusal("generate g g > g g\nset complex_mass_scheme", "before 'generate'");
  expect_refusal("add other", "'add other' is not supported");
  expect_refusal("import model sm -no_b_mass", "without a space; write 'import model sm-no_b_mass'");
  expect_refusal("genrate g g > g g", "did you mean 'generate'?");
  expect_refusal("generate g g > g g\nadd process t > w+ b", "card:2: a card cannot mix");
  expect_refusal("", "card:1: the card has no process");
}

TEST_CASE("each parameter set after launch is warned about") {
  const Warnings warnings;
  const ProcessCard parsed = card(
      "generate g g > t t~\nlaunch\n shower=Pythia8\n 0\n set nevents 100\n set Mt 170\n set mass 6 171\n"
      " set width 6 auto\n ./cards/mine.dat\n set pt_min_pdg {6: 20}\ndone\ngenerate g g > g g");
  CHECK(spell(*parsed.model, parsed.lines.at(0)) == "g g > t t~");
  CHECK(warnings.count() == 5);
  CHECK(warnings.mention("card:6: 'set Mt 170' after 'launch' is not applied; use --apply-launch"));
}

TEST_CASE(
    "a model is looked for on the path, in the environment, beside the card, then among the built-in ones") {
  const TemporaryFolder folder;
  for (const std::string place : {"given", "variable", "cards"})
    ToyModel().couple(place, "1").write(folder, place + "/sm");
  const auto file = folder.write("cards/card.dat", "import model sm\ngenerate s s > s s");
  const auto origin = [&](const std::vector<std::filesystem::path>& path) {
    return read_process_card(file, path).model->couplings.at(0).name;
  };
  const ScopedVariable unset("FEYNJIT_MODEL_PATH", std::nullopt);
  CHECK(origin({}) == "cards");
  const ScopedVariable variable("FEYNJIT_MODEL_PATH", "absent:" + (folder.path() / "variable").string());
  CHECK(origin({}) == "variable");
  CHECK(origin({folder.path() / "given"}) == "given");
  expect_refusal("\nimport model absent", "card:2: cannot find the model 'absent'");
}

TEST_CASE("a model may be given by a path that has hyphens") {
  const TemporaryFolder folder;
  ToyModel().add("restrict_light.dat", ToyModel::card("2", "3", "0")).write(folder, "my-models/toy-v2");
  const auto massive = [&](const std::string& name) {
    const auto file = folder.write("card.dat", "import model ./my-models/" + name + "\ngenerate s s > s s");
    return read_process_card(file).model->particles[0].mass.has_value();
  };
  CHECK(massive("toy-v2"));
  CHECK_FALSE(massive("toy-v2-light"));
}

TEST_CASE("no-break spaces, and the byte-order mark of an appended card, are blanks") {
  const ProcessCard pasted =
      card("set\u00A0complex_mass_scheme\u00A0True\n\uFEFFgenerate\u00A0g\u00A0g > \\\u00A0\nt t~");
  CHECK(pasted.model->complex_mass_scheme);
  CHECK(spell(*pasted.model, pasted.lines.at(0)) == "g g > t t~");
}

TEST_CASE("a card may reach each limit, and not pass it") {
  const auto check_limit = [](std::string text, std::string_view piece, int most, std::string_view message) {
    for (int k = 0; k < most; ++k) text += piece;
    CHECK_NOTHROW(card(text));
    expect_refusal(text.append(piece), message);
  };
  const std::string start = "generate g g > t t~";
  check_limit(start, "\nadd process g g > t t~", 999, "card:1001: the card has more than 1000 processes");
  check_limit(start, "\noutput", 9999, "card:10001: the card has more than 10000 commands");
  check_limit(start, " QED=0", 500, "more than 500 coupling orders");
  check_limit(start, ", t > b w+", 100, "more than 100 decays");
  check_limit(start, " ", (1 << 20) - std::ssize(start), "card: the text is larger than the limit of 1 MiB");
  std::string imports;
  for (int k = 0; k < 21; ++k) imports += "import model sm\n";
  expect_refusal(imports, "card:21: the card loads a model more than 20 times");
}

}  // namespace feynjit::testing
