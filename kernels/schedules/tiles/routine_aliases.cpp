#include "kernels/schedules/tiles/routine_aliases.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace feynjit::tiles {
namespace {

/// A routine is a polynomial, and two are taken to be equal if they agree at a pseudo-random point modulo
/// 2^64. What is no polynomial gets a hash of its arguments, so it equals only itself.
class Fingerprint {
 public:
  Fingerprint(const Routine& routine, const std::vector<int>& places, int flipped = -1) : routine_(routine) {
    for (const Instruction& instruction : routine.code.instructions) {
      const auto [kind, operand, index] = instruction.source;
      if (instruction.op != Instruction::Op::load) {
        values_.push_back(evaluate(instruction));
      } else if (kind == Source::Kind::operand) {
        const std::uint64_t number = point(kind, places[operand], index);
        values_.push_back(operand == flipped ? -number : number);
      } else {
        values_.push_back(point(kind, 0, index));
      }
    }
  }

  /// Of what the routine adds to each sum.
  [[nodiscard]] std::vector<std::uint64_t> key(bool negated) const {
    std::vector<std::uint64_t> numbers = {hash_of(routine_.mapped, routine_.fixed)};
    for (const auto& [index, result] : routine_.code.results) {
      const std::uint64_t added = value(result) - point(Source::Kind::sum, 0, index);
      numbers.insert(numbers.end(), {static_cast<std::uint64_t>(index), negated ? -added : added});
    }
    return numbers;
  }

 private:
  static std::uint64_t point(Source::Kind kind, int operand, int index) {
    return mix(hash_of(kind, operand, index), 1) | 1U;
  }

  [[nodiscard]] std::uint64_t value(Ref ref) const {
    if (ref.is_zero()) return 0;
    return ref.negated ? -values_[ref.id] : values_[ref.id];
  }

  [[nodiscard]] std::uint64_t evaluate(const Instruction& instruction) const {
    const std::uint64_t a = value(instruction.a), b = value(instruction.b);
    const Number& number = instruction.constant;
    switch (instruction.op) {
      case Instruction::Op::constant:
        return number.denominator() == 1 ? number.numerator() : hash_of(number) | 1U;
      case Instruction::Op::add:
        return a + b;
      case Instruction::Op::multiply:
        return a * b;
      default:
        return hash_of(instruction.op, a, b, value(instruction.c)) | 1U;
    }
  }

  const Routine& routine_;
  std::vector<std::uint64_t> values_;
};

/// The mapped operands among themselves, and the fixed ones too, unless they are too many. The identity is
/// the first.
std::vector<std::vector<int>> operand_orders(const Routine& routine) {
  constexpr int most_operands = 7;
  std::vector<int> places(routine.mapped + routine.fixed);
  std::iota(places.begin(), places.end(), 0);
  if (places.size() > most_operands || std::max(routine.mapped, routine.fixed) > 4) return {places};
  std::vector<std::vector<int>> orders;
  const auto middle = places.begin() + routine.mapped;
  for (bool has_more = true; has_more;) {
    orders.push_back(places);
    has_more = std::next_permutation(middle, places.end()) || std::next_permutation(places.begin(), middle);
  }
  return orders;
}

}  // namespace

std::vector<RoutineAliases> find_aliases(const std::vector<Routine>& family) {
  std::map<std::vector<std::uint64_t>, int> models;
  std::vector<RoutineAliases> all;
  for (const Routine& routine : family) {
    const std::vector<std::vector<int>> orders = operand_orders(routine);
    const Fingerprint own(routine, orders[0]);
    const int id = static_cast<int>(all.size());
    RoutineAliases& found = all.emplace_back();
    for (int k = 0; k < routine.mapped + routine.fixed; ++k)
      found.odd_operands |= Fingerprint(routine, orders[0], k).key(true) == own.key(false) ? 1U << k : 0;
    while (found.aliases.empty()) {
      for (const std::vector<int>& places : orders) {
        const Fingerprint print(routine, places);
        for (const bool negated : {false, true}) {
          const auto model = models.find(print.key(negated));
          if (model != models.end() && (!negated || found.odd_operands != 0))
            found.aliases.push_back({model->second, places, negated});
        }
      }
      if (found.aliases.empty()) models.emplace(own.key(false), id);
    }
  }
  return all;
}

}  // namespace feynjit::tiles
