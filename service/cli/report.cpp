#include "service/cli/report.h"

#include <algorithm>

#include "service/cli/words.h"

namespace feynjit::cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string scalar_text(const Report& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
  return value.is_null() ? "-" : value.dump();
}

std::string cell_text(const Report& value) {
  if (!value.is_array()) return scalar_text(value);
  std::vector<std::string> items;
  for (const Report& item : value) items.push_back(scalar_text(item));
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string label(std::string key) {
  std::ranges::replace(key, '_', ' ');
  return key;
}

std::string aligned(const Rows& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) text += fmt::format("{:<{}}  ", row[i], widths[i]);
    text += row.back() + '\n';
  }
  return text;
}

/// All objects of the list have the same keys.
std::string table_text(const Report& list) {
  Rows rows(1);
  for (const auto& entry : list.front().items()) rows.front().push_back(label(entry.key()));
  for (const Report& object : list) {
    auto& row = rows.emplace_back();
    for (const Report& value : object) row.push_back(cell_text(value));
  }
  return aligned(rows);
}

}  // namespace

void add_shape(Report& report, const LaunchShape& shape, bool with_gpu_knobs) {
  for_each_shape_knob(shape, [&](const Knob& knob, int value, const auto& /*words*/) {
    if (with_gpu_knobs || !knob.is_for_gpu) report[json_key(knob.key)] = value > 0 ? Report(value) : Report();
  });
}

void add_summary(Report& report, const Summary& summary) {
  report["helicities"] = summary.helicities;
  report["colour_flows"] = summary.colour_flows;
  report["denominator"] = summary.denominator;
  report["groups"] = summary.groups;
  report["fusion"] = fusion_words().word_for(summary.fusion);
  report["unrolled"] = summary.unrolled;
  add_shape(report, summary.shape);
  report["tuned"] = summary.tuned;
  report["launches"] = summary.launches;
  report["currents"] = summary.currents;
  report["stored_currents"] = summary.stored_currents;
  report["operations"] = summary.operations;
}

std::string render(const Report& report, bool as_json) {
  // Names come from the user's files, which need not be UTF-8.
  if (as_json) return report.dump(2, ' ', false, Report::error_handler_t::replace) + '\n';
  Rows lines;
  std::string tables;
  for (const auto& entry : report.items()) {
    const Report& value = entry.value();
    if (value.is_array() && !value.empty() && value.front().is_object()) {
      tables += '\n' + table_text(value);
    } else {
      lines.push_back({label(entry.key()), cell_text(value)});
    }
  }
  return aligned(lines) + tables;
}

}  // namespace feynjit::cli
