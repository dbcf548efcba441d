#include "tests/ir/cards/cards.h"
#include "tests/support/warnings.h"

namespace feynjit::testing {
namespace {

std::string constraints(const std::string& text) {
  const ProcessCard parsed = card("generate u u~ > d d~ " + text);
  std::string result;
  for (const OrderConstraint& constraint : parsed.lines[0].constraints) {
    using enum OrderConstraint::Relation;
    const char* const bound = constraint.relation == above ? ">" : "<=";
    result += fmt::format(
        "{}{}{}{};", constraint.order ? parsed.model->orders[*constraint.order].name : "WEIGHTED",
        constraint.squared ? "^2" : "", constraint.relation == exactly ? "==" : bound, constraint.value);
  }
  return result;
}

}  // namespace

TEST_CASE("legs are names, codes or repeats") {
  CHECK(spell("generate e+ E->Z H") == "e+ e- > z h");
  CHECK(spell("generate 21 21 > 6 -6") == "g g > t t~");
  CHECK(spell("generate g g > 3g") == "g g > g g g");
  CHECK(card("generate g g > 10g").lines[0].outgoing.size() == 10);
  expect_refusal("generate g g > 1000000g", "more than 64 particles");
  CHECK(spell("generate t > b e+ ve") == "t > b e+ ve");
  CHECK(spell("generate u d~ > w+") == "u d~ > w+");
}

TEST_CASE("coupling orders are kept as written") {
  CHECK(constraints("") == "");
  CHECK(constraints("QED=2 QCD <= 1") == "QED<=2;QCD<=1;");
  CHECK(constraints("QED==2 QCD>0") == "QED==2;QCD>0;");
  CHECK(constraints("QED^2==2 WEIGHTED<=4 qcd^2>1") == "QED^2==2;WEIGHTED<=4;QCD^2>1;");
  CHECK(constraints("/ z QED=2 @3 QCD=0") == "QED<=2;QCD<=0;");
  CHECK(constraints("EW=1 aS=2") == "QED<=1;QCD^2<=4;");
  CHECK(constraints("QED^2<=-2") == "QED^2<=-2;");
  expect_refusal("generate u u~ > d d~ QDE=2", "no coupling order 'QDE'; did you mean");
  expect_refusal("generate u u~ > d d~ QED>=2", "use =, <=, == or >");
  expect_refusal("generate u u~ > d d~ QED=-1", "negative order");
  expect_refusal("generate u u~ > d d~ QED=", "a power after 'QED='");
  expect_refusal(
      "\ngenerate u u~ > d d~ QED\xCB\x86"
      "2==2",
      "card:2: '\xCB\x86' in column 25");
}

TEST_CASE("filters") {
  const ProcessCard parsed = card("define v = z | a\ngenerate u u~ > v h | w+ > b b~ e+ e- $ h /w+ g $$ t~");
  const ProcessLine& line = parsed.lines[0];
  const Model& model = *parsed.model;
  CHECK(spell(model, line) == "u u~ > b b~ e+ e-");
  CHECK(spell(model, line.forbidden) == "w+|w-|g");
  CHECK(spell(model, line.forbidden_s_channels) == "t~");
  REQUIRE(line.required_s_channels.size() == 3);
  CHECK(spell(model, line.required_s_channels[0]) == "z|h");
  CHECK(spell(model, line.required_s_channels[1]) == "a|h");
  CHECK(spell(model, line.required_s_channels[2]) == "w+");
  expect_refusal("define v = z | a\ngenerate u u~ > v h", "only a required s-channel");
  expect_refusal("generate u u~ > z | > e+ e-", "a particle on each side");
  expect_refusal("generate u u~ > z z > e+ e- mu+ mu-", "'z' repeats a required s-channel");
  CHECK(card("generate u u~ > z h | z a > b b~ e+ e-").lines[0].required_s_channels.size() == 2);
}

TEST_CASE("decay chains nest") {
  CHECK(spell("generate g g > t t~, (t > w+ b, w+ > e+ ve), t~ > w- b~") ==
        "g g > t t~ (t > w+ b (w+ > e+ ve)) (t~ > w- b~)");
  const ProcessLine line = card("generate u u~ > z z QED=2, (z > e+ e- QED=1) @7").lines[0];
  CHECK(line.tag == 7);
  CHECK(line.constraints.at(0).value == 2);
  CHECK(line.decays.at(0).constraints.at(0).value == 1);
  CHECK(line.decays[0].text == "z > e+ e- QED=1");

  const Warnings warnings;
  CHECK(spell("generate g g > t t~, t > w+ b, w+ > e+ ve") == "g g > t t~ (t > w+ b)");
  CHECK(warnings.mention("'w+ > e+ ve' is ignored"));
}

TEST_CASE("text after a bracket belongs to a single decay, and is dropped after a nested one") {
  const Warnings warnings;
  const ProcessCard parsed = card("generate u u~ > z h, (h > b b~ e+ e-) / z QED=3, (z > e+ e-) $ a @4");
  const ProcessLine& line = parsed.lines[0];
  CHECK(line.tag == 4);
  CHECK((line.forbidden.empty() && line.constraints.empty()));
  CHECK(spell(*parsed.model, line.decays.at(0).forbidden) == "z");
  CHECK(line.decays[0].constraints.at(0).value == 3);
  CHECK(spell(*parsed.model, line.decays.at(1).off_shell_s_channels) == "a");
  const ProcessLine inner = card("generate g g > t t~, (t > w+ b, (w+ > e+ ve) QED=1)").lines[0];
  CHECK(inner.decays.at(0).decays.at(0).constraints.size() == 1);
  CHECK(!warnings.mention("ignored"));

  const ProcessLine nested = card("generate g g > t t~, (t > w+ b, w+ > e+ ve) QED=1 / h @10").lines[0];
  CHECK(nested.tag == 10);
  for (const ProcessLine* part : {&nested, &nested.decays.at(0), &nested.decays[0].decays.at(0)})
    CHECK((part->constraints.empty() && part->chain_constraints.empty() && part->forbidden.empty()));
  CHECK(warnings.mention("'QED=1 / h' after '(t > w+ b, w+ > e+ ve)' is ignored"));
}

TEST_CASE("only the orders that end the line after its number are the whole chain's") {
  for (const std::string decay : {"t > w+ b", "(t > w+ b)", "(t > w+ b, w+ > e+ ve)"})
    CHECK(card("generate g g > t t~, " + decay + " @1 QED=2 QCD<=2").lines[0].chain_constraints.size() == 2);
  const ProcessLine line = card("generate g g > t t~ @1 QED=0, t > w+ b").lines[0];
  CHECK(line.constraints.size() == 1);
  CHECK((line.chain_constraints.empty() && line.decays.at(0).constraints.empty()));
}

TEST_CASE("a faulty decay chain is refused") {
  expect_refusal("generate g g > t t~, (t > w+ b", "expected ')'");
  expect_refusal("generate g g > t t~, t t~ > w+ b", "must start from one particle");
  expect_refusal("generate g g > t t~ QCD^2==4, t > w+ b", "squared coupling orders");
  for (const std::string tail : {"QED==1", "QED>0", "WEIGHTED<=4", "QED^2<=2", "QED=1 / z"})
    expect_refusal("generate g g > t t~, t > w+ b @1 " + tail, "only upper limits");
  expect_refusal("generate g g > t t~, (t > w+ b, w+ > e+ ve) (t~ > w- b~)", "found '('");
  std::string deep = "generate t > t g";
  for (int i = 0; i < 1000; ++i) deep += ", (t > t g";
  expect_refusal(deep, "nested more than");
}

TEST_CASE("polarisation") {
  const ProcessLine line = card("generate e+{R} e-{l} > w+{0} w-{T} z{+,0} a{-1}, w+ > e+ ve").lines[0];
  CHECK(line.incoming[0].helicities == std::vector{1});
  CHECK(line.incoming[1].helicities == std::vector{-1});
  CHECK(line.outgoing[0].helicities == std::vector{0});
  CHECK(line.outgoing[1].helicities == std::vector{-1, 1});
  CHECK(line.outgoing[2].helicities == std::vector{0, 1});
  CHECK(line.outgoing[3].helicities == std::vector{-1});
  CHECK(spell("generate u u~ > z{T} z{T} z{0}") == "u u~ > z z z");
  for (const std::string leg : {"a{0}", "t{0}", "t{T}", "h{L}", "z{2}"})
    expect_refusal("generate g g > g " + leg, "has no polarisation");
  expect_refusal("generate g g > g z{A}", "{A} is not supported");
  expect_refusal("generate g g > g z{T", "lacks its '}'");
  expect_refusal("generate p{L} g > g z", "mixed spins");
  expect_refusal("generate u u~ > z{T} z", "ambiguous");
  expect_refusal("generate u u~ > z h, z{0} > e+ e-", "where that particle is produced");
}

TEST_CASE("a faulty process is refused with its line and cause") {
  expect_refusal("\n\ngenerate e+ e- > mu+ muu-",
                 "card:3: the model sm has no particle 'muu-'; did you mean 'mu-'?");
  expect_refusal("import model loop_sm-other\ngenerate p p > t t~ [QCD] @0",
                 "card:2: '[QCD]' asks for loops");
  expect_refusal("generate g g t t~", "expected '>'");
  expect_refusal("generate g g >", "expected a particle at the end");
  expect_refusal("generate g g > g > g > g g", "found '>'");
  expect_refusal("generate g g g > t t~", "more than two incoming");
  expect_refusal("generate t > t", "at least two products");
  expect_refusal("generate g g > t t~ --diagram_filter", "'--diagram_filter' is not supported");
}

}  // namespace feynjit::testing
