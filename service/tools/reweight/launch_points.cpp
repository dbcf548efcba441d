#include "service/tools/reweight/launch_points.h"

#include <algorithm>
#include <climits>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "ir/cards/set_lines.h"

namespace feynjit::reweight {
namespace {

/// What the card lacks comes last.
int line_in(const SlhaCard& card, const Parameter& parameter) {
  const std::vector<SlhaCard::Entry>& entries = card.entries(parameter);
  return entries.empty() ? INT_MAX : entries[0].where.line;
}

}  // namespace

LaunchPoints::LaunchPoints(const Launch& launch, Parameters start, const SlhaCard& card)
    : launch_(launch), start_(std::move(start)) {
  for (const Setting& setting : launch.settings) {
    for (const int index : parameters_meant(setting.target, start_.model(), setting.where))
      assignments_[index] = {&setting};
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
  std::map<int, NewValue> values;
  for (const auto& [index, assignment] : assignments_) {
    const Setting& setting = *assignment.setting;
    values[index] = {setting.values[setting.scan ? steps[assignment.axis] : 0], setting.where};
  }
  Parameters parameters = start_;
  set_together(parameters, values, launch_.settings.size() == 1 ? launch_.settings[0].where : launch_.where);
  return parameters;
}

}  // namespace feynjit::reweight
