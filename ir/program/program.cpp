#include "ir/program/program.h"

#include <algorithm>

#include <fmt/format.h>

#include "ir/program/parameter_code.h"

namespace feynjit {
namespace {

std::string address_text(unsigned address) {
  return fmt::format("{}[{}]", (address & stored_bit) != 0 ? "stored" : "local", address & ~stored_bit);
}

std::string head_text(std::string_view family, unsigned head) {
  return fmt::format("{}{}<slot {}>", family, routine_of(head), head >> routine_bits);
}

std::string calls_text(const Program& program, const Task& task, std::string_view family,
                       const std::vector<Routine>& routines) {
  std::string text;
  for (unsigned quad = task.first_quad; quad < task.end_quad;) {
    const auto word = [&](int k) { return program.calls[quad + k / 4].word[k % 4]; };
    const Routine& routine = routines[routine_of(word(0))];
    text += fmt::format("      + {} map {}", head_text(family, word(0)), word(1));
    for (int k = 0; k < routine.mapped + routine.fixed; ++k) text += " " + address_text(word(2 + k));
    quad += routine.quads();
    if (routine.spreads > 0) {
      const Targets targets{&program.calls[quad]};
      text += " to";
      for (unsigned k = 0; k < targets.count(); ++k)
        text += fmt::format(" {}{}", k < targets.adding() ? '+' : '-', targets.addresses()[k] & ~stored_bit);
      quad += targets.quads();
    }
    text += '\n';
  }
  return text;
}

std::string task_text(const Program& program, StepKind kind, const Task& task) {
  if (kind == StepKind::seeds) {
    return fmt::format("    {} = {} of legs {:#b}\n", address_text(task.out), head_text("seed", task.head),
                       task.legs);
  }
  if (kind == StepKind::currents) {
    return fmt::format("    {} = {} of\n{}", address_text(task.out), head_text("finish", task.head),
                       calls_text(program, task, "term", program.terms));
  }
  return fmt::format("    amplitudes[{}] {}=\n{}", task.out, task.head != 0 ? "+" : "",
                     calls_text(program, task, "product", program.products));
}

std::string tables_text(const Program& program) {
  std::string text;
  for (const auto& [family, routines] :
       {std::pair("seed", &program.seeds), std::pair("term", &program.terms),
        std::pair("finish", &program.finishes), std::pair("product", &program.products)}) {
    for (std::size_t id = 0; id < routines->size(); ++id)
      text += fmt::format("{}{}:\n{}", family, id, to_text((*routines)[id].code));
  }
  for (std::size_t group = 1; group < program.group_starts.size(); ++group) {
    text += fmt::format("group {}\n", group);
    for (unsigned id = program.group_starts[group - 1]; id < program.group_starts[group]; ++id) {
      const Step& step = program.steps[id];
      text += fmt::format("  for each of {} states\n", step.states);
      for (unsigned k = 0; k < step.tasks; ++k)
        text += task_text(program, step.kind, program.tasks[step.first_task + k]);
    }
  }
  text += fmt::format("for each of {} columns\n{}", program.amplitudes.columns,
                      program.column_sum ? to_text(*program.column_sum) : to_text(program.colour));
  return text;
}

std::string to_text(const ParameterCode& code) {
  return fmt::format("slots of an event:\n{}its masses and widths:\n{}slopes of the inputs:\n{}",
                     to_text(code.slots), to_text(code.conditions), to_text(code.slopes));
}

std::string to_text(const GradientCode& code) {
  std::string text = code.unrolled ? "with its slopes:\n" + to_text(*code.unrolled) : "";
  for (const auto& [family, routines] :
       {std::pair("seed", &code.seeds), std::pair("term", &code.terms), std::pair("finish", &code.finishes),
        std::pair("product", &code.products)}) {
    for (std::size_t id = 0; id < routines->size(); ++id)
      text += fmt::format("reverse of {}{}:\n{}", family, id, to_text((*routines)[id]));
  }
  return text;
}

}  // namespace

bool Routine::copies_sums() const {
  return size > 0 && size == sums && std::ranges::all_of(code.results, [this](const Result& result) {
           if (result.value.is_zero() || result.value.negated) return false;
           const Instruction& maker = code.instructions[result.value.id];
           return maker.op == Instruction::Op::load &&
                  maker.source == Source{Source::Kind::sum, 0, result.index};
         });
}

std::uint64_t Program::operations() const {
  if (unrolled) return unrolled->operations();
  return counts.current_operations + counts.amplitude_operations + counts.colour_operations;
}

std::vector<double> Program::slot_values(const Parameters& parameters, const Model& model) const {
  const std::vector<PreciseComplex> values = constants.evaluate(parameters, model);
  std::vector<double> numbers;
  numbers.reserve(slots.size());
  for (const auto& [coefficient, imaginary] : slots) {
    const PreciseComplex value = PreciseComplex::of(coefficient.factor) * values[coefficient.constant];
    const Twofold<double> part = imaginary ? value.im : value.re;
    numbers.push_back(part.high);
    if (precision == Precision::quad) numbers.push_back(part.low);
  }
  if (!parameter_code) return numbers;
  ParameterCode rewritten = *parameter_code;
  for (const double number : write_parameter_code(*this, parameters, rewritten)) {
    numbers.push_back(number);
    if (precision == Precision::quad) numbers.push_back(0);
  }
  FJ_CHECK(rewritten == *parameter_code);
  return numbers;
}

std::string to_text(const EventLayout& events) {
  std::string text;
  for (const auto& [helicities, column] : events.helicity_columns)
    text += fmt::format("helicities {}: column {}\n", fmt::join(helicities, " "), column);
  for (const RotationPass& pass : events.rotation_passes)
    text += fmt::format("rotate {} legs in {} columns\n", pass.size, pass.count);
  return text;
}

std::string to_text(const Program& program) {
  std::string text;
  for (std::size_t id = 0; id < program.slots.size(); ++id) {
    text += fmt::format("slot[{}] = {}({})\n", id, program.slots[id].imaginary ? "im" : "re",
                        program.constants.to_text(program.slots[id].coefficient));
  }
  text += program.unrolled ? "unrolled:\n" + to_text(*program.unrolled) : tables_text(program);
  text += fmt::format("operations of the tables: {} for currents, {} for amplitudes, {} for the colour sum\n",
                      program.counts.current_operations, program.counts.amplitude_operations,
                      program.counts.colour_operations);
  if (program.parameter_code) text += to_text(*program.parameter_code);
  if (program.gradient) text += to_text(*program.gradient);
  return text + "normalisation:\n" + to_text(program.normalisation);
}

}  // namespace feynjit
