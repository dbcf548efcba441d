#include "kernels/emit/print_code.h"

#include <map>
#include <set>

#include <fmt/format.h>

namespace feynjit {
namespace {

using Op = Instruction::Op;

class Printer {
 public:
  Printer(const Code& code, const CodeStyle& style)
      : code_(code), style_(style), fused_(code.fused_products()) {}

  [[nodiscard]] std::string print() const {
    std::string text;
    const auto out = std::back_inserter(text);
    std::set<std::pair<int, int>> chunks;
    std::multimap<int, Result> waiting;  // for the instruction that gives them
    for (const Result& result : code_.results) {
      if (style_.operand_span != 0) waiting.emplace(result.value.id, result);
    }
    for (std::size_t id = 0; id < code_.instructions.size(); ++id) {
      const Instruction& instruction = code_.instructions[id];
      if (fused_[id] || instruction.op == Op::constant) continue;
      if (const auto [kind, number, index] = instruction.source;
          style_.chunk > 0 && instruction.op == Op::load && kind == Source::Kind::operand &&
          chunks.emplace(number, index / style_.chunk).second)
        fmt::format_to(out, "    const auto c{0}_{1} = step.load({0}, {1});\n", number, index / style_.chunk);
      fmt::format_to(out, "    const {} v{} = {};\n", type(instruction.wide), id, expression(instruction));
      while (const auto ready = waiting.extract(static_cast<int>(id)))
        text += store_in_operand(ready.mapped());
    }
    for (const auto& [id, result] : waiting) text += store_in_operand(result);
    if (style_.operand_span != 0) return text;
    for (const auto& [index, value] : code_.results) {
      const bool widens = style_.precision == Precision::fp32 && style_.wide_results && is_narrow(value);
      fmt::format_to(out, "    {}[{}] = {};\n", style_.results, index * style_.result_stride,
                     widens ? fmt::format("FJ_CONVERT(Wide, {})", operand(value, false))
                            : operand(value, style_.wide_results));
    }
    return text;
  }

 private:
  static std::string_view type(bool wide) { return wide ? "Wide" : "Real"; }

  [[nodiscard]] std::string store_in_operand(const Result& result) const {
    return fmt::format("    operands[{}][{}] = {};\n", result.index / style_.operand_span,
                       result.index % style_.operand_span * style_.operand_stride,
                       operand(result.value, false));
  }

  [[nodiscard]] bool is_narrow(Ref ref) const {
    return !ref.is_zero() && code_.instructions[ref.id].op != Op::constant &&
           !code_.instructions[ref.id].wide;
  }

  [[nodiscard]] std::string operand(Ref ref, bool wide) const {
    if (ref.is_zero()) return fmt::format("{}(0)", type(wide));
    const Instruction& instruction = code_.instructions[ref.id];
    const std::string_view sign = ref.negated ? "-" : "";
    if (instruction.op == Op::constant) {
      const Number& number = instruction.constant;
      const std::string_view form =
          style_.precision == Precision::quad ? "{0}({1}({2}.0) / {3})" : "{0}{1}({2}.0 / {3})";
      return fmt::format(fmt::runtime(number.denominator() == 1 ? "{0}{1}({2}.0)" : form), sign, type(wide),
                         number.numerator(), number.denominator());
    }
    return fused_[ref.id] ? fmt::format("{}{}", sign, expression(instruction))
                          : fmt::format("{}v{}", sign, ref.id);
  }

  [[nodiscard]] std::string load(const Instruction& instruction) const {
    const auto [kind, number, index] = instruction.source;
    if (kind == Source::Kind::input) return fmt::format("inputs[{}]", index);
    if (kind == Source::Kind::sum) return fmt::format("sums[{}]", index * style_.sum_stride);
    if (kind == Source::Kind::operand && style_.chunk > 0)
      return fmt::format("c{}_{}.number[{}]", number, index / style_.chunk, index % style_.chunk);
    if (kind == Source::Kind::operand)
      return fmt::format("operands[{}][{}]", number, index * style_.operand_stride);
    if (!style_.frozen_slots.empty())
      return fmt::format("{}({:a})", type(instruction.wide), style_.frozen_slots[index]);
    const bool wide = instruction.wide || !style_.has_narrow_slots;
    return fmt::format("{}({}[{}])", type(instruction.wide), wide ? "wide_slots" : "slots",
                       index * style_.slot_stride);
  }

  [[nodiscard]] std::string expression(const Instruction& instruction) const {
    const auto name = [&](Ref ref) { return operand(ref, instruction.wide); };
    const Ref a = instruction.a, b = instruction.b;
    switch (instruction.op) {
      case Op::add:
        return fmt::format("{} {} {}", name(a), b.negated ? '-' : '+', name({b.id, false}));
      case Op::multiply:
        return fmt::format("{} * {}", name(a), name(b));
      case Op::divide:
        return fmt::format("{} / {}", name(a), name(b));
      case Op::root:
        return fmt::format("square_root({})", name(a));
      case Op::select:
        return fmt::format("if_positive({}, {}, {})", name(a), name(b), name(instruction.c));
      case Op::narrow:
        return fmt::format("FJ_CONVERT(Real, {})", name(a));
      case Op::exponential:
        return fmt::format("exponential({})", name(a));
      case Op::logarithm:
        return fmt::format("logarithm({})", name(a));
      case Op::sine:
        return fmt::format("sine({})", name(a));
      case Op::cosine:
        return fmt::format("cosine({})", name(a));
      case Op::hold:
        return name(a);
      case Op::angle:
        return fmt::format("angle({}, {})", name(a), name(b));
      default:
        return load(instruction);
    }
  }

  const Code& code_;
  const CodeStyle& style_;
  std::vector<bool> fused_;
};

}  // namespace

std::string print_code(const Code& code, const CodeStyle& style) { return Printer(code, style).print(); }

}  // namespace feynjit
