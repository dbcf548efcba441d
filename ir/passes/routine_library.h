// The routines of a program: one for each kind of step, however many steps of that kind there are.
#pragma once

#include <map>

#include "ir/program/density.h"
#include "ir/program/program.h"

namespace feynjit {

class RoutineLibrary {
 public:
  /// A routine with its slots.
  struct Use {
    unsigned head = 0;
    std::uint64_t operations = 0;
    /// Of the fixed operands on offer, by their numbers from 0, those that the routine reads.
    std::vector<int> fixed;
    int size = 0;  ///< of what a seed writes for each state
    int kind = 0;  ///< of a term or a product; two that differ only by their signs have opposite ones
  };

  RoutineLibrary(const Currents& currents, const Program& program);

  Use external(const Current& current);
  Use momentum();
  Use denominator(int line);
  Use strong_power(int exponent);
  /// On offer: the momentum of each operand, then the power of g_s.
  const Use& term(const Term& term, Shape sum);
  /// On offer: the momentum, then the denominator.
  const Use& finish(const Current& current);
  /// On offer: the power of g_s. Bit k of `tile_in_pivot` says which side has the tile's k-th leg.
  const Use& product(const Product& product, int tile_legs, unsigned tile_in_pivot, Parts parts);
  /// Adds `states` consecutive states of two currents of these shapes. Gives the shape of the sum too.
  const std::pair<Use, Shape>& density(const DensityPart& part, bool is_amputated,
                                       std::array<Shape, 2> shapes, int states);
  /// On offer: the pivot's part, the rest's, and the power of g_s.
  const Use& density_product(const DensityPart& part, std::array<Shape, 2> shapes, const Number& factor,
                             bool has_power);
  Code normalisation(const Number& factor);
  /// The head of a routine that spreads `size` sums of a term or a product, and its kind: `kind` or the
  /// opposite.
  std::pair<unsigned, int> spreading(unsigned head, int kind, bool is_product, int size);
  [[nodiscard]] bool copies_sums(unsigned finish) const {
    return finishes_[routine_of(finish)].copies_sums();
  }

  // For routines that are written elsewhere, with fixed operands alone.
  RoutineWriter writer() const;
  /// The inverse of a line's denominator, as operand 1.
  Complex load_denominator(RoutineWriter& writer, int line) const;
  Use add_term(RoutineWriter& writer, std::vector<Result> results);
  Use add_finish(RoutineWriter& writer, const std::vector<Value>& numbers, int sums);

  void move_to(Program& program) &&;

 private:
  /// `routine` has all but its code and its fixed operands.
  Use add(Interner<Routine>& family, RoutineWriter& writer, std::vector<Result> results, Routine routine);
  Use add_seed(RoutineWriter& writer, const std::vector<std::vector<Value>>& states);
  Use with_kind(Use use, const auto& uses, const auto& opposite);
  unsigned first_slot(const std::vector<Slot>& slots);
  [[nodiscard]] bool is_scaled() const { return has_single(precision_); }
  Value energy_scale(RoutineWriter& writer) const;

  const Currents& currents_;
  Precision precision_;
  Layout layout_;
  bool is_crossable_;
  Interner<Routine> seeds_, terms_, finishes_, products_;
  std::vector<Slot> slots_;
  std::map<std::vector<Slot>, unsigned> first_slots_;
  std::map<std::tuple<int, Coefficient, bool, Shape, std::vector<Shape>>, Use> term_uses_;
  std::map<std::tuple<int, Spin, Shape>, Use> finish_uses_;
  std::map<std::tuple<Spin, Shape, Shape, unsigned, Number, bool>, Use> product_uses_;
  std::map<std::tuple<DensityPart, bool, std::array<Shape, 2>, int>, std::pair<Use, Shape>> density_uses_;
  std::map<std::tuple<DensityPart, std::array<Shape, 2>, Number, bool>, Use> density_product_uses_;
  std::map<int, std::pair<unsigned, int>> spreading_;
  int kinds_ = 0;
};

}  // namespace feynjit
