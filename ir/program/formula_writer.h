// A model's formulas as code, in which some inputs are variables.
#pragma once

#include <map>
#include <optional>

#include "ir/program/builder.h"
#include "ir/program/varied_inputs.h"

namespace feynjit {

/// What does not depend on the variables is worked out here, and read from a slot unless it is zero. So other
/// values of the other inputs give the same code, as long as they have the same zeros.
class FormulaWriter {
 public:
  /// Its numbers take the slots from `first_slot` on.
  FormulaWriter(const Parameters& parameters, const VariedInputs& inputs, int first_slot);

  Builder& builder() { return builder_; }
  [[nodiscard]] const Parameters& parameters() const { return parameters_; }
  /// The values of those slots.
  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }
  Value number(double value);
  Complex number(std::complex<double> value);
  /// Zero for alpha_s.
  [[nodiscard]] Value variable(int input) const;

  // These give nothing for what does not vary.

  /// The factor of this power of g_s.
  std::optional<Complex> formula(const Expression& expression, int strong_power, const Location& where);
  std::optional<Complex> coupling(int coupling, int part);
  std::optional<Value> real_parameter(std::optional<int> index);

 private:
  /// By the power of g_s.
  using Powers = std::map<int, Complex>;
  struct Operand {
    Series known;
    std::optional<Powers> varying;
  };
  /// A call of one of the model's functions.
  struct Frame {
    const Function* function = nullptr;
    std::vector<Operand> arguments;
  };

  Value slot_with(double value);
  const Operand& parameter(int index);
  Operand visit(const Expression& node, const Frame& frame);
  Operand name(const Expression& node, const Frame& frame);
  Operand call(const std::string& function, const std::vector<Operand>& arguments, const Frame& frame);
  Operand sum(const Operand& a, const Operand& b);
  Operand product(const Operand& a, const Operand& b);
  Operand quotient(const Operand& a, const Operand& b);
  Operand raised(const Operand& base, const Operand& exponent);
  Operand comparison(const std::string& relation, const Operand& a, const Operand& b);
  Operand choice(const Operand& condition, const Operand& then, const Operand& otherwise);
  Powers powers(const Operand& operand);
  /// For an operand with at most one power of g_s.
  std::pair<int, Complex> single(const Operand& operand);

  Parameters parameters_;
  const ParameterTable& table_ = parameters_.model().parameters;
  std::vector<Series> values_;
  Builder builder_;
  int first_slot_;
  std::vector<double> numbers_;
  std::map<int, Value> variables_;
  std::map<int, Operand> known_parameters_;
  std::map<std::pair<int, int>, std::optional<Complex>> known_couplings_;
  int depth_ = 0, steps_ = 0;
  Location where_;  // of the formula at hand
};

}  // namespace feynjit
