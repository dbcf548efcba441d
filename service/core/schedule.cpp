#include "service/core/schedule.h"

#include <algorithm>
#include <array>
#include <map>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"
#include "jit/cache.h"

namespace feynjit {
namespace {

constexpr std::string_view format_line = "feynjit-tuning 1";

/// Stored tunings are found by this name, so it must never change.
std::string entry_name(const TuningSubject& subject) { return jit::digest(subject) + ".tuning"; }

/// Calls `visit(key, member)`, or `visit(key, member, words)` with a word for each value of an enum.
void for_each_member(Schedule& schedule, const auto& visit) {
  using Words = std::vector<std::string_view>;
  visit("diagrams-per-group", schedule.diagrams_per_group, Words());
  visit("fusion", schedule.fusion, Words{"auto", "split", "fused"});
  visit("unroll", schedule.unroll, Words{"auto", "on", "off"});
  visit("colour-sum", schedule.colour_sum, Words{"auto", "kernel", "blas", "tensor"});
  visit("graphs", schedule.graphs, Words{"auto", "on", "off"});
  visit("events-per-block", schedule.shape.events_per_block, Words());
  visit("threads-per-block", schedule.shape.threads_per_block, Words());
  visit("tile", schedule.shape.tile, Words());
  visit("slices", schedule.shape.slices, Words());
}

/// Keys that it doesn't know are skipped, and those that are missing stay automatic.
std::optional<Schedule> parse(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(text);
  if (lines.empty() || lines[0] != format_line) return std::nullopt;
  std::map<std::string_view, std::string_view> values;
  for (const std::string_view line : lines) {
    if (const auto words = split_words(line); words.size() == 2) values[words[0]] = words[1];
  }
  Schedule schedule;
  bool is_good = true;
  for_each_member(schedule, [&]<class T>(std::string_view key, T& member, const auto& words) {
    if (!values.contains(key)) return;
    const auto word = std::ranges::find(words, values[key]);
    const std::optional<std::uint64_t> number =
        word != words.end() ? word - words.begin() : parse_count(values[key]);
    is_good = is_good && number && (words.empty() || word != words.end());
    member = static_cast<T>(number.value_or(0));
  });
  return is_good ? std::optional(schedule) : std::nullopt;
}

}  // namespace

Schedule schedule_of(const Options& options) {
  return {options.diagrams_per_group.value_or(0),
          options.fusion.value_or(Fusion::automatic),
          options.unroll,
          options.colour_sum,
          options.graphs,
          options.shape};
}

Options with_schedule(Options options, const Schedule& schedule) {
  options.diagrams_per_group = schedule.diagrams_per_group;
  options.fusion = schedule.fusion;
  options.unroll = schedule.unroll;
  options.colour_sum = schedule.colour_sum;
  options.graphs = schedule.graphs;
  options.shape = schedule.shape;
  return options;
}

std::optional<Schedule> find_tuning(const TuningSubject& subject) {
  const std::optional<std::string> text = jit::Cache().find(entry_name(subject));
  if (!text) return std::nullopt;
  const std::optional<Schedule> schedule = parse(*text);
  if (!schedule)
    spdlog::warn("the tuning {} is not in a format that this version knows; it is not used",
                 entry_name(subject));
  return schedule;
}

void store_tuning(const TuningSubject& subject, const Schedule& schedule) {
  std::string text = fmt::format("{}\n", format_line);
  for (const std::string_view line : split_lines(subject)) text += fmt::format("# {}\n", line);
  Schedule copy = schedule;
  for_each_member(copy, [&](std::string_view key, auto member, const auto& words) {
    const auto number = static_cast<std::uint64_t>(member);
    text += fmt::format("{} {}\n", key, words.empty() ? std::to_string(number) : std::string(words[number]));
  });
  const jit::Cache cache;
  cache.store(entry_name(subject), text);
  if (cache.find(entry_name(subject)) != text) {
    throw SystemError("the tuning could not be stored in '{}'; FEYNJIT_CACHE_DIR names another folder",
                      cache.folder().string());
  }
}

}  // namespace feynjit
