#include "ir/program/parameter_code.h"

#include <cmath>
#include <utility>

#include "ir/algebra/memo.h"
#include "ir/program/complex_functions.h"
#include "ir/program/formula_writer.h"
#include "ir/program/reverse_sweep.h"

namespace feynjit {
namespace {

Code slot_formulas(const Program& program, FormulaWriter& writer) {
  Builder& builder = writer.builder();
  std::map<int, std::optional<Complex>> constants;
  std::vector<Result> results;
  for (const auto& [coefficient, imaginary] : program.slots) {
    const int index = static_cast<int>(results.size()), constant = coefficient.constant;
    const std::optional<Complex>& varying = memoised(constants, constant, [&] {
      return program.constants.code(program.constants.polynomial({constant}), writer);
    });
    const Complex value = coefficient.factor * varying.value_or(Complex());
    const Value part = imaginary ? value.im : value.re;
    results.push_back({index, (varying ? part : builder.load({Source::Kind::slot, 0, index})).ref});
  }
  return builder.finish(std::move(results));
}

Code event_conditions(const std::vector<int>& legs, FormulaWriter& writer) {
  const Model& model = writer.parameters().model();
  std::vector<Result> results;
  for (const int particle : legs) {
    const std::optional<Value> own = writer.real_parameter(model.particles[particle].mass);
    const Value mass = own ? absolute(*own) : writer.number(std::abs(writer.parameters().mass(particle)));
    results.push_back({static_cast<int>(results.size()), mass.ref});
  }
  // As in Parameters, a fermion's negative mass is a phase convention in which the width may take part.
  Value fault;
  for (int id = 0; std::cmp_less(id, model.particles.size()); ++id) {
    const Particle& particle = model.particles[id];
    const std::optional<Value> width = writer.real_parameter(particle.width);
    if (!width || particle.anti < id || (particle.is_fermion() && particle.anti == id)) continue;
    Value own = select_positive(-*width, writer.builder().constant(1), fault);
    if (particle.is_fermion()) {
      const std::optional<Value> mass = writer.real_parameter(particle.mass);
      own = select_positive(-(mass ? *mass : writer.number(writer.parameters().mass(id))), fault, own);
    }
    fault = own;
  }
  results.push_back({static_cast<int>(results.size()), fault.ref});
  return writer.builder().finish(std::move(results));
}

Code slopes_of_inputs(const Code& slots, const std::vector<int>& wrt, FormulaWriter& writer) {
  Builder builder;
  const std::vector<ReverseSweep::Slope> slopes =
      ReverseSweep(builder, slots, ReverseSweep::Roots::steep_at_zero).run([&](const Result& slot) {
        return builder.load({Source::Kind::operand, 0, slot.index});
      });
  std::vector<Result> results;
  for (const int input : wrt) {
    Result& result = results.emplace_back(Result{static_cast<int>(results.size())});
    const Value variable = writer.variable(input);
    for (const auto& [source, slope] : slopes) {
      if (!variable.is_zero() && source == writer.builder().instruction(variable).source)
        result.value = slope.ref;
    }
  }
  return builder.finish(std::move(results));
}

}  // namespace

std::vector<double> write_parameter_code(const Program& program, const Parameters& parameters,
                                         ParameterCode& code) {
  FormulaWriter writer(parameters, code.inputs, static_cast<int>(program.slots.size()));
  code.slots = slot_formulas(program, writer);
  if (!code.inputs.of_events.empty()) code.conditions = event_conditions(code.particles, writer);
  code.slopes = slopes_of_inputs(code.slots, code.inputs.wrt, writer);
  code.number_count = static_cast<int>(writer.numbers().size());
  return writer.numbers();
}

}  // namespace feynjit
