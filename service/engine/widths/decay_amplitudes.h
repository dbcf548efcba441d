// The squared matrix elements of decays. They are interpreted, since they are needed at few points.
#pragma once

#include <deque>
#include <map>

#include "ir/diagrams/outline.h"
#include "ir/diagrams/subprocesses.h"
#include "ir/program/interpreter.h"

namespace feynjit::widths {

/// The internal line of a decay into three, which joins the two products other than `spectator`.
struct DecayLine {
  int spectator = 0, particle = 0;

  auto operator<=>(const DecayLine&) const = default;
};

struct DecayDiagrams {
  std::vector<int> products;  ///< in the order of the momenta
  std::vector<DecayLine> lines;
  double denominator = 1;
  DiagramGraph graph;
  Outline outline;
  int structure = 0;
};

/// A decay at one parameter point. Equal programs and slots give equal values.
struct BoundDecay {
  const Program* program = nullptr;
  std::vector<double> slots;
};

/// Decays that differ only in their couplings and masses share a plan, which serves later points too.
class DecayAmplitudes {
 public:
  /// The model must outlive it.
  explicit DecayAmplitudes(const Model& model);
  DecayAmplitudes(const DecayAmplitudes&) = delete;
  DecayAmplitudes& operator=(const DecayAmplitudes&) = delete;

  /// Of any coupling order, less those with a `dropped` line. There may be none.
  const DecayDiagrams& diagrams(int parent, std::vector<int> products,
                                const std::vector<DecayLine>& dropped = {});
  /// The program's values are still to be divided by the denominator. `point` is left as it was.
  BoundDecay bind(const DecayDiagrams& diagrams, Parameters& point);

 private:
  struct Planned {
    const Outline* outline;
    Program program;
  };

  [[nodiscard]] Program plan(const DecayDiagrams& diagrams, const Parameters& point) const;

  const Model& model_;
  ProcessLine line_{.text = "a decay"};
  VertexIndex index_;
  DiagramGenerator generator_;
  Outliner outliner_;
  Interner<std::vector<int>> structures_;
  std::map<std::tuple<int, std::vector<int>, std::vector<DecayLine>>, DecayDiagrams> diagrams_;
  std::map<std::pair<int, std::string>, std::deque<Planned>> plans_;  ///< by structure and zeros
};

}  // namespace feynjit::widths
