// The colour tensors whose coefficients a program computes, and their overlaps.
#pragma once

#include "ir/algebra/colour.h"

namespace feynjit {

/// The numbers that relabelling the legs gives the members of a basis.
using Permutation = std::vector<int>;

class ColourBasis {
 public:
  /// Unless `tensors` is empty, each flow stands for one: see Currents::tensors.
  ColourBasis(const std::vector<ColourFlow>& flows, const std::vector<ColourSumOfFlows>& tensors,
              Representations legs);

  [[nodiscard]] std::size_t size() const { return flows_.size(); }
  [[nodiscard]] Representations legs() const { return legs_; }
  /// None unless giving the slots these new numbers maps the basis onto itself.
  [[nodiscard]] std::optional<Permutation> action_of(const Permutation& slots) const;
  /// The actions of swaps of legs and of charge conjugation, as far as they have any.
  [[nodiscard]] const std::vector<Permutation>& swaps() const { return swaps_; }
  /// Times `denominator`.
  [[nodiscard]] std::int64_t overlap(int a, int b) const;
  [[nodiscard]] std::int64_t denominator() const { return overlap_denominator(legs_) * scale_ * scale_; }

 private:
  [[nodiscard]] std::vector<std::int64_t> overlaps_with(int member) const;
  void fill_matrix();

  Interner<ColourFlow> flows_;
  const std::vector<ColourSumOfFlows>& tensors_;
  Representations legs_;
  std::vector<Permutation> swaps_;
  std::int64_t scale_ = 1;                         // makes the tensors' factors whole
  std::vector<std::vector<std::int64_t>> matrix_;  // only of tensors
};

Permutation identity(std::size_t size);
void swap_legs(Permutation& slots, std::size_t a, std::size_t b);

}  // namespace feynjit
