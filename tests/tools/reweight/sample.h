#pragma once

#include <string>
#include <string_view>

#include "ir/support/files.h"
#include "tests/support/testing.h"

namespace feynjit::testing {

/// Five events of p p > t t~ + 0 or 1 jet. Their <event> lines are 42, 50, 57, 64 and 72.
inline std::string top_pairs() {
  return read_text_file(FEYNJIT_SOURCE_DIR "/tests/tools/reweight/top_pairs.lhe");
}

/// Replaces every `from`, of which there must be one.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

}  // namespace feynjit::testing
