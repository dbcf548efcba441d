#include "ir/passes/split_widths.h"

#include <algorithm>

#include "ir/program/routine_writer.h"

namespace feynjit {

WidthSplit::WidthSplit(Currents& currents) {
  for (const Line& line : currents.lines) {
    RoutineWriter writer(currents.constants, currents.rules, false);
    is_complex_.push_back(line.poles.empty() && !writer.denominator(line, writer.momentum(0)).im.is_zero());
  }
  for (int id = 0, count = static_cast<int>(currents.currents.size()); id < count && is_linear_; ++id)
    halves_.push_back(split(currents, id));
  for (const std::vector<Amplitude>& group : currents.groups) {
    for (const Amplitude& amplitude : group) {
      for (const Product& product : amplitude.products)
        is_linear_ = is_linear_ && !(halves_[product.pivot].odd && halves_[product.rest].odd);
    }
  }
}

WidthSplit::Halves WidthSplit::split(Currents& currents, int id) {
  const auto add = [&currents](Current current) {
    currents.currents.push_back(std::move(current));
    return static_cast<int>(currents.currents.size()) - 1;
  };
  const auto has_odd_part = [this](int operand) { return halves_[operand].odd.has_value(); };
  Current even = currents.currents[id], odd = even;
  odd.terms.clear();
  for (Term& term : even.terms) {
    is_linear_ = is_linear_ && std::ranges::count_if(term.operands, has_odd_part) < 2;
    if (std::ranges::any_of(term.operands, has_odd_part)) {
      for (int& operand : odd.terms.emplace_back(term).operands)
        operand = halves_[operand].odd.value_or(operand);
    }
    for (int& operand : term.operands) operand = halves_[operand].even;
  }
  if (even.line >= 0 && is_complex_[even.line]) {
    has_widths_ = true;
    is_linear_ = is_linear_ && odd.terms.empty();
    odd = even;
    for (const auto& [half, turn] :
         {std::pair(&even, Line::Turn::real), std::pair(&odd, Line::Turn::imaginary)}) {
      Line line = currents.lines[half->line];
      line.turn = turn;
      half->line = currents.number_of(line);
    }
  }
  if (odd.terms.empty()) return {id};
  return {add(std::move(even)), add(std::move(odd))};
}

std::vector<Product> WidthSplit::even(std::vector<Product> products) const {
  for (Product& product : products) {
    product.pivot = halves_[product.pivot].even;
    product.rest = halves_[product.rest].even;
  }
  return products;
}

std::vector<Product> WidthSplit::odd(const std::vector<Product>& products) const {
  std::vector<Product> kept;
  for (const Product& product : products) {
    const std::optional<int> pivot = halves_[product.pivot].odd, rest = halves_[product.rest].odd;
    if (pivot || rest)
      kept.push_back(
          {pivot.value_or(product.pivot), rest.value_or(product.rest), product.factor, product.strong_power});
  }
  return kept;
}

}  // namespace feynjit
