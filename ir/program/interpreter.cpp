#include "ir/program/interpreter.h"

#include <cmath>
#include <numbers>

namespace feynjit {
namespace {

double compute(Instruction::Op op, double a, double b, double c) {
  switch (op) {
    case Instruction::Op::add:
      return a + b;
    case Instruction::Op::multiply:
      return a * b;
    case Instruction::Op::divide:
      return a / b;
    case Instruction::Op::root:
      return std::sqrt(a);
    case Instruction::Op::select:
      return a > 0 ? b : c;
    default:
      return a;
  }
}

}  // namespace

double Interpreter::Doubles::apply(const Instruction& instruction, double a, double b, double c) const {
  const double result = compute(instruction.op, a, b, c);
  return single && !instruction.wide ? static_cast<float>(result) : result;
}

Interpreter::Interpreter(const Program& program, std::span<const double> slots)
    : incoming_(program.incoming),
      doubles_{slots, program.precision == Precision::fp32},
      walk_(program, doubles_) {}

std::vector<double> Interpreter::evaluate(std::span<const double> momenta, double alpha_s) {
  std::vector<double> inputs(input_legs);
  for (int k = 0; k < 4 * incoming_; ++k) inputs[input_total + k % 4] += momenta[k];
  inputs[input_coupling] = 4 * std::numbers::pi * alpha_s;
  inputs.insert(inputs.end(), momenta.begin(), momenta.end());
  std::vector<double> outputs = walk_.outputs(std::move(inputs));
  const double factor = walk_.normalisation();
  for (double& output : outputs) output *= factor;
  return outputs;
}

}  // namespace feynjit
