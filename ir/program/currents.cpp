#include "ir/program/currents.h"

#include <fmt/format.h>

namespace feynjit {
namespace {

std::string power_text(int strong_power) {
  return strong_power == 0 ? "" : fmt::format(" g^{}", strong_power);
}

std::string to_text(const WeightedRule& action, const Constants& constants) {
  return fmt::format("{}{} r{}", constants.to_text(action.coefficient), power_text(action.strong_power),
                     action.rule);
}

std::string to_text(const std::vector<WeightedRule>& sum, const Constants& constants) {
  std::vector<std::string> terms;
  for (const WeightedRule& action : sum) terms.push_back(to_text(action, constants));
  return fmt::format("({})", fmt::join(terms, " + "));
}

std::string to_text(const Current& current, const Currents& all) {
  std::vector<int> legs = members(current.legs);
  for (int& leg : legs) ++leg;
  std::string text = fmt::format("{{{}}} {} x {}", fmt::join(legs, ","), all.state_count(current.legs),
                                 current.shape.text(component_count(current.spin)));
  if (current.terms.empty()) {
    return text + fmt::format(" = external, helicity {}\n", fmt::join(current.external.helicities, " "));
  }
  text += current.line < 0 ? " =\n" : fmt::format(" = l{} of\n", current.line);
  for (const Term& term : current.terms) {
    text +=
        fmt::format("  + {}(j{})\n", to_text(term.action, all.constants), fmt::join(term.operands, ", j"));
  }
  return text;
}

}  // namespace

std::uint64_t Currents::state_count(LegSet set) const {
  std::uint64_t count = 1;
  for (; set != 0; set &= set - 1) count *= states[std::countr_zero(set)];
  return count;
}

std::vector<Shape> Currents::shapes_of(const std::vector<int>& ids) const {
  std::vector<Shape> shapes;
  shapes.reserve(ids.size());
  for (const int id : ids) shapes.push_back(currents[id].shape);
  return shapes;
}

std::uint64_t Currents::cells() const {
  std::uint64_t count = 0;
  for (const Current& current : currents) count += state_count(current.legs) * current.shape.size();
  return count;
}

std::uint64_t Currents::least_operations() const {
  std::uint64_t products = 0;
  for (const std::vector<Amplitude>& group : groups) {
    for (const Amplitude& amplitude : group) products += amplitude.products.size();
  }
  return products * state_count(first_legs(static_cast<int>(legs.size())));
}

std::string to_text(const Currents& currents, const Model& model) {
  std::string text;
  for (std::size_t leg = 0; leg < currents.legs.size(); ++leg) {
    text += fmt::format("leg {} = particle {} of the card\n", leg + 1, currents.legs[leg].position + 1);
  }
  text += currents.constants.to_text(model);
  for (std::size_t id = 0; id < currents.rules.size(); ++id)
    text += fmt::format("r{} = {}\n", id, to_text(currents.rules[id]));
  for (std::size_t id = 0; id < currents.lines.size(); ++id) {
    const Line& line = currents.lines[id];
    text +=
        fmt::format("l{} = {} / {}^{}\n", id,
                    line.helicities.empty() ? to_text(line.numerator, currents.constants)
                                            : fmt::format("helicities({})", fmt::join(line.helicities, " ")),
                    to_text(line.denominator, currents.constants), line.denominator_power);
  }
  for (std::size_t id = 0; id < currents.currents.size(); ++id) {
    text += fmt::format("j{} {}", id, to_text(currents.currents[id], currents));
  }
  text += fmt::format("common factor {}{}\n", currents.common_factor.text(),
                      power_text(currents.common_strong_power));
  for (std::size_t group = 0; group < currents.groups.size(); ++group) {
    text += fmt::format("group {}\n", group + 1);
    for (const Amplitude& amplitude : currents.groups[group]) {
      text += fmt::format("  {}, sector {}, class {}\n",
                          to_text(currents.flows[amplitude.flow], currents.representations), amplitude.sector,
                          amplitude.order_class);
      for (const Product& product : amplitude.products) {
        text += fmt::format("    + {}{} j{} . j{}\n", product.factor.text(), power_text(product.strong_power),
                            product.pivot, product.rest);
      }
    }
  }
  return text;
}

}  // namespace feynjit
