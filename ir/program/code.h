// Straight-line arithmetic on real numbers: the lowest level of the IR.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/algebra/hash.h"
#include "ir/algebra/number.h"

namespace feynjit {

/// Zero, or an instruction's result with a sign. Signs cost nothing in a fused multiply-add.
struct Ref {
  int id = -1;
  bool negated = false;

  [[nodiscard]] bool is_zero() const { return id < 0; }
  auto operator<=>(const Ref&) const = default;
  [[nodiscard]] std::size_t hash() const { return 2 * id + (negated ? 1 : 0); }
};

/// A number that the code's caller provides.
struct Source {
  enum class Kind : std::uint8_t {
    input,    ///< of the event, in double precision
    slot,     ///< the same for all events
    sum,      ///< an accumulator, which the code's results then replace
    operand,  ///< a cell of the current, momentum or other value number `operand`
  };
  Kind kind = Kind::input;
  int operand = 0, index = 0;

  bool operator==(const Source&) const = default;
};

struct Instruction {
  enum class Op : std::uint8_t {
    constant,
    load,
    add,
    multiply,
    divide,
    root,
    select,  ///< a > 0 ? b : c
    narrow,
    exponential,
    logarithm,
    sine,
    cosine,
    angle,  ///< the phase of b + i a
    hold,   ///< a, but with no derivative
  };
  Op op = Op::constant;
  bool wide = false;  ///< double precision, in code whose other numbers are single
  Ref a, b, c;
  Number constant;
  Source source;

  bool operator==(const Instruction&) const = default;
  [[nodiscard]] std::size_t hash() const {
    return hash_of(op, a, b, c, constant, source.kind, source.operand, source.index);
  }
};

struct Result {
  int index = 0;
  Ref value;

  bool operator==(const Result&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(index, value); }
};

struct Code {
  std::vector<Instruction> instructions;  ///< each after its operands
  std::vector<Result> results;

  /// For each instruction, whether it is a product that only one sum uses, and so fuses with it.
  [[nodiscard]] std::vector<bool> fused_products() const;
  /// Arithmetic instructions, with a fused multiply-add as one.
  [[nodiscard]] std::uint64_t operations() const;
  /// From the start of an operand to the end of the last cell that is loaded; at least one.
  [[nodiscard]] int cells_read(int operand) const;
  /// The instructions listed in `order`, which must hold each one's operands before it.
  [[nodiscard]] Code reordered(const std::vector<int>& order) const;
  /// Moves the sign of a result into the sum or product that makes it, where it costs nothing.
  void absorb_signs();
  /// Whether the results depend on each instruction.
  [[nodiscard]] std::vector<bool> live() const;

  bool operator==(const Code&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(instructions, results); }
};

std::string to_text(const Code& code);

}  // namespace feynjit
