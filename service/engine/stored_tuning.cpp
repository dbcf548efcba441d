#include "service/engine/stored_tuning.h"

#include <map>
#include <utility>

#include <spdlog/spdlog.h>

#include "ir/support/text.h"
#include "jit/cache.h"

namespace feynjit {
namespace {

constexpr std::string_view format_line = "feynjit-tuning 1";

/// Stored tunings are found by this name, so it must never change.
std::string tuning_entry_name(const TuningSubject& subject) { return jit::digest(subject) + ".tuning"; }

/// A count that is left open is stored as zero.
template <class Value>
std::string stored_word(Value value, const auto& words) {
  if constexpr (std::is_enum_v<Value>) {
    return words.word_for(value);
  } else {
    return std::to_string(value);
  }
}

template <class Value>
std::optional<Value> stored_value(std::string_view word, const auto& words) {
  if constexpr (std::is_enum_v<Value>) {
    return words.find(word);
  } else {
    const std::optional<std::uint64_t> number = parse_count(word);
    return number && std::in_range<Value>(*number) ? std::optional(static_cast<Value>(*number))
                                                   : std::nullopt;
  }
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
  for_each_knob(schedule, [&]<class Value>(const Knob& knob, Value& member, const auto& words) {
    if (!values.contains(knob.key)) return;
    const auto value = stored_value<Value>(values[knob.key], words);
    is_good = is_good && value.has_value();
    member = value.value_or(member);
  });
  return is_good ? std::optional(schedule) : std::nullopt;
}

}  // namespace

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
  for_each_knob(schedule, [&text](const Knob& knob, auto member, const auto& words) {
    text += fmt::format("{} {}\n", knob.key, stored_word(member, words));
  });
  const jit::Cache cache;
  cache.store(tuning_entry_name(subject), text);
  if (cache.find(tuning_entry_name(subject)) != text) {
    throw SystemError("the tuning could not be stored in '{}'; FEYNJIT_CACHE_DIR names another folder",
                      cache.folder().string());
  }
}

}  // namespace feynjit
