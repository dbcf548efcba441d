// Runs a program with no compiler: the first oracle for every back end.
#pragma once

#include <memory>
#include <span>

#include "ir/program/program.h"

namespace feynjit {

/// For one thread. It rounds single-precision instructions as such, but sums a table's colours in double.
class Interpreter {
 public:
  struct Outcome {
    double value = 0;
    double error = 0;  ///< if the program estimates it
    std::vector<double> outputs;
    /// If the program has per-event outputs, what they are made from.
    double normalisation = 0;
    std::vector<double> stored, amplitudes;
    std::vector<double> conditions;  ///< for an event with parameters of its own: see ParameterCode
    /// If the program has a gradient: by the four components of each leg, and by each input.
    std::vector<double> by_momenta, by_inputs;
  };

  /// The program and the slots must outlive it.
  static std::unique_ptr<Interpreter> of(const Program& program, std::span<const double> slots);
  virtual ~Interpreter() = default;

  /// `momenta` has E, px, py, pz for each leg, in the program's order. For one helicity, the legs' states
  /// follow. The event's own parameters come last. With a crossing, the legs are in the event's order.
  virtual Outcome evaluate(std::span<const double> momenta, double alpha_s, const Crossing* crossing) = 0;
};

}  // namespace feynjit
