// How the ranks of one machine divide it.
#pragma once

#include <vector>

#include "service/tools/ranks/transport.h"

namespace feynjit::ranks {

/// Of the threads that this rank would start alone. Each core is divided among the ranks that may run on it.
int share_of_threads(const Node& node, int threads);

/// The cards are dealt in turn. If there are fewer than ranks, several ranks get the same.
std::vector<int> share_of_cards(const Node& node, const std::vector<int>& cards);

}  // namespace feynjit::ranks
