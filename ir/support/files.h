// Reading the user's files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ir/support/error.h"

namespace feynjit {

/// In MiB. They bound the memory of a reader, which takes some tens of bytes for a word or a line.
constexpr std::size_t largest_process_card = 1, largest_param_card = 8, largest_reweight_card = 16,
                      largest_file = 256;

/// The text of a card or a model's file, as InputFile reads it. Throws UserError if it cannot be read, is not
/// text, or is too large.
std::string read_text_file(const std::filesystem::path& file, std::size_t most_mebibytes = largest_file);

/// The same limits, for a text that may have come from memory.
void check_text_size(std::string_view text, const std::string& name, std::size_t most_mebibytes);

/// Makes blanks of what looks like them in an editor: the no-break spaces of a line that was copied from a
/// web page, and the byte-order mark of a text that was appended to another or came from memory.
std::string with_plain_spaces(std::string_view line);

constexpr std::size_t longest_line = std::size_t{1} << 20;
/// Throws UserError for a longer line.
void check_line_length(std::string_view line, const Location& where);

}  // namespace feynjit
