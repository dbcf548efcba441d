// The reference cases of tests/data, and short ways to load and evaluate a process.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "service/engine/process.h"
#include "tests/support/testing.h"

namespace feynjit::testing {

using Values = std::vector<double>;

inline const Options interpreted = {.backend = Backend::interpreter};

/// Events in rows that lie end to end.
struct Sample {
  std::size_t width = 0;  ///< the numbers in a row
  Values momenta, alpha_s;

  [[nodiscard]] std::size_t size() const { return alpha_s.size(); }
  [[nodiscard]] Events events() const;
  [[nodiscard]] Sample slice(std::size_t first, std::size_t count) const;
  void append(const Sample& more);
  /// The momenta with a column for each component, `stride` apart.
  [[nodiscard]] Values columns(std::size_t stride) const;
};

struct Case {
  std::string card;
  std::vector<std::pair<std::string, double>> settings;
  std::uint64_t diagrams = 0, denominator = 0;
  double tolerance = 0;  ///< zero unless its kinematics lose digits
  Sample sample;
  Values expected;
};

std::filesystem::path data_folder();
/// The cases in a folder of tests/data, in order.
std::vector<std::string> case_names(const std::string& folder);
/// From either folder.
Case read_case(const std::string& name);
/// Where the models of the external cases are. It prints the skip if they are absent.
bool has_published_models();
std::filesystem::path published_models();

/// A card that may import the models of the tests.
ProcessCard read_card(std::string_view text);
Process load(std::string_view card, Options options = {});
Process load(const Case& reference, Options options = {});
void set_parameter(Process& process, std::string_view name, double value);

Sample random_sample(Process& process, std::size_t count, std::size_t subprocess = 0, double energy = 1000);
Values evaluate(Process& process, const Sample& sample, std::size_t subprocess = 0);

/// The largest relative difference. NaN is infinitely far from anything.
double distance(std::span<const double> found, std::span<const double> expected);
bool same_bits(std::span<const double> left, std::span<const double> right);
double tolerance_of(Precision precision);

/// The choices that differ from the defaults, for messages.
std::string describe(const Options& options);

struct Trial {
  std::string name;
  Options options;
};

/// Every pair of a case and a set of options.
std::vector<Trial> trials(const std::vector<std::string>& names, const std::vector<Options>& choices);
/// Runs them side by side, and checks each one's values, diagrams and denominator.
void check(const std::vector<Trial>& list);
/// Runs `work` for each item on all cores. It returns a fault or nothing; either that or an exception fails
/// the test, under the item's label.
void check_each(const std::vector<Trial>& list, const std::function<std::string(const Trial&)>& work);

/// For top quarks with gluons: events that are not finite, are off shell or lie on a pole get their status
/// and leave the bits of the others alone.
void check_bad_events(Process& process);
/// Mixed and single precision against double, within two widths of a Higgs boson that is 4 MeV wide.
void check_narrow_resonance(Backend backend);

/// Small cases that between them have every kind of spin, colour, vertex and propagator.
const std::vector<std::string>& cases_of_every_kind();

}  // namespace feynjit::testing
