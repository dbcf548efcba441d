#include "service/cli/subprocess_choice.h"

#include "ir/support/text.h"
#include "service/cli/setup.h"
#include "service/engine/frontend/subprocess_names.h"
#include "service/engine/frontend/words.h"

namespace feynjit::cli {
std::size_t choose_one(const Request& request, const Process& process) {
  const Location card{card_name(request.card)};
  const std::size_t count = process.subprocesses().size();
  if (!request.subprocess) {
    if (count == 1) return 0;
    throw UserError(card, "the card has {} subprocesses; pick one with --subprocess, by name or number:{}",
                    count,
                    list_subprocesses(process.subprocesses(), all_subprocesses(process.subprocesses()), 1));
  }
  const std::string& choice = *request.subprocess;
  const bool is_number = parse_count(choice).has_value();
  return is_number ? parse_in_range("--subprocess", choice, 1, count) - 1
                   : find_subprocess(process.subprocesses(), choice, card, 1);
}

std::vector<std::size_t> choose_some(const Request& request, const Process& process) {
  return request.subprocess ? std::vector{choose_one(request, process)}
                            : all_subprocesses(process.subprocesses());
}

}  // namespace feynjit::cli
