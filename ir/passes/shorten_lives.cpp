#include "ir/passes/shorten_lives.h"

#include <algorithm>
#include <set>
#include <utility>

namespace feynjit {
namespace {

/// A constant takes no register, and a product that fuses with a sum is part of that. All else is a
/// statement.
class Statements {
 public:
  explicit Statements(const Code& code)
      : code_(code), fused_(code.fused_products()), operands_(fused_.size()), users_(fused_.size()) {
    for (int id = 0; std::cmp_less(id, fused_.size()); ++id) {
      if (fused_[id] || is_constant(id)) continue;
      add_operands(id, id);
      order_.push_back(id);
    }
  }

  /// Puts off each statement that makes no more than one further number alive until just before its use.
  void sink() {
    std::vector<char> is_alive(fused_.size());
    std::ranges::reverse(order_);
    const auto is_free = [&](int id) {
      return std::ranges::count_if(operands_[id], [&](int k) { return is_alive[k] == 0; }) <= 1;
    };
    go_through(users_, operands_, is_free,
               [&](int operand) { return std::exchange(is_alive[operand], 1) == 0; });
    std::ranges::reverse(order_);
  }

  /// Brings forward each statement that is the last to use some number.
  void hoist() {
    std::vector<std::size_t> uses_left;
    for (const std::vector<int>& users : users_) uses_left.push_back(users.size());
    const auto is_free = [&](int id) {
      return std::ranges::any_of(operands_[id], [&](int k) { return uses_left[k] == 1; });
    };
    go_through(operands_, users_, is_free, [&](int operand) { return --uses_left[operand] == 1; });
  }

  [[nodiscard]] Code code() const {
    std::vector<int> all;
    for (int id = 0; std::cmp_less(id, fused_.size()); ++id) {
      if (is_constant(id)) all.push_back(id);
    }
    for (const int id : order_) {
      for (const Ref ref : {code_.instructions[id].a, code_.instructions[id].b}) {
        if (!ref.is_zero() && fused_[ref.id]) all.push_back(ref.id);
      }
      all.push_back(id);
    }
    return code_.reordered(all);
  }

 private:
  using Edges = std::vector<std::vector<int>>;

  [[nodiscard]] bool is_constant(int id) const {
    return code_.instructions[id].op == Instruction::Op::constant;
  }

  void add_operands(int statement, int id) {
    const Instruction& instruction = code_.instructions[id];
    for (const Ref ref : {instruction.a, instruction.b, instruction.c}) {
      if (ref.is_zero() || is_constant(ref.id) || std::ranges::count(operands_[statement], ref.id) > 0)
        continue;
      if (fused_[ref.id]) {
        add_operands(statement, ref.id);
      } else {
        operands_[statement].push_back(ref.id);
        users_[ref.id].push_back(statement);
      }
    }
  }

  /// Keeps the order, but takes a free statement as soon as those `before` it are done. `use(operand)` says
  /// whether other users of it may have become free.
  void go_through(const Edges& before, const Edges& after, const auto& is_free, const auto& use) {
    std::vector<std::size_t> places(fused_.size()), waits(fused_.size());
    std::set<std::pair<bool, std::size_t>> ready;  // the free ones first
    const auto offer = [&](int id) {
      ready.erase({true, places[id]});
      ready.emplace(!is_free(id), places[id]);
    };
    for (std::size_t place = 0; const int id : order_) {
      places[id] = place++;
      waits[id] = before[id].size();
      if (waits[id] == 0) offer(id);
    }
    std::vector<int> order;
    while (!ready.empty()) {
      const int id = order.emplace_back(order_[ready.extract(ready.begin()).value().second]);
      for (const int operand : operands_[id]) {
        if (!use(operand)) continue;
        for (const int user : users_[operand]) {
          if (ready.contains({true, places[user]})) offer(user);
        }
      }
      for (const int next : after[id]) {
        if (--waits[next] == 0) offer(next);
      }
    }
    order_ = std::move(order);
  }

  const Code& code_;
  std::vector<bool> fused_;
  Edges operands_, users_;
  std::vector<int> order_;
};

}  // namespace

Code shorten_lives(const Code& code) {
  Statements statements(code);
  for (int round = 0; round < 2; ++round) {
    statements.sink();
    statements.hoist();
  }
  return statements.code();
}

}  // namespace feynjit
