#include "service/tools/reweight/launch_points.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "ir/support/text.h"

namespace feynjit::reweight {
namespace {

bool is_input(const Parameter& parameter) { return parameter.role == Parameter::Role::input; }

/// `words` follow a block's name: codes, "all", or the name of a parameter or a particle.
bool is_meant(const Parameter& parameter, std::span<const std::string> words, const Model& model) {
  if (words.size() == 1) {
    const std::string word = lower_case(words[0]);
    if (word == "all") return is_input(parameter);
    if (word == lower_case(parameter.name)) return true;
    const auto particle = parse_int(word) ? std::nullopt : model.find_particle(words[0]);
    if (particle && (parameter.block == "mass" || parameter.block == "decay"))
      return parameter.codes == std::vector{std::abs(model.particles[*particle].pdg)};
  }
  return std::ranges::equal(words, parameter.codes,
                            [](const std::string& word, int code) { return parse_int(word) == code; });
}

std::vector<int> parameters_meant(const Setting& setting, const Model& model) {
  const ParameterTable& table = model.parameters;
  std::string first = lower_case(setting.target[0]);
  if (setting.target.size() == 1) {
    const std::string name = setting.target[0].substr(first.starts_with("mdl_") ? 4 : 0);
    if (const auto index = table.find_in_any_case(name)) return {*index};
    std::vector<std::string> names;
    for (const Parameter& parameter : table.entries) {
      if (is_input(parameter)) names.push_back(parameter.name);
    }
    throw UserError(setting.where, "the model {} has no parameter '{}'{}", model.name, name,
                    suggestion(name, names));
  }
  if (first == "width") first = "decay";
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(table.entries); ++index) {
    const Parameter& parameter = table.entries[index];
    if (parameter.block == first && is_meant(parameter, std::span(setting.target).subspan(1), model))
      indices.push_back(index);
  }
  if (!indices.empty()) return indices;
  throw UserError(setting.where, "the model {} has no input '{}'; `feynjit info --parameters` lists them",
                  model.name, fmt::join(setting.target, " "));
}

/// What the card lacks comes last.
int line_in(const SlhaCard& card, const Parameter& parameter) {
  const std::vector<SlhaCard::Entry>& entries = card.entries(parameter);
  return entries.empty() ? INT_MAX : entries[0].where.line;
}

}  // namespace

LaunchPoints::LaunchPoints(const Launch& launch, Parameters start, const SlhaCard& card)
    : launch_(launch), start_(std::move(start)) {
  for (const Setting& setting : launch.settings) {
    for (const int index : parameters_meant(setting, start_.model())) assignments_[index] = {&setting};
  }
  make_axes(card);
}

void LaunchPoints::make_axes(const SlhaCard& card) {
  const std::vector<Parameter>& parameters = start_.model().parameters.entries;
  // All widths are one block, which stands where the first of them does.
  std::map<std::string_view, int> block_lines;
  for (const Parameter& parameter : parameters) {
    int& first = block_lines.try_emplace(parameter.block, INT_MAX).first->second;
    first = std::min(first, line_in(card, parameter));
  }
  std::vector<std::tuple<int, int, int>> scanned;
  for (const auto& [index, assignment] : assignments_) {
    if (assignment.setting->scan)
      scanned.emplace_back(block_lines[parameters[index].block], line_in(card, parameters[index]), index);
  }
  std::ranges::sort(scanned);

  std::map<std::string, std::size_t> numbered_axes;
  for (const auto& [block_line, line, index] : scanned) {
    auto& [setting, axis] = assignments_[index];
    axis = lengths_.size();
    if (!setting->scan->empty()) axis = numbered_axes.try_emplace(*setting->scan, axis).first->second;
    if (axis == lengths_.size()) lengths_.push_back(setting->values.size());
    if (lengths_[axis] != setting->values.size())
      throw UserError(setting->where, "the lists of scan{} must be of one length", *setting->scan);
  }
}

std::size_t LaunchPoints::size() const {
  std::size_t points = 1;
  for (const std::size_t length : lengths_) points = std::min(points * length, most_weights + 1);
  return points;
}

Parameters LaunchPoints::at(std::size_t point) const {
  std::vector<std::size_t> steps(lengths_.size());
  for (std::size_t axis = steps.size(); axis-- > 0; point /= lengths_[axis])
    steps[axis] = point % lengths_[axis];
  const auto value_of = [&steps](const Assignment& assignment) {
    return assignment.setting->values[assignment.setting->scan ? steps[assignment.axis] : 0];
  };

  // All at once, since the way from one valid point to another may lead through invalid ones.
  const std::vector<Parameter>& table = start_.model().parameters.entries;
  std::vector<std::string_view> names;
  std::vector<double> values;
  for (const auto& [index, assignment] : assignments_) {
    if (!is_input(table[index])) continue;
    names.push_back(table[index].name);
    values.push_back(value_of(assignment));
  }
  Parameters parameters = start_;
  if (!names.empty())
    parameters.set(names, values, launch_.settings.size() == 1 ? launch_.settings[0].where : launch_.where);
  if (names.size() == assignments_.size()) return parameters;

  // Cards often set every coefficient, also those that a restriction has fixed at the same value.
  constexpr double card_precision = 1e-6;
  const std::vector<ParameterInfo> all = parameters.list();
  for (const auto& [index, assignment] : assignments_) {
    const double value = value_of(assignment);
    if (!(std::abs(all[index].value - value) <= card_precision * std::abs(value)))
      parameters.set(table[index].name, value, assignment.setting->where);
  }
  return parameters;
}

}  // namespace feynjit::reweight
