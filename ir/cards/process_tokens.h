// The words and signs of a process or a `define`.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ir/support/error.h"

namespace feynjit {

struct ProcessToken {
  std::string_view text;  ///< empty at the end
  bool is_word = false;
  std::optional<std::string_view> polarisation;  ///< what stands in braces after a word
};

class ProcessTokens {
 public:
  /// `text` must outlive the tokens.
  ProcessTokens(std::string_view text, Location where);

  [[nodiscard]] const ProcessToken& peek(std::size_t ahead = 0) const;
  const ProcessToken& take();
  /// Takes the next token if it is that sign.
  bool accept(std::string_view sign);
  /// Whether that sign is still to come.
  [[nodiscard]] bool has_ahead(std::string_view sign) const;
  [[nodiscard]] const Location& where() const { return where_; }

  /// Throws the UserError for a next token that is not what is `wanted`.
  [[noreturn]] void unexpected(std::string_view wanted) const;

 private:
  std::vector<ProcessToken> tokens_;
  std::size_t next_ = 0;
  Location where_;
};

}  // namespace feynjit
