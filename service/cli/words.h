// The words that only the command line has.
#pragma once

#include <string_view>
#include <vector>

#include "service/cli/request.h"
#include "service/engine/frontend/words.h"

namespace feynjit::cli {

const Words<Verb>& verb_words();
const Words<Column>& column_words();

/// Those that the columns are made from.
OutputSet outputs_for(const std::vector<Column>& columns);

/// "value,status"
std::vector<Column> parse_columns(std::string_view option, std::string_view word);

}  // namespace feynjit::cli
