// Finds a model's vertices by the particles that meet there.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "ir/algebra/hash.h"
#include "ir/diagrams/conserved_numbers.h"
#include "ir/model/model.h"

namespace feynjit {

class VertexIndex {
 public:
  /// A multiset of particles: the sum of their keys, so that it can be built in any order.
  using Key = std::uint64_t;
  static Key key(int particle) { return mix(mix(1, particle), particle); }

  struct Entry {
    std::vector<int> closed;                  ///< the vertices of exactly these particles
    std::vector<std::pair<int, int>> opened;  ///< those with one more, and its place in them
    bool extends = false;                     ///< some vertex has these particles and more
  };

  explicit VertexIndex(const Model& model);

  /// Null if no vertex has all these particles.
  [[nodiscard]] const Entry* find(Key particles) const {
    const auto found = entries_.find(particles);
    return found == entries_.end() ? nullptr : &found->second;
  }
  [[nodiscard]] const ConservedNumbers& conserved() const { return conserved_; }

 private:
  std::unordered_map<Key, Entry> entries_;
  ConservedNumbers conserved_;
};

}  // namespace feynjit
