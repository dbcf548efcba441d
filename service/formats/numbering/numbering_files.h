// A numbering as three text files. docs/event-outputs.md describes the format.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "ir/diagrams/numbering.h"

namespace feynjit {

constexpr std::array<std::string_view, 3> numbering_file_names = {"helicities.txt", "flows.txt",
                                                                  "diagrams.txt"};
/// The files' contents, in the order of their names.
using NumberingTexts = std::array<std::string, numbering_file_names.size()>;

/// As in diagrams.txt: "2,5:21 2,4,5:6".
std::string format_propagators(const Channel& channel);
NumberingTexts format_numbering(const Numbering& numbering);
/// Messages place the texts in `folder`. Checks them against each other, though not against a process.
Numbering parse_numbering(const NumberingTexts& texts, const std::filesystem::path& folder);
Numbering read_numbering_files(const std::filesystem::path& folder);

}  // namespace feynjit
