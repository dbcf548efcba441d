#include "service/engine/frontend/process_text.h"

#include <algorithm>
#include <vector>

#include "ir/support/error.h"
#include "ir/support/text.h"

namespace feynjit {

bool is_bare_process(std::string_view text) {
  const std::vector<std::string_view> words = split_words(text);
  const auto is_command = [](std::string_view word) {
    return lower_case(word).ends_with("generate") || lower_case(word) == "process";
  };
  return text.find('>') != std::string_view::npos && trim(text).find('\n') == std::string_view::npos &&
         std::ranges::none_of(words, is_command);
}

std::string card_of_process(std::string_view process, std::string_view model) {
  if (model.find_first_of(";#\r\n") != std::string_view::npos)
    throw UserError({}, "the model's name '{}' has a ';', a '#' or a line break, which no card can hold",
                    model);
  return fmt::format("import model {}; generate {}", model.empty() ? "sm" : model, trim(process));
}

}  // namespace feynjit
