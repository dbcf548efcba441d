#include "service/engine/schedule.h"

#include <map>
#include <utility>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"
#include "jit/cache.h"
#include "service/engine/words.h"

namespace feynjit {
namespace {

constexpr std::string_view format_line = "feynjit-tuning 1";

/// Stored tunings are found by this name, so it must never change.
std::string tuning_entry_name(const TuningSubject& subject) { return jit::digest(subject) + ".tuning"; }

/// Stands in for the words of a member that is a count.
template <class Number>
struct Digits {
  [[nodiscard]] std::string word_for(Number number) const { return std::to_string(number); }
  [[nodiscard]] std::optional<Number> find(std::string_view word) const {
    const std::optional<std::uint64_t> number = parse_count(word);
    if (!number || !std::in_range<Number>(*number)) return std::nullopt;
    return static_cast<Number>(*number);
  }
};

/// Calls `visit(key, member, words)`.
void for_each_member(auto& schedule, const auto& visit) {
  visit("diagrams-per-group", schedule.diagrams_per_group, Digits<std::uint64_t>());
  visit("fusion", schedule.fusion, fusion_words());
  visit("unroll", schedule.unroll, switch_words());
  visit("colour-sum", schedule.colour_sum, colour_sum_words());
  visit("graphs", schedule.graphs, switch_words());
  visit("events-per-block", schedule.shape.events_per_block, Digits<int>());
  visit("threads-per-block", schedule.shape.threads_per_block, Digits<int>());
  visit("tile", schedule.shape.tile, Digits<int>());
  visit("slices", schedule.shape.slices, Digits<int>());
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
  for_each_member(schedule, [&](std::string_view key, auto& member, const auto& words) {
    if (!values.contains(key)) return;
    const auto value = words.find(values[key]);
    is_good = is_good && value.has_value();
    member = value.value_or(member);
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
  const std::optional<std::string> text = jit::Cache().find(tuning_entry_name(subject));
  if (!text) return std::nullopt;
  const std::optional<Schedule> schedule = parse(*text);
  if (!schedule)
    spdlog::warn("the tuning {} is not in a format that this version knows; it is not used",
                 tuning_entry_name(subject));
  return schedule;
}

void store_tuning(const TuningSubject& subject, const Schedule& schedule) {
  std::string text = fmt::format("{}\n", format_line);
  for (const std::string_view line : split_lines(subject)) text += fmt::format("# {}\n", line);
  for_each_member(schedule, [&text](std::string_view key, auto member, const auto& words) {
    text += fmt::format("{} {}\n", key, words.word_for(member));
  });
  const jit::Cache cache;
  cache.store(tuning_entry_name(subject), text);
  if (cache.find(tuning_entry_name(subject)) != text) {
    throw SystemError("the tuning could not be stored in '{}'; FEYNJIT_CACHE_DIR names another folder",
                      cache.folder().string());
  }
}

}  // namespace feynjit
