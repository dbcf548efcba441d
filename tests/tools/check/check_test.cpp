#include "service/tools/check/check.h"

#include <algorithm>
#include <cmath>

#include "ir/support/files.h"
#include "tests/engine/cases.h"

namespace feynjit::testing {
namespace {

using check::Verdict;

struct Outcomes {
  std::vector<check::Outcome> all;

  const check::Outcome& operator[](std::string_view test) const {
    const auto found = std::ranges::find(all, test, &check::Outcome::test);
    REQUIRE_MESSAGE(found != all.end(), "there is no test ", test);
    return *found;
  }

  /// Their names, joined by semicolons.
  [[nodiscard]] std::string with(Verdict verdict) const {
    std::string names;
    for (const check::Outcome& outcome : all) {
      if (outcome.verdict == verdict) names += (names.empty() ? "" : "; ") + outcome.test;
    }
    return names;
  }

  [[nodiscard]] bool is_exempt(std::string_view test, std::string_view reason) const {
    const check::Outcome& outcome = (*this)[test];
    return outcome.verdict == Verdict::not_applicable && outcome.note.find(reason) != std::string::npos;
  }
};

Outcomes run(const ProcessCard& card, std::vector<check::Candidate> candidates = {}) {
  return {check::Checker(card, Parameters(card.model), {}, std::move(candidates))
              .run(0, {.count = 4, .energy = 1000})};
}

Outcomes run(const std::string& process) { return run(read_card("generate " + process)); }

struct Edit {
  std::string file, old_text, new_text;
};

Outcomes run_in_edited_sm(const std::string& process, const std::vector<Edit>& edits) {
  const TemporaryFolder folder;
  std::filesystem::copy(source_folder() / "ir/model/builtin/sm", folder.path() / "edited");
  for (const Edit& edit : edits) {
    std::string text = read_text_file(folder.path() / "edited" / edit.file);
    REQUIRE(text.find(edit.old_text) != std::string::npos);
    folder.write("edited/" + edit.file,
                 text.replace(text.find(edit.old_text), edit.old_text.size(), edit.new_text));
  }
  return run(parse_process_card("import model edited-full\ngenerate " + process, "card", {folder.path()}));
}

Edit three_gluons_times(const std::string& factor) {
  return {"couplings.py", "\"-G\"", "\"-G*" + factor + "\""};
}

}  // namespace

TEST_CASE("a sound model passes, with tolerances near rounding") {
  const Outcomes outcomes = run("g g > t t~ a a");
  CHECK(outcomes.with(Verdict::passed) ==
        "rotation; boost; gauge of g; gauge of a; swap of legs 1 and 2; swap of legs 5 and 6; "
        "interpreter, groups of 1; interpreter, groups of 6");
  for (const check::Outcome& outcome : outcomes.all) CHECK(outcome.worst.value().tolerance < 1e-10);

  for (const char* card : {"generate g{L} g{R} > g g g", "generate u u > u u g QCD^2==4",
                           "generate t > b w+ a", "set complex_mass_scheme True\ngenerate g b > t w- a"}) {
    INFO(card);
    const Outcomes others = run(read_card(card));
    CHECK(others.with(Verdict::failed).empty());
    CHECK(others.with(Verdict::passed).starts_with("rotation; boost; gauge of"));
  }
}

TEST_CASE("a spoiled three-gluon coupling fails the gauge test of the gluon") {
  for (const char* factor : {"(-1)", "1.01", "1.000000001"}) {
    INFO(factor);
    CHECK(run_in_edited_sm("u u~ > g g a", {three_gluons_times(factor)}).with(Verdict::failed) ==
          "boost; gauge of g");
  }
  // Neither a harmless filter nor a neutral decay excuses it.
  for (const char* process : {"g g > t t~ / z", "u u~ > z g g $$ h, z > e+ e-", "u u > u u g QCD^2==4"}) {
    INFO(process);
    CHECK(run_in_edited_sm(process, {three_gluons_times("1.01")})["gauge of g"].verdict == Verdict::failed);
  }
}

TEST_CASE("a vertex that tells identical particles apart fails their swap") {
  const Edit lopsided{"lorentz.py", "three_scalars = ",
                      "three_scalars = Lorentz('lopsided', [1, 1, 1], 'P(-1,1)*P(-1,2)')\nunused = "};
  const Outcomes outcomes = run_in_edited_sm("h h > h h h", {lopsided});
  CHECK(outcomes["swap of legs 3 and 4"].verdict == Verdict::failed);
  CHECK(outcomes["boost"].verdict == Verdict::passed);
}

TEST_CASE("a relation among inputs need hold only to the digits of a card") {
  const auto with_mixing = [](const std::string& cosine) {
    const std::string input =
        "mixing = Parameter(name='mixing', nature='external', type='real', value=" + cosine +
        ", lhablock='MIX', lhacode=[1])\n";
    return run_in_edited_sm("g g > t t~", {{"parameters.py", "\nG = ", "\n" + input + "G = "},
                                           three_gluons_times("2*mixing**2")})["gauge of g"];
  };
  const check::Outcome rounded = with_mixing("0.7071068");
  CHECK(rounded.verdict == Verdict::passed);
  CHECK(rounded.note.ends_with("such as mixing"));
  CHECK(with_mixing("0.7071070").verdict == Verdict::failed);
}

TEST_CASE("what a card breaks by design is no failure, and has its reason") {
  const Outcomes chain = run("g g > t t~, t > b w+");
  CHECK(chain.is_exempt("gauge of g", "takes t off shell"));
  CHECK(chain.is_exempt("boost", "takes t off shell"));
  CHECK(run("g g > t t~ / g").is_exempt("gauge of g", "the filter on g"));
  CHECK(run("a e- > z e- $$ e-").is_exempt("gauge of a", "ways to absorb a"));
  CHECK(run("e+ e- > mu+ mu- a / z")["gauge of a"].verdict == Verdict::passed);

  const Outcomes polarised = run("t{L} > b w+{0}");
  CHECK(polarised.is_exempt("boost", "t is polarised"));
  CHECK(polarised.is_exempt("gauge", "no leg"));
  CHECK(polarised["rotation"].verdict == Verdict::passed);
  CHECK(run("u u~ > z{0} z{T}").is_exempt("swap", "no two"));
  CHECK(run("e+{L} e-{L} > mu+ mu-").is_exempt("rotation", "no event has a value"));
}

TEST_CASE("identical decays are swapped whole, and products of different ones not at all") {
  CHECK(run("u u~ > z z, z > e+ e-")["swap of legs 3-4 and 5-6"].verdict == Verdict::passed);
  CHECK(run("e+ e- > z h, z > b b~, h > b b~").is_exempt("swap", "no two"));
  CHECK(run("e+ e- > z h, h > b b~ a a")["swap of legs 6 and 7"].verdict == Verdict::passed);
}

TEST_CASE("a calculation that gives other values fails, and one that only rounds more passes") {
  const Outcomes outcomes =
      run(read_card("generate g g > t t~"),
          {{"other widths", {.backend = Backend::interpreter, .zero_t_channel_widths = true}},
           {"float", {.backend = Backend::interpreter, .precision = Precision::fp32}},
           {"absent", {}, "not here"}});
  CHECK(outcomes.with(Verdict::failed) == "other widths; other widths, groups of 1");
  CHECK(outcomes["float"].verdict == Verdict::passed);
  CHECK(outcomes.is_exempt("absent", "not here"));
}

TEST_CASE("neither NaN nor pure noise passes for a sharp value") {
  for (const check::Reading found : {check::Reading{NAN, 0}, {1.5, 10}, {0, 0}})
    CHECK(check::worst(check::compare({{1, 1e-15}}, {found})).value().excess() > 1);
  CHECK(check::worst(check::compare({{0, 0}}, {{1, 1e-15}})).value().excess() > 1);
}

}  // namespace feynjit::testing
