#include "ir/program/currents.h"

#include <algorithm>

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

std::string to_text(const Line& line, const Constants& constants) {
  constexpr std::array kinds = {"sum", "first of the rotated", "second of the rotated", "real part of ",
                                "imaginary part of "};
  std::vector<std::string> poles;
  for (const Line& pole : line.poles) poles.push_back(to_text(pole, constants));
  if (!poles.empty()) {
    return fmt::format("{} {}({})", constants.to_text(line.residue),
                       kinds[static_cast<std::size_t>(line.turn)], fmt::join(poles, ", "));
  }
  std::string numerator =
      line.numerator.empty() ? constants.to_text(line.residue) : to_text(line.numerator, constants);
  if (!line.helicities.empty()) numerator = fmt::format("helicities({})", fmt::join(line.helicities, " "));
  return fmt::format("{} / {}{}^{}", numerator,
                     line.turn == Line::Turn::none ? "" : kinds[static_cast<std::size_t>(line.turn)],
                     to_text(line.denominator, constants), line.denominator_power);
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

int Currents::number_of(const Line& line) {
  const auto number = static_cast<int>(std::ranges::find(lines, line) - lines.begin());
  if (std::cmp_equal(number, lines.size())) lines.push_back(line);
  return number;
}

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
    text += fmt::format("l{} = {}\n", id, to_text(currents.lines[id], currents.constants));
  }
  for (std::size_t id = 0; id < currents.currents.size(); ++id) {
    text += fmt::format("j{} {}", id, to_text(currents.currents[id], currents));
  }
  text += fmt::format("common factor {}{}\n", currents.common_factor.text(),
                      power_text(currents.common_strong_power));
  if (currents.multiplicity > 1) text += fmt::format("each square counts {} times\n", currents.multiplicity);
  for (const ColourSumOfFlows& tensor : currents.tensors) {
    text += to_text(tensor[0].flow, currents.representations) + " stands for";
    for (const auto& [flow, factor] : tensor)
      text += fmt::format(" + {} {}", factor.text(), to_text(flow, currents.representations));
    text += '\n';
  }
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
