// A folder in which to run `reweight` and `eval` on event files.
#pragma once

#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "tests/cli/program.h"
#include "tests/tools/reweight/sample.h"

namespace feynjit::testing {

using Numbers = std::vector<double>;

/// From the standalone Fortran of MadGraph5_aMC 3.1.1, with top widths of 1.4915 and 12.5.
inline const Numbers old_values = {9.54584614497867921e-04, 4.21488088975873088e-01, 9.41702149493157337e-01,
                                   8.74836460846831060e-02, 2.25567669468557932e-03};
inline const Numbers new_values = {9.54892230339189174e-04, 4.21471821895165966e-01, 9.41702149493157337e-01,
                                   8.84940454908952762e-02, 2.25508273329373199e-03};
constexpr double sample_weight = 717.79327;
/// A weight is written with eight digits.
constexpr double tolerance = 1e-7;

inline void check_close(const Numbers& found, const Numbers& expected) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (expected[i] == 0) {
      CHECK(found[i] == 0);
    } else {
      CHECK(found[i] == close_to(expected[i], tolerance));
    }
  }
}

inline Numbers ratios(const Numbers& now, const Numbers& before, double weight = 1) {
  Numbers weights;
  for (std::size_t i = 0; i < now.size(); ++i) weights.push_back(weight * now[i] / before.at(i));
  return weights;
}

/// A line of an event. `leg` is its place in a row of momenta; a resonance has none.
struct Line {
  int pdg = 0, status = 1, leg = 0, mother = 1, helicity = 9;
};

/// With in.lhe (the sample), and the param cards old.dat and new.dat (a top width of 12.5).
class Bench : public Workspace {
 public:
  Bench() {
    write("in.lhe", top_pairs());
    output("sed -n '/^Block mass/,/^DECAY 25/p' in.lhe > old.dat && sed 's/1.4915/12.5/' old.dat > new.dat");
  }

  [[nodiscard]] Numbers values(const std::string& arguments) const {
    Numbers column;
    for (const Numbers& row : rows("feynjit eval --backend interpreter " + arguments))
      column.push_back(row.at(0));
    return column;
  }

  /// The values of `process` at the momenta that `generate` drew, from a table.
  [[nodiscard]] Numbers table_values(std::string_view process, std::string_view options = "") const {
    write_card("table.dat", process);
    return values(fmt::format("table.dat --events table.txt {}", options));
  }

  [[nodiscard]] Numbers weights(std::string_view id = "rwgt_1") const {
    Numbers column;
    for (const Numbers& row :
         rows(fmt::format("zcat -f out.lhe | sed -n \"s/^<wgt id='{}'> \\(.*\\) <.*/\\1/p\"", id)))
      column.push_back(row.at(0));
    return column;
  }

  [[nodiscard]] std::string with_card(std::string_view card) const {
    write("card.dat", card);
    return "feynjit reweight in.lhe -o out.lhe --backend interpreter --reweight-card card.dat";
  }

  /// Draws three events of `drawn` into table.txt. Writes them to in.lhe, with the weight 1, boosted along z
  /// by `rapidity`, and under a banner for `process`.
  void generate(std::string_view drawn, std::string_view process, const std::vector<Line>& lines,
                double rapidity = 0, int number = 1, std::string_view model = "sm") const {
    write("drawn.dat", fmt::format("import model {}\ngenerate {}\n", model, drawn));
    const Rows table = rows(
        "feynjit eval drawn.dat --backend interpreter --random 3 --columns momenta,alpha_s | tee table.txt");
    std::string text = fmt::format(
        "<LesHouchesEvents>\n<header>\n<MG5ProcCard>\nimport model {}\ngenerate "
        "{}\n</MG5ProcCard>\n<MGRunCard>\n1, 2 = "
        "me_frame\n"
        "</MGRunCard>\n<slha>\n{}</slha>\n</header>\n",
        model, process, output("cat old.dat"));
    const double cosh = std::cosh(rapidity), sinh = std::sinh(rapidity);
    for (const Numbers& row : table) {
      text += fmt::format("<event>\n{} {} 1 91 0.0075 {}\n", lines.size(), number, row.back());
      for (const Line& line : lines) {
        const double* p = &row.at(4 * static_cast<std::size_t>(line.leg));
        text += fmt::format("{} {} {} 0 0 0 {} {} {} {} 0 0 {}\n", line.pdg, line.status,
                            line.status < 0 ? 0 : line.mother, p[1], p[2], cosh * p[3] + sinh * p[0],
                            cosh * p[0] + sinh * p[3], line.helicity);
      }
      text += "</event>\n";
    }
    write("in.lhe", text + "</LesHouchesEvents>\n");
  }
};

}  // namespace feynjit::testing
