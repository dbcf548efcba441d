// SU(3) tensors as networks of fundamental lines: every index is an end, and every delta a wire.
#pragma once

#include <array>
#include <cstdint>

#include "ir/algebra/legs.h"

namespace feynjit {

constexpr int colours = 3;

class Wiring {
 public:
  static constexpr int capacity = 192, max_epsilons = 10;
  struct Epsilon {
    std::array<std::uint8_t, 3> ends;
    bool bar;
  };

  /// The first of `count` new ends, which have no wire yet.
  int add_ends(int count);
  void connect(int a, int b) {
    partner_[a] = b;
    partner_[b] = a;
  }
  /// Three new ends, in the order of the tensor's indices.
  int add_epsilon(bool bar);
  /// Sums over the index shared by two ends, which then are gone. A closed loop is counted.
  void glue(int a, int b) {
    if (partner_[a] == b) {
      ++loops_;
    } else {
      connect(partner_[a], partner_[b]);
    }
  }

  [[nodiscard]] int partner(int end) const { return partner_[end]; }
  /// The tensor is that of the remaining wires, times colours^loops.
  [[nodiscard]] int loops() const { return loops_; }
  [[nodiscard]] std::span<const Epsilon> epsilons() const { return {epsilons_.data(), epsilon_count_}; }

  /// Writes each product of an epsilon and its conjugate as a determinant of deltas.
  /// Calls `visit(wiring, sign)` for each term; none has both kinds left.
  template <class Visit>
  void expand_epsilons(Visit&& visit, int sign = 1) const {
    for (int other = 1; other < epsilon_count_; ++other) {
      if (epsilons_[other].bar == epsilons_[0].bar) continue;
      for (int permutation = 0; permutation < 6; ++permutation) {
        with_epsilons_glued(other, permutation).expand_epsilons(visit, permutation < 3 ? sign : -sign);
      }
      return;
    }
    visit(*this, sign);
  }

 private:
  /// Glues the first epsilon to `other`. Permutations 0 to 2 are even, and 3 to 5 odd.
  [[nodiscard]] Wiring with_epsilons_glued(int other, int permutation) const;

  std::array<std::uint8_t, capacity> partner_{};
  std::array<Epsilon, max_epsilons> epsilons_{};
  std::uint8_t ends_ = 0, epsilon_count_ = 0, loops_ = 0;
};

}  // namespace feynjit
