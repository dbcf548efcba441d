#include "ir/program/interpreter.h"

#include <numbers>

#include "ir/program/elementary.h"
#include "ir/program/walk.h"

namespace feynjit {
namespace {

/// `Real` is double or Twofold.
template <class Real>
struct Arithmetic {
  using Scalar = Real;
  static constexpr bool is_plain = std::is_same_v<Real, double>;
  std::span<const double> slots;
  bool single = false;
  std::vector<Real> own_slots = {};  // the event's, which take the place of the first

  static Real constant(const Number& number) { return Real(number.numerator()) / Real(number.denominator()); }

  [[nodiscard]] Real slot(std::size_t index, bool /*wide*/) const {
    if (index < own_slots.size()) return own_slots[index];
    if constexpr (is_plain) {
      return slots[index];
    } else {
      return {slots[2 * index], slots[2 * index + 1]};
    }
  }

  [[nodiscard]] Real apply(const Instruction& instruction, Real a, Real b, Real c) const {
    const Real result = compute(instruction.op, a, b, c);
    return single && !instruction.wide ? Real(static_cast<float>(leading(result))) : result;
  }

  void begin_call() {}
  void begin_column() {}

  static Real compute(Instruction::Op op, Real a, Real b, Real c) {
    switch (op) {
      case Instruction::Op::add:
        return a + b;
      case Instruction::Op::multiply:
        return a * b;
      case Instruction::Op::divide:
        return a / b;
      case Instruction::Op::root:
        return square_root(a);
      case Instruction::Op::select:
        return if_positive(a, b, c);
      case Instruction::Op::exponential:
        return exponential(a);
      case Instruction::Op::logarithm:
        return logarithm(a);
      case Instruction::Op::sine:
        return sine(a);
      case Instruction::Op::cosine:
        return cosine(a);
      case Instruction::Op::angle:
        return angle(a, b);
      default:
        return a;
    }
  }
};

template <class Real>
class InterpreterOf final : public Interpreter {
 public:
  InterpreterOf(const Program& program, std::span<const double> slots)
      : program_(program),
        arithmetic_{slots, program.precision == Precision::fp32},
        walk_(program, arithmetic_) {}

  Outcome evaluate(std::span<const double> momenta, double alpha_s, const Crossing* crossing) override {
    std::vector<Real> inputs(input_legs);
    for (int k = 0; k < 4 * program_.incoming; ++k) inputs[input_total + k % 4] += momenta[k];
    inputs[input_coupling] = 4 * std::numbers::pi * alpha_s;
    inputs.insert(inputs.end(), momenta.begin(), momenta.end());
    for (int k = 0; crossing != nullptr && k < 4 * program_.legs; ++k)
      inputs[input_legs + k] = crossing->signs[k / 4] * momenta[4 * crossing->legs[k / 4] + k % 4];
    const std::vector<Real> parameters(momenta.end() - static_cast<int>(program_.event_parameters()),
                                       momenta.end());
    const std::vector<double> conditions = take_parameters(parameters);
    const std::vector<Real> outputs = walk_.outputs(inputs);
    Outcome outcome{.normalisation = leading(walk_.normalisation())};
    outcome.conditions = conditions;
    if (crossing != nullptr) outcome.normalisation *= crossing->factor;
    Real sum = 0;
    for (const Real& output : std::span(outputs).first(program_.outputs)) {
      sum += output;
      outcome.outputs.push_back(leading(output) * outcome.normalisation);
    }
    outcome.value = leading(sum) * outcome.normalisation;
    if (program_.rounding) {
      outcome.error =
          relative_error(*program_.rounding, leading(sum), leading(outputs[program_.outputs + noise_cell]),
                         leading(outputs[program_.outputs + condition_cell]));
    }
    if (program_.gradient) add_gradient(*program_.gradient, inputs, parameters, leading(sum), outcome);
    if (program_.events || program_.colour_correlations) {
      for (const Real& number : walk_.stored()) outcome.stored.push_back(leading(number));
      for (const Real& number : walk_.amplitudes()) outcome.amplitudes.push_back(leading(number));
    }
    return outcome;
  }

 private:
  /// Gives the conditions.
  std::vector<double> take_parameters(const std::vector<Real>& parameters) {
    std::vector<double> conditions;
    if (parameters.empty() || !program_.parameter_code) return conditions;
    const ParameterCode& code = *program_.parameter_code;
    arithmetic_.own_slots = walk_.results_of(code.slots, program_.slots.size(), parameters);
    for (const Real& number : walk_.results_of(code.conditions, program_.legs + 1, parameters))
      conditions.push_back(leading(number));
    return conditions;
  }

  void add_gradient(const GradientCode& gradient, const std::vector<Real>& inputs,
                    const std::vector<Real>& parameters, double sum, Outcome& outcome) {
    FJ_CHECK(gradient.unrolled.has_value());
    const std::vector<Real> all =
        walk_.results_of(*gradient.unrolled, gradient.unrolled->results.size(), inputs);
    const Real* const slopes = all.data() + program_.outputs;
    for (int k = 0; k < 4 * program_.legs; ++k)
      outcome.by_momenta.push_back(outcome.normalisation * leading(slopes[input_legs + k]));
    if (!program_.parameter_code) return;
    const ParameterCode& code = *program_.parameter_code;
    for (const Real& slope :
         walk_.results_of(code.slopes, program_.wrt(), parameters, slopes + program_.input_count()))
      outcome.by_inputs.push_back(outcome.normalisation * leading(slope));
    if (code.alpha_s_in_wrt < 0) return;
    const double of_factor = leading(walk_.results_of(gradient.normalisation, 1, inputs)[0]);
    outcome.by_inputs[code.alpha_s_in_wrt] =
        4 * std::numbers::pi * (outcome.normalisation * leading(slopes[input_coupling]) + of_factor * sum);
  }

  const Program& program_;
  Arithmetic<Real> arithmetic_;
  Walk<Arithmetic<Real>> walk_;
};

}  // namespace

std::unique_ptr<Interpreter> Interpreter::of(const Program& program, std::span<const double> slots) {
  if (program.precision == Precision::quad)
    return std::make_unique<InterpreterOf<Twofold<double>>>(program, slots);
  return std::make_unique<InterpreterOf<double>>(program, slots);
}

}  // namespace feynjit
