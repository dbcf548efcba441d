#include "service/tools/ranks/node_share.h"

#include <algorithm>

namespace feynjit::ranks {

int share_of_threads(const Node& node, int threads) {
  const cpu_set_t& own = node.cores.at(node.own);
  int claims = 0;  // on this rank's cores, its own included
  for (const cpu_set_t& cores : node.cores) {
    cpu_set_t common;
    CPU_AND(&common, &own, &cores);
    claims += CPU_COUNT(&common);
  }
  const int share =
      claims > 0 ? threads * CPU_COUNT(&own) / claims : threads / static_cast<int>(node.cores.size());
  return std::max(1, share);
}

std::vector<int> share_of_cards(const Node& node, const std::vector<int>& cards) {
  std::vector<int> own;
  for (std::size_t index = node.own % cards.size(); index < cards.size(); index += node.cores.size())
    own.push_back(cards[index]);
  return own;
}

}  // namespace feynjit::ranks
