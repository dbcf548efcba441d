// Adds weights to an event file's text, as MadGraph spells them. Text is only ever inserted, but for an empty
// tag such as <rwgt/>, which becomes a pair.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "service/formats/lhe/chunk.h"
#include "service/formats/lhe/header.h"

namespace feynjit::lhe {

/// `find_unwritable` must find nothing in either, and the id must need no escape.
struct WeightInfo {
  std::string id, description;
};

/// Those that the header declares.
std::vector<std::string> weight_ids(const Header& header);

/// The header's text, with the weights declared after all others.
std::string declare_weights(const Header& header, std::span<const WeightInfo> weights);

/// Overwrites `text` with the chunk's, in which each event has its row of `values`.
void insert_weights(const Chunk& chunk, std::span<const WeightInfo> weights, std::span<const double> values,
                    std::string_view line_end, std::string& text);

}  // namespace feynjit::lhe
