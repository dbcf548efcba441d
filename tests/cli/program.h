// Runs the real program, as a user would from a shell.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/testing.h"

namespace feynjit::testing {

using Rows = std::vector<std::vector<double>>;

struct Outcome {
  int status = 0;
  std::string out, err;
};

/// The header of a table for four particles, and an event of g g > t t~ with the default top mass of 173.
constexpr std::string_view four_legs = "E1 px1 py1 pz1 E2 px2 py2 pz2 E3 px3 py3 pz3 E4 px4 py4 pz4";
constexpr std::string_view top_pair =
    "216.25 0 0 216.25 216.25 0 0 -216.25 216.25 103.8 0 77.85 216.25 -103.8 0 -77.85";

/// A folder to work in, with its own cache, and the cards tt.dat (g g > t t~) and pp_tt.dat (p p > t t~).
class Workspace {
 public:
  Workspace();

  void write(const std::string& name, std::string_view text) const { folder_.write(name, text); }
  /// A card for the built-in model.
  void write_card(const std::string& name, std::string_view process) const;

  /// Runs a shell command, with `feynjit` on the path.
  [[nodiscard]] Outcome run(const std::string& command) const;
  /// Standard output of a command that must succeed.
  std::string output(const std::string& command) const;
  [[nodiscard]] Rows rows(const std::string& command) const;
  /// The command must end with `status`, print no result, and have `message` on standard error.
  void expect_failure(const std::string& command, int status, std::string_view message) const;

  [[nodiscard]] std::set<std::filesystem::path> cache_entries() const;

 private:
  TemporaryFolder folder_;
};

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Equal to a relative `tolerance`, however small the numbers are.
inline doctest::Approx close_to(double value, double tolerance = 1e-12) {
  return doctest::Approx(value).epsilon(tolerance).scale(0);
}

}  // namespace feynjit::testing
