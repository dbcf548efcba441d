#include "service/engine/frontend/subprocess_names.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "ir/support/text.h"

namespace feynjit {
namespace {

using Indices = std::vector<std::size_t>;
using Spelling = std::vector<std::string>;

Spelling as_written(std::string_view name) {
  const std::string spaced = fmt::format("{}", fmt::join(split(name, '>'), " > "));
  const std::vector<std::string_view> words = split_words(spaced);
  return {words.begin(), words.end()};
}

Spelling in_any_case(std::string_view name) { return as_written(lower_case(name)); }

Spelling in_any_order(std::string_view name) {
  Spelling words = in_any_case(name);
  std::sort(std::ranges::find(words, ">"), words.end());
  return words;
}

Indices matches(std::span<const SubprocessInfo> all, const std::string& name,
                Spelling (*spell)(std::string_view)) {
  const Spelling wanted = spell(name);
  Indices found = all_subprocesses(all);
  std::erase_if(found, [&](std::size_t index) { return spell(all[index].name) != wanted; });
  return found;
}

}  // namespace

Indices all_subprocesses(std::span<const SubprocessInfo> all) {
  Indices indices(all.size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

std::string list_subprocesses(std::span<const SubprocessInfo> all, const Indices& indices,
                              std::size_t first_number) {
  constexpr std::size_t most = 8;
  std::string text;
  for (const std::size_t index : std::span(indices).first(std::min(most, indices.size()))) {
    text += fmt::format("\n{:>5}  {}", index + first_number, all[index].name);
  }
  if (indices.size() > most)
    text += fmt::format("\n       and {} more, which `feynjit info` lists", indices.size() - most);
  return text;
}

std::size_t find_subprocess(std::span<const SubprocessInfo> all, const std::string& name,
                            const Location& card, std::size_t first_number) {
  Indices found = matches(all, name, as_written);
  if (found.empty()) found = matches(all, name, in_any_case);
  if (found.size() == 1) return found.front();
  if (!found.empty()) {
    throw UserError(card, "'{}' names {} subprocesses; pick one by its number:{}", name, found.size(),
                    list_subprocesses(all, found, first_number));
  }
  // Taking a reordered one would give the momenta to the wrong particles.
  found = matches(all, name, in_any_order);
  if (!found.empty()) {
    throw UserError(
        card,
        "no subprocess '{}'; the card has these particles in another order, which the momenta must follow:{}",
        name, list_subprocesses(all, found, first_number));
  }
  throw UserError(card, "no subprocess '{}'; the card has:{}", name,
                  list_subprocesses(all, all_subprocesses(all), first_number));
}

}  // namespace feynjit
