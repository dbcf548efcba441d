#include "ir/passes/current_pool.h"

#include <algorithm>

#include "ir/program/routine_writer.h"

namespace feynjit {

int CurrentPool::add_external(int leg, const StateRequest& request, const Coefficient& mass) {
  RoutineWriter writer(constants_, book_.rules(), false);
  Shape shape;
  for (const Field& state :
       particle_states(writer.builder(), request, writer.input_momentum(0), writer.coefficient(mass).re)) {
    shape = shape | Shape::of(state);
  }
  // A stored zero costs little, and lets external vectors share routines with internal ones.
  if (is_vector_or_tensor(request.spin)) shape = shape.with_real_parts(component_count(request.spin));
  return currents_.intern(
      {.legs = only(leg), .spin = request.spin, .external = request, .mass = mass, .shape = shape});
}

void CurrentPool::sort(std::vector<Contribution>& contributions) {
  std::ranges::sort(contributions, {}, [](const Contribution& c) {
    return std::tie(c.target, c.operands, c.strong_power, c.orientation);
  });
}

void CurrentPool::add_terms(Current& current, std::span<const Contribution> same_operands) {
  RuleBook::Mixture mixture;
  for (const Contribution& contribution : same_operands) {
    if (mixture.empty() || mixture.back().first != contribution.orientation)
      mixture.emplace_back(contribution.orientation, 0);
    mixture.back().second = mixture.back().second + contribution.weight;
  }
  std::erase_if(mixture, [](const auto& entry) { return entry.second.is_zero(); });
  if (mixture.empty()) return;
  const Number scale = mixture[0].second;
  for (auto& [orientation, weight] : mixture) weight = weight / scale;

  const std::vector<int>& operands = operand_lists_[same_operands[0].operands];
  std::vector<Shape> shapes;
  shapes.reserve(operands.size());
  for (const int operand : operands) shapes.push_back(currents_[operand].shape);
  for (WeightedRule action : book_.expand(mixture)) {
    const Shape shape = book_.result_shape(action.rule, shapes);
    if (shape.is_zero()) continue;
    action.coefficient.factor = action.coefficient.factor * scale;
    action.strong_power += same_operands[0].strong_power;
    current.terms.push_back({action, operands});
    // Relative to the first term, whose factor will be taken out.
    const Number relative = action.coefficient.factor / current.terms[0].action.coefficient.factor;
    current.sum_shape =
        current.sum_shape | shape.times(constants_.parts({action.coefficient.constant, relative}));
  }
}

std::optional<ScaledCurrent> CurrentPool::add_sum(Current current,
                                                  std::span<const Contribution> contributions) {
  for (auto first = contributions.begin(), last = first; first != contributions.end(); first = last) {
    while (last != contributions.end() && last->operands == first->operands &&
           last->strong_power == first->strong_power)
      ++last;
    add_terms(current, {first, last});
  }
  if (current.terms.empty()) return std::nullopt;

  ScaledCurrent scaled{.factor = current.terms[0].action.coefficient.factor, .strong_power = INT32_MAX};
  if (!current.sum_shape.parts().re) {
    scaled.factor = scaled.factor * Number::i();
    current.sum_shape = current.sum_shape.times({false, true});
  }
  for (const Term& term : current.terms)
    scaled.strong_power = std::min(scaled.strong_power, term.action.strong_power);
  for (Term& term : current.terms) {
    term.action.coefficient.factor = term.action.coefficient.factor / scaled.factor;
    term.action.strong_power -= scaled.strong_power;
  }
  current.shape = current.sum_shape;
  if (current.line >= 0) {
    current.shape = book_.propagated_shape(current.line, current.spin, current.sum_shape);
    if (current.shape.is_zero()) return std::nullopt;
    scaled.factor = scaled.factor * Number::i();
  }
  scaled.current = currents_.intern(std::move(current));
  return scaled;
}

}  // namespace feynjit
