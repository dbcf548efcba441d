#include "kernels/schedules/tiles/move_code.h"

#include "ir/program/builder.h"

namespace feynjit::tiles {
namespace {

/// The bits of `state` that are in `bits`, side by side.
int gathered(unsigned state, unsigned bits) {
  int own = 0;
  for (int next = 0; const int bit : members(bits)) own |= static_cast<int>(state >> bit & 1U) << next++;
  return own;
}

class MoveWriter {
 public:
  MoveWriter(const Move& move, const Program& program)
      : move_(move),
        code_(routine_behind(move, program)->code),
        builder_(program.precision == Precision::fp32),
        values_(move.states, std::vector<Value>(code_.instructions.size())) {
    int first_entry = move.first_operand_entry();
    for (const Move::Operand& operand : move.operands)
      first_entries_.push_back(std::exchange(first_entry, first_entry + operand.fields()));
  }

  // A product goes component by component through all states, and the rest state by state: either way few
  // numbers are alive beside the sums.
  Code write() && {
    const int size = static_cast<int>(code_.instructions.size());
    for (int k = 0; k < size * move_.states; ++k) {
      const bool across = move_.kind == Move::Kind::product;
      const int state = across ? k % move_.states : k / size, id = across ? k / move_.states : k % size;
      values_[state][id] = copy(code_.instructions[id], state);
    }
    std::vector<Result> results;
    const int stride = move_.size > 0 ? move_.size : move_.sums;
    for (int state = 0; state < move_.states; ++state) {
      for (const auto& [index, result] : code_.results)
        results.push_back({state * stride + index, value(result, state).ref});
    }
    return builder_.finish(std::move(results));
  }

 private:
  [[nodiscard]] Value value(Ref ref, int state) const {
    if (ref.is_zero()) return {};
    return ref.negated ? -values_[state][ref.id] : values_[state][ref.id];
  }

  [[nodiscard]] Source source_for(Source source, int state) const {
    if (source.kind == Source::Kind::sum) source.index += state * move_.sums;
    if (source.kind != Source::Kind::operand) return source;
    const auto [bits, size, span] = move_.operands[source.operand];
    return {source.kind, first_entries_[source.operand] + gathered(state, bits) * span + source.index / size,
            source.index % size};
  }

  Value copy(const Instruction& instruction, int state) {
    if (instruction.op == Instruction::Op::constant) return builder_.constant(instruction.constant);
    if (instruction.op == Instruction::Op::load)
      return builder_.load(source_for(instruction.source, state), instruction.wide);
    return operate(instruction.op, value(instruction.a, state), value(instruction.b, state),
                   value(instruction.c, state));
  }

  const Move& move_;
  const Code& code_;
  Builder builder_;
  std::vector<std::vector<Value>> values_;  // by state
  std::vector<int> first_entries_;          // by operand
};

}  // namespace

Code move_code(const Move& move, const Program& program) { return MoveWriter(move, program).write(); }

}  // namespace feynjit::tiles
