#include "service/net/protocol/token.h"

#include <algorithm>

#include "ir/support/environment.h"
#include "ir/support/error.h"
#include "ir/support/files.h"
#include "ir/support/text.h"

namespace feynjit::protocol {

std::string find_token(std::filesystem::path file) {
  constexpr std::size_t shortest = 16, longest = 1024;
  if (file.empty()) file = environment_variable("FEYNJIT_TOKEN_FILE").value_or("");
  const std::string text =
      file.empty() ? environment_variable("FEYNJIT_TOKEN").value_or("") : read_text_file(file);
  if (file.empty() && text.empty()) return {};
  const std::string_view token = trim(text);
  if (token.size() < shortest || token.size() > longest ||
      !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw UserError({file.empty() ? "FEYNJIT_TOKEN" : file.string()},
                    "a token is one word of {} to {} ASCII characters; `openssl rand -hex 16` makes one",
                    shortest, longest);
  }
  return std::string(token);
}

}  // namespace feynjit::protocol
