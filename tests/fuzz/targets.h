// What the fuzzer feeds its inputs to. Between them, the targets reach every parser that we wrote.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string_view>

#include "ir/support/error.h"

namespace feynjit::fuzz {

struct Places {
  std::filesystem::path sources;  ///< tests/fuzz
  std::filesystem::path scratch;  ///< a folder that each run may overwrite
};

// Each gives the input to its readers, and returns how many accepted it. Their refusals are caught; whatever
// escapes is a fault.
int cards(std::string_view input, const Places& places);
int events(std::string_view input, const Places& places);
int model(std::string_view input, const Places& places);
int numbering(std::string_view input, const Places& places);
int requests(std::string_view input, const Places& places);
int stored(std::string_view input, const Places& places);

template <class Refusal = UserError>
int accepts(const std::function<void()>& read) {
  try {
    read();
    return 1;
  } catch (const Refusal&) {
    return 0;
  }
}

inline std::filesystem::path write(const std::filesystem::path& file, std::string_view text) {
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

/// Takes it from the front of the input, with its end.
inline std::string_view take_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

}  // namespace feynjit::fuzz
