#include <algorithm>

#include <fmt/format.h>

#include "tests/cli/madevent_folder.h"

namespace feynjit::testing {
namespace {

constexpr std::size_t events = 13;

/// With a param card that is not the default one, and a batch for the driver.
class BridgeWorkspace : public MadEventWorkspace {
 public:
  BridgeWorkspace() {
    output(
        R"(feynjit info tt.dat --write-param-card - | sed -E 's/^ *6 +1\.73\S*/6 150/' > mg/Cards/param_card.dat)");
    output(fmt::format("{} --columns momenta,alpha_s,channel,rnd_helicity,rnd_colour > batch", eval()));
  }

  [[nodiscard]] bool can_link() const {
    if (run("command -v gfortran && command -v make").status == 0) return true;
    skip("the bridge's driver needs gfortran and make");
    return false;
  }

  void switch_and_link(const std::string& options = "") const {
    output(fmt::format("feynjit madevent mg {} && make -C P", options));
  }

  /// Runs the driver in a directory below P, as MadEvent does.
  static std::string drive(int igraph = 0, int legs = 4) {
    return fmt::format("mkdir -p P/G1 && (echo {} {}; sed 's/$/ {}/' batch) | (cd P/G1 && ../madevent_cpp)",
                       events, legs, igraph);
  }

  void check_against_eval(const std::string& options = "") const {
    const Rows found = rows(drive());
    const Rows wanted = rows(fmt::format("{} {} --columns weighted,helicity,colour,value", eval(), options));
    REQUIRE(found.size() == events);
    for (std::size_t event = 0; event < events; ++event) {
      const std::vector<double>& row = wanted.at(event);
      const std::vector<double> both = {row.at(0), row.at(1), row.at(2), row.at(3), row.at(1), 0};
      for (std::size_t column = 0; column < both.size(); ++column)
        CHECK(found[event].at(column) == (both[column] == 0 ? doctest::Approx(0) : close_to(both[column])));
    }
  }

  /// The values and helicities, with `weigh(first, second)` for the beams' helicities, summed as the Fortran
  /// does.
  template <class Weigh>
  void check_weighted_helicities(const Weigh& weigh) const {
    const Rows found = rows(drive());
    const Rows plain = rows(eval() + " --columns weighted,value,colour,rnd_helicity,helicity_values");
    for (std::size_t event = 0; event < events; ++event) {
      const std::vector<double>& row = plain.at(event);
      std::vector<double> sums;
      for (int k = 0; k < 16; ++k)
        sums.push_back((k > 0 ? sums.back() : 0) + weigh(k & 1 ? -1 : 1, k & 2 ? -1 : 1) * row.at(4 + k));
      const auto helicity = std::ranges::upper_bound(sums, row[3] * sums.back()) - sums.begin() + 1;
      CHECK(found.at(event).at(0) == close_to(sums.back() * row[0] / row[1]));
      CHECK(found[event].at(1) == helicity);
      CHECK(found[event].at(2) == row[2]);
      CHECK(found[event].at(3) == close_to(sums.back()));
      CHECK(found[event].at(4) == helicity);
    }
  }

  /// Names, kinds, link targets and checksums.
  [[nodiscard]] std::string snapshot() const {
    return output("(find mg -printf '%p %y %l\\n'; find mg -type f -exec cksum {} +) | sort");
  }

