#include "ir/program/code.h"

#include <array>

namespace feynjit {

using Op = Instruction::Op;

namespace {

std::vector<int> count_uses(const Code& code) {
  const auto& [instructions, results] = code;
  std::vector<int> uses(instructions.size());
  for (const Instruction& instruction : instructions) {
    for (const Ref operand : {instruction.a, instruction.b, instruction.c}) {
      if (!operand.is_zero()) ++uses[operand.id];
    }
  }
  for (const Result& result : results) {
    if (!result.value.is_zero()) ++uses[result.value.id];
  }
  return uses;
}

}  // namespace

void Code::absorb_signs() {
  const std::vector<int> uses = count_uses(*this);
  for (Result& result : results) {
    if (!result.value.negated || uses[result.value.id] != 1) continue;
    Instruction& maker = instructions[result.value.id];
    if (maker.op != Op::add && maker.op != Op::multiply) continue;
    maker.a.negated = !maker.a.negated;
    if (maker.op == Op::add) maker.b.negated = !maker.b.negated;
    result.value.negated = false;
  }
}

std::vector<bool> Code::fused_products() const {
  const std::vector<int> uses = count_uses(*this);
  std::vector<bool> fused(instructions.size());
  for (const Instruction& instruction : instructions) {
    if (instruction.op != Op::add) continue;
    for (const Ref operand : {instruction.b, instruction.a}) {
      if (instructions[operand.id].op != Op::multiply || uses[operand.id] != 1) continue;
      fused[operand.id] = true;
      break;
    }
  }
  return fused;
}

int Code::cells_read(int operand) const {
  int end = 1;
  for (const Instruction& instruction : instructions) {
    const auto [kind, number, index] = instruction.source;
    if (instruction.op == Instruction::Op::load && kind == Source::Kind::operand && number == operand)
      end = std::max(end, index + 1);
  }
  return end;
}

std::uint64_t Code::operations() const {
  const std::vector<bool> fused = fused_products();
  std::uint64_t count = 0;
  for (std::size_t id = 0; id < instructions.size(); ++id) {
    if (instructions[id].op >= Op::add && !fused[id]) ++count;
  }
  return count;
}

Code Code::reordered(const std::vector<int>& order) const {
  std::vector<int> new_id(instructions.size(), -1);
  const auto rename = [&](Ref& ref) {
    if (ref.is_zero()) return;
    ref.id = new_id[ref.id];
    FJ_CHECK(ref.id >= 0);
  };
  Code code{{}, results};
  code.instructions.reserve(order.size());
  for (const int id : order) {
    Instruction& instruction = code.instructions.emplace_back(instructions[id]);
    for (Ref* operand : {&instruction.a, &instruction.b, &instruction.c}) rename(*operand);
    new_id[id] = static_cast<int>(code.instructions.size()) - 1;
  }
  for (Result& result : code.results) rename(result.value);
  return code;
}

std::vector<bool> Code::live() const {
  std::vector<bool> live(instructions.size());
  for (const Result& result : results) {
    if (!result.value.is_zero()) live[result.value.id] = true;
  }
  for (std::size_t id = instructions.size(); id-- > 0;) {
    if (!live[id]) continue;
    for (const Ref operand : {instructions[id].a, instructions[id].b, instructions[id].c}) {
      if (!operand.is_zero()) live[operand.id] = true;
    }
  }
  return live;
}

std::string to_text(const Code& code) {
  constexpr std::array<std::string_view, 14> ops = {"",     "",       "add",    "multiply",    "divide",
                                                    "root", "select", "narrow", "exponential", "logarithm",
                                                    "sine", "cosine", "angle",  "hold"};
  constexpr std::array<std::string_view, 4> sources = {"input", "slot", "sum", "operand"};
  const auto name = [](Ref ref) {
    return ref.is_zero() ? "0" : fmt::format("{}%{}", ref.negated ? "-" : "", ref.id);
  };
  std::string text;
  for (std::size_t id = 0; id < code.instructions.size(); ++id) {
    const auto& [op, wide, a, b, c, constant, source] = code.instructions[id];
    text += fmt::format("  %{} = {}{}", id, wide ? "wide " : "", ops[static_cast<std::size_t>(op)]);
    if (op == Op::constant) {
      text += constant.text();
    } else if (op == Op::load) {
      text += fmt::format("{}{}[{}]", sources[static_cast<std::size_t>(source.kind)],
                          source.kind == Source::Kind::operand ? std::to_string(source.operand) : "",
                          source.index);
    } else {
      text += " " + name(a);
      if (op < Op::root || op == Op::select || op == Op::angle) text += ", " + name(b);
      if (op == Op::select) text += ", " + name(c);
    }
    text += '\n';
  }
  for (const Result& result : code.results)
    text += fmt::format("  result[{}] = {}\n", result.index, name(result.value));
  return text;
}

}  // namespace feynjit
