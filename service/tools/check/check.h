// Tests of a process that need no reference value: its symmetries, and the ways to compute it.
#pragma once

#include <map>

#include "ir/diagrams/subprocesses.h"
#include "service/tools/check/comparison.h"

namespace feynjit::check {

enum class Verdict : std::uint8_t { passed, failed, not_applicable };

struct Outcome {
  std::string test;
  Verdict verdict = Verdict::not_applicable;
  std::optional<Difference> worst;  ///< none if nothing was measured
  std::string note;                 ///< always there for a test that does not apply
};

/// A way to compute the values, which is compared with the interpreter in double precision.
struct Candidate {
  std::string name;
  Options options;
  std::string absence;  ///< if not empty: why this machine lacks it
};

/// Why this machine cannot run a back end. Empty if it can.
std::string absence_of(Backend backend);

class Checker {
 public:
  /// Of `options`, the interpreter takes the threads, the steps and the treatment of widths.
  Checker(const ProcessCard& card, const Parameters& parameters, const Options& options,
          std::vector<Candidate> candidates);

  [[nodiscard]] const Process& process() const { return reference_; }
  std::vector<Outcome> run(std::size_t subprocess, const RandomEvents& events);

 private:
  class Run;

  /// Without widths, and with the boson's polarisations shifted if one is given.
  Process& stable(std::optional<int> shifted_boson = std::nullopt);

  SubprocessList list_;
  Process reference_;
  ProcessCard stable_card_;
  Parameters stable_parameters_;
  std::map<std::optional<int>, Process> stable_;
  std::vector<Candidate> candidates_;
  std::vector<std::optional<Process>> candidate_processes_;
};

}  // namespace feynjit::check
