#include "service/cli/subprocess_choice.h"

#include <algorithm>
#include <numeric>

#include "ir/support/text.h"
#include "service/cli/words.h"

namespace feynjit::cli {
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

Indices all_of(const Process& process) {
  Indices indices(process.subprocesses().size());
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Indices matches(const Process& process, const std::string& name, Spelling (*spell)(std::string_view)) {
  const Spelling wanted = spell(name);
  Indices found = all_of(process);
  std::erase_if(found,
                [&](std::size_t index) { return spell(process.subprocesses()[index].name) != wanted; });
  return found;
}

std::string listing(const Process& process, const Indices& indices) {
  constexpr std::size_t most = 8;
  std::string text;
  for (const std::size_t index : std::span(indices).first(std::min(most, indices.size()))) {
    text += fmt::format("\n{:>5}  {}", index + 1, process.subprocesses()[index].name);
  }
  if (indices.size() > most)
    text += fmt::format("\n       and {} more, which `feynjit info` lists", indices.size() - most);
  return text;
}

std::size_t find_by_name(const Process& process, const std::string& name, const Location& card) {
  Indices found = matches(process, name, as_written);
  if (found.empty()) found = matches(process, name, in_any_case);
  if (found.size() == 1) return found.front();
  if (!found.empty()) {
    throw UserError(card, "'{}' names {} subprocesses; give --subprocess the number of one:{}", name,
                    found.size(), listing(process, found));
  }
  // Taking a reordered one would give the momenta to the wrong particles.
  found = matches(process, name, in_any_order);
  if (!found.empty()) {
    throw UserError(
        card,
        "no subprocess '{}'; the card has these particles in another order, which the momenta must follow:{}",
        name, listing(process, found));
  }
  throw UserError(card, "no subprocess '{}'; the card has:{}", name, listing(process, all_of(process)));
}

}  // namespace

std::size_t choose_one(const Request& request, const Process& process) {
  const Location card{request.card.string()};
  const std::size_t count = process.subprocesses().size();
  if (!request.subprocess) {
    if (count == 1) return 0;
    throw UserError(card, "the card has {} subprocesses; pick one with --subprocess, by name or number:{}",
                    count, listing(process, all_of(process)));
  }
  const std::string& choice = *request.subprocess;
  const bool is_number = parse_count(choice).has_value();
  return is_number ? parse_in_range("--subprocess", choice, 1, count) - 1
                   : find_by_name(process, choice, card);
}

std::vector<std::size_t> choose_some(const Request& request, const Process& process) {
  return request.subprocess ? Indices{choose_one(request, process)} : all_of(process);
}

}  // namespace feynjit::cli
