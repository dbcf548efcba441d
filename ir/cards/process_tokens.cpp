#include "ir/cards/process_tokens.h"

#include <algorithm>
#include <utility>

#include "ir/support/text.h"

namespace feynjit {
namespace {

bool ends_word(char c) {
  return is_space(c) || std::string_view("><=!,()/$|@{}").find(c) != std::string_view::npos;
}

std::size_t sign_length(std::string_view text) {
  for (const std::string_view pair : {"<=", ">=", "==", "!="})
    if (text.starts_with(pair)) return 2;
  return 1;
}

}  // namespace

ProcessTokens::ProcessTokens(std::string_view text, Location where) : where_(std::move(where)) {
  for (text = trim(text); !text.empty(); text = trim(text)) {
    ProcessToken token{{text.begin(), std::ranges::find_if(text, ends_word)}};
    token.is_word = !token.text.empty();
    if (!token.is_word) token.text = text.substr(0, sign_length(text));
    text.remove_prefix(token.text.size());
    if (token.is_word && text.starts_with('{')) {
      const std::size_t close = text.find('}');
      if (close == std::string_view::npos)
        throw UserError(where_, "the polarisation of '{}' lacks its '}}'", token.text);
      token.polarisation = text.substr(1, close - 1);
      text.remove_prefix(close + 1);
    }
    tokens_.push_back(token);
  }
  tokens_.push_back({text});
}

const ProcessToken& ProcessTokens::peek(std::size_t ahead) const {
  return tokens_[std::min(next_ + ahead, tokens_.size() - 1)];
}

const ProcessToken& ProcessTokens::take() {
  const ProcessToken& token = peek();
  ++next_;
  return token;
}

bool ProcessTokens::accept(std::string_view sign) {
  if (peek().text != sign) return false;
  take();
  return true;
}

bool ProcessTokens::has_ahead(std::string_view sign) const {
  return std::ranges::count(&peek(), &tokens_.back(), sign, &ProcessToken::text) > 0;
}

void ProcessTokens::unexpected(std::string_view wanted) const {
  if (peek().text.empty()) throw UserError(where_, "expected {} at the end of the line", wanted);
  throw UserError(where_, "expected {}, but found '{}'", wanted, peek().text);
}

}  // namespace feynjit