 private:
  static std::string eval() {
    return fmt::format("feynjit eval tt.dat --param-card mg/Cards/param_card.dat --numbering P --random {}",
                       events);
  }
};

TEST_CASE("a Fortran program gets through the bridge what eval gives") {
  const BridgeWorkspace here;
  if (!here.can_link()) return;
  here.switch_and_link();
  here.check_against_eval();

  // Configuration 2 is diagram 3 and allows flow 2 alone; configuration 3 is diagram 1 and allows flow 1.
  const Rows without = here.rows(BridgeWorkspace::drive());
  for (const auto& [igraph, flow] : {std::pair{2, 2}, {3, 1}}) {
    const Rows with = here.rows(BridgeWorkspace::drive(igraph));
    for (std::size_t event = 0; event < events; ++event) {
      CHECK(with.at(event).at(0) == without.at(event).at(0));
      CHECK(with.at(event).at(2) == flow);
      CHECK(with.at(event).at(5) == flow);
    }
  }

  CHECK(here.run(BridgeWorkspace::drive()).err.empty());
  here.output("sed -i 's/^6 150/6 140/' mg/Cards/param_card.dat");
  here.expect_failure(BridgeWorkspace::drive(), 1, "event 1: particle 3");
  here.output("sed -i 's/^6 140/6 150/' mg/Cards/param_card.dat");

  here.expect_failure(BridgeWorkspace::drive(4), 1, "event 1 of the batch: igraph 4 is not one of the 3");
  here.output("awk 'NR == 5 { $18 = 7 } 1' batch > edited && mv edited batch");
  here.expect_failure(BridgeWorkspace::drive(), 1, "event 5 of the batch: diagram 7 is not a channel");
  here.expect_failure("(echo 1 3; echo 13*1 1 0.5 0.5 0) | (cd P && ./madevent_cpp)", 1,
                      "the library is for g g > t t~");
  here.expect_failure("rm mg/Cards/param_card.dat && " + BridgeWorkspace::drive(), 1,
                      "no Cards/param_card.dat");
}

TEST_CASE("the bridge follows a folder with the older signature and without t-channel widths") {
  const BridgeWorkspace here;
  if (!here.can_link()) return;
  here.output("sed -i 's/IGRAPH, //' P/fbridge.inc && sed -i 's/FK_WT/ZERO/' P/matrix1.f");
  here.switch_and_link();
  here.check_against_eval("--zero-t-channel-widths");
}

TEST_CASE(
    "the bridge weighs helicities by the run card's polarisations, on the beams where the Fortran does") {
  const BridgeWorkspace here;
  if (!here.can_link()) return;
  here.output("echo '      T=T*ABS(POL(JJ))' >> P/matrix1.f");
  here.switch_and_link();
  here.check_against_eval();
  here.write("mg/Cards/run_card.dat", " -80.0 = polbeam1 ! in percent\r\n 30 = PolBeam2\r\n");
  here.check_weighted_helicities(
      [](int first, int second) { return (1 - 0.8 * first) * (1 + 0.3 * second); });
  here.write("mg/Cards/run_card.dat", "100 = polbeam1\n-100 = polbeam2\n");
  here.check_weighted_helicities([](int first, int second) { return (1 + first) * (1 - second); });

  here.output("sed -i 's/POL(JJ)/POL(2)/' P/matrix1.f");
  here.switch_and_link();
  here.check_weighted_helicities([](int, int second) { return 1 - second; });
  here.write("mg/Cards/run_card.dat", "\n130 = polbeam2\n");
  here.expect_failure(BridgeWorkspace::drive(), 1, "run_card.dat:2: polbeam2 is 130");
}

TEST_CASE("the bridge raises a small width as the run card says, and by default as MadEvent does") {
  const BridgeWorkspace here;
  if (!here.can_link()) return;
  here.switch_and_link();
  here.write("mg/Cards/run_card.dat", "1d-1 = small_width_treatment\n");
  here.check_against_eval("--set WT=15");
  const Rows raised = here.rows(BridgeWorkspace::drive());

  here.output(R"(sed -i -E 's/^(DECAY +6) +\S+/\1 1e-9/' mg/Cards/param_card.dat)");
  const auto with = [&](const char* run_card) {
    here.write("mg/Cards/run_card.dat", run_card);
    return here.rows(BridgeWorkspace::drive());
  };
  CHECK(with("0.1 = small_width_treatment") == raised);
  CHECK(with("") == with("1e-6 = small_width_treatment"));
  CHECK(with("") != with("0 = small_width_treatment"));
}

TEST_CASE("the bridge refuses by name what it cannot honour, and takes a generator's large coupling") {
  const BridgeWorkspace here;
  if (!here.can_link()) return;
  here.switch_and_link();
  here.write("mg/Cards/run_card.dat", "3 = lpp1\n0 = lpp2\n'eva' = pdlabel1\n");
  here.expect_failure(BridgeWorkspace::drive(), 1, "run_card.dat:3: pdlabel1 = eva is not supported");
  here.write("mg/Cards/run_card.dat", "small = small_width_treatment\n");
  here.expect_failure(BridgeWorkspace::drive(), 1, "run_card.dat:1: expected a number");
  // None of these changes this matrix element.
  here.write("mg/Cards/run_card.dat", "1 = nhel\n-0.1 = tmin_for_channel\n[3] = me_frame\n50 = polbeam1\n");
  here.check_against_eval();

  const Rows usual = here.rows(BridgeWorkspace::drive());
  here.output("awk '{ $17 = sprintf(\"%.17g\", 16 * $17) } 1' batch > edited && mv edited batch");
  const Rows strong = here.rows(BridgeWorkspace::drive());
  for (std::size_t event = 0; event < events; ++event)
    CHECK(strong.at(event).at(0) == close_to(256 * usual.at(event).at(0)));
}

TEST_CASE("the bridge gives a rare broken event no weight") {
  const BridgeWorkspace here;
  if (!here.can_link()) return;
  here.switch_and_link();
  const Rows found = here.rows(
      "(echo 1300 4; for time in $(seq 100); do cat batch; done | awk 'NR == 5 { $1 = 1 } { print $0, 0 }') "
      "| "
      "(cd P && ./madevent_cpp) 2> messages");
  CHECK(found.at(4).at(0) == 0);
  CHECK(found.at(4 + events).at(0) > 0);
  CHECK(found.at(5) == found.at(5 + events));
  CHECK(contains(here.output("cat messages"), "gets the value 0"));
}

TEST_CASE("the bridge uses the folder's own model, wherever the folder has moved") {
  const BridgeWorkspace here;
  if (!here.can_link()) return;
  here.output("mkdir -p mg/bin/internal && cp -R '" FEYNJIT_SOURCE_DIR
              "/ir/model/builtin/sm' mg/bin/internal/ufomodel");
  here.output("sed -i 's/model sm/model elsewhere-restricted/' mg/Cards/proc_card_mg5.dat");
  here.output("mv mg old && feynjit madevent old && make -C old/SubProcesses/P1_gg_ttx && mv old mg");
  here.check_against_eval();
}

TEST_CASE("the bridge gets the same bits from a server") {
  const BridgeWorkspace here;
  if (!here.can_link()) return;
  here.switch_and_link();
  const std::string expected = here.output(BridgeWorkspace::drive());
  here.switch_and_link("--backend remote --server unix:$PWD/socket");
  here.expect_failure(BridgeWorkspace::drive(), 1, "cannot reach the server");
  CHECK(here.output("mkfifo url; feynjit serve --socket socket >url & read ready <url; " +
                    BridgeWorkspace::drive() + "; kill $! && wait $!") == expected);
}

TEST_CASE("the bridge runs on a GPU") {
  const BridgeWorkspace here;
  if (here.run("feynjit eval tt.dat --random 1 --backend cuda").status != 0)
    return skip("the bridge on a GPU needs a CUDA card");
  if (!here.can_link()) return;
  here.switch_and_link("--backend cuda");
  here.check_against_eval();
}

TEST_CASE("switching back leaves the folder as it was generated") {
  const BridgeWorkspace here;
  const std::string before = here.snapshot();
  here.output("feynjit madevent mg && feynjit madevent P --precision mixed");
  CHECK(here.snapshot() != before);
  here.output("touch P/madevent_cpp P/.cudacpplibs && ln -s madevent_cpp P/madevent");
  for (int time = 0; time < 2; ++time) {
    here.output("feynjit madevent mg --restore");
    CHECK(here.snapshot() == before);
  }
}

TEST_CASE("a folder that cannot take the bridge is refused by name, and left alone") {
  const auto expect = [](const std::string& edit, std::string_view message) {
    const BridgeWorkspace here;
    here.output("cd mg/SubProcesses && cp -RP P1_gg_ttx P2_gg_ttx && cd P2_gg_ttx && " + edit);
    const std::string before = here.snapshot();
    here.expect_failure("feynjit madevent mg", 2, message);
    CHECK(here.snapshot() == before);
  };
  expect("rm fbridge.inc", "P2_gg_ttx: this is a plain Fortran directory");
  expect("sed -i 's/MAXSPROC=1/MAXSPROC=3/' maxamps.inc", "MAXSPROC is 3");
  expect("sed -i 's/RHEL, //' fbridge.inc", "fbridge.inc:3: FBRIDGESEQUENCE has 10 arguments");
  expect("rm makefile", "has no makefile");
  const MadEventWorkspace here;
  here.expect_failure("feynjit madevent .", 2, "expected a folder that MadGraph generated");
  here.expect_failure("feynjit madevent mg --param-card tt.dat", 2, "--param-card");
  here.expect_failure("feynjit madevent mg --bwcutoff 5", 2, "from the folder's run card");
}

}  // namespace
}  // namespace feynjit::testing
