#include "ir/passes/unroll.h"

#include <algorithm>

#include "ir/program/walk.h"

namespace feynjit {
namespace {

using Op = Instruction::Op;

/// Records a walk as code, in spans of instructions that belong together.
class Recorder {
 public:
  using Scalar = Value;

  explicit Recorder(const Program& program)
      : program_(program), builder_(program.precision == Precision::fp32) {}

  Value input(int index) { return builder_.load({Source::Kind::input, 0, index}, true); }
  Value constant(const Number& number) { return builder_.constant(number); }
  Value slot(unsigned index, bool wide) {
    const auto& [coefficient, imaginary] = program_.slots[index];
    if (coefficient.constant == Constants::one)
      return constant(imaginary ? coefficient.factor.imag() : coefficient.factor.real());
    return builder_.load({Source::Kind::slot, 0, static_cast<int>(index)}, wide);
  }
  static Value apply(const Instruction& instruction, Value a, Value b, Value c) {
    return operate(instruction.op, a, b, c);
  }
  void begin_call() { starts_.push_back(builder_.size()); }
  void begin_column() {
    columns_.push_back(starts_.size());
    begin_call();
  }

  Code finish(const std::vector<Value>& outputs) {
    std::vector<Result> results;
    for (const Value output : outputs) results.push_back({static_cast<int>(results.size()), output.ref});
    begin_call();
    code_ = builder_.all(std::move(results));
    pending_ = code_.live();
    for (const std::size_t span : columns_) place_span(span);
    for (const auto& [index, value] : code_.results) {
      if (value.is_zero()) continue;
      if (pending_[value.id]) place_span(span_of(value.id));
      place(value.id);
    }
    return code_.reordered(order_);
  }

 private:
  [[nodiscard]] std::size_t span_of(int id) const {
    return std::ranges::upper_bound(starts_, id) - starts_.begin() - 1;
  }

  void place(int id) {
    if (pending_[id]) order_.push_back(id);
    pending_[id] = false;
  }

  void for_each_operand(std::size_t span, int id, const auto& visit) {
    const Instruction& instruction = code_.instructions[id];
    for (const Ref operand : {instruction.a, instruction.b, instruction.c}) {
      if (operand.is_zero() || !pending_[operand.id]) continue;
      const bool is_leaf = code_.instructions[operand.id].op < Op::add;
      if (is_leaf || operand.id < starts_[span]) visit(operand.id, is_leaf);
    }
  }

  /// First the spans that it needs. Loads and constants stand just before their first use.
  void place_span(std::size_t span) {
    const auto is_due = [this](int id) { return pending_[id] && code_.instructions[id].op >= Op::add; };
    for (int id = starts_[span]; id < starts_[span + 1]; ++id) {
      if (!is_due(id)) continue;
      for_each_operand(span, id, [this](int operand, bool is_leaf) {
        if (!is_leaf) place_span(span_of(operand));
      });
    }
    for (int id = starts_[span]; id < starts_[span + 1]; ++id) {
      if (!is_due(id)) continue;
      for_each_operand(span, id, [this](int operand, bool) { place(operand); });
      place(id);
    }
  }

  const Program& program_;
  Builder builder_;
  std::vector<int> starts_ = {0};
  std::vector<std::size_t> columns_;
  Code code_;
  std::vector<bool> pending_;
  std::vector<int> order_;
};

}  // namespace

std::optional<Code> unroll(const Program& program, std::uint64_t most_operations) {
  if (most_operations == 0 || program.operations() > most_saved_by_unrolling * most_operations)
    return std::nullopt;
  Recorder recorder(program);
  std::vector<Value> inputs;
  for (int index = 0; index < program.input_count(); ++index) inputs.push_back(recorder.input(index));
  Code code = recorder.finish(Walk(program, recorder).outputs(std::move(inputs)));
  return code.operations() <= most_operations ? std::optional(std::move(code)) : std::nullopt;
}

}  // namespace feynjit
