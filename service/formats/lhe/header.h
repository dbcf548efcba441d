// What stands before an event file's first event: the generator's banner, and <init>.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/formats/lhe/markup.h"

namespace feynjit::lhe {

struct Header {
  std::string file, text;

  /// Their names point into `text`.
  [[nodiscard]] std::vector<Tag> tags() const;
  /// LF, CRLF or CR, as the file has it.
  [[nodiscard]] std::string_view line_end() const;

  /// The content of the element `name` (in lower case), unless it is absent or blank. Empty lines come before
  /// it, so that its lines have the numbers that they have in the file.
  [[nodiscard]] std::optional<std::string> card(std::string_view name) const;
};

}  // namespace feynjit::lhe
