// Runs a program with no compiler: the first oracle for every back end.
#pragma once

#include <span>

#include "ir/program/walk.h"

namespace feynjit {

/// For one thread. It rounds single-precision instructions as such, but sums a table's colours in double.
class Interpreter {
 public:
  Interpreter(const Program& program, std::span<const double> slots);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  /// The outputs for one event. `momenta` has E, px, py, pz for each leg, in the program's order.
  std::vector<double> evaluate(std::span<const double> momenta, double alpha_s);

  /// Of the last event: what the per-event outputs are made from.
  [[nodiscard]] const std::vector<double>& stored() const { return walk_.stored(); }
  [[nodiscard]] const std::vector<double>& amplitudes() const { return walk_.amplitudes(); }
  double normalisation() { return walk_.normalisation(); }

 private:
  struct Doubles {
    using Scalar = double;
    std::span<const double> slots;
    bool single = false;

    static double constant(const Number& number) { return number.value().real(); }
    [[nodiscard]] double slot(unsigned index, bool /*wide*/) const { return slots[index]; }
    [[nodiscard]] double apply(const Instruction& instruction, double a, double b, double c) const;
    void begin_call() {}
    void begin_column() {}
  };

  int incoming_;
  Doubles doubles_;
  Walk<Doubles> walk_;
};

}  // namespace feynjit
