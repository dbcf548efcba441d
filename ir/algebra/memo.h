// Results that are computed once.
#pragma once

#include <utility>

namespace feynjit {

/// The map's value for `key`, made by `make` the first time. `make` may use the map itself.
template <class Map, class Make>
const typename Map::mapped_type& memoised(Map& map, typename Map::key_type key, Make&& make) {
  if (const auto known = map.find(key); known != map.end()) return known->second;
  auto value = make();
  return map.emplace(std::move(key), std::move(value)).first->second;
}

}  // namespace feynjit
