#include "service/engine/frontend/words.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "ir/support/text.h"

namespace feynjit {

const Words<Backend>& backend_words() {
  static const Words<Backend> words{{{"cpu", Backend::cpu},
                                     {"cuda", Backend::cuda},
                                     {"hip", Backend::hip},
                                     {"interpreter", Backend::interpreter},
                                     {"remote", Backend::remote}}};
  return words;
}

const Words<Stage>& stage_words() {
  static const Words<Stage> words{{{"diagrams", Stage::diagrams},
                                   {"groups", Stage::groups},
                                   {"currents", Stage::currents},
                                   {"program", Stage::program},
                                   {"source", Stage::source}}};
  return words;
}

std::uint64_t parse_in_range(std::string_view option, std::string_view word, std::uint64_t least,
                             std::uint64_t most) {
  constexpr double exact_in_a_double = 1e15;
  auto count = parse_count(word);
  const auto real = parse_double(word);
  if (!count && real && *real >= 0 && *real <= exact_in_a_double && *real == std::floor(*real)) {
    count = static_cast<std::uint64_t>(*real);
  }
  if (count && *count >= least && *count <= most) return *count;
  const bool unbounded = most == std::numeric_limits<std::uint64_t>::max();
  throw UserError({}, "{}: '{}' is not a whole number from {} {}", option, word, least,
                  unbounded ? "up" : fmt::format("to {}", most));
}

bool parse_flag(std::string_view option, std::string_view word) {
  return Words<bool>{{{"on", true}, {"off", false}}}.parse(option, word);
}

double parse_positive(std::string_view option, std::string_view word) {
  const auto number = parse_double(word);
  if (number && *number > 0) return *number;
  throw UserError({}, "{}: '{}' is not a number above zero", option, word);
}

std::vector<int> parse_devices(std::string_view option, std::string_view word) {
  std::vector<int> devices;
  if (word == "all") return devices;
  if (word == "current") return {current_card};
  for (const std::string_view item : split(word, ',')) {
    const auto device = parse_int(item);
    if (!device || *device < 0) {
      throw UserError({}, "{}: '{}' is not a card's number, a list such as 0,2, all, or current", option,
                      word);
    }
    if (std::ranges::find(devices, *device) != devices.end()) {
      throw UserError({}, "{}: '{}' names card {} twice", option, word, *device);
    }
    devices.push_back(*device);
  }
  return devices;
}

}  // namespace feynjit
