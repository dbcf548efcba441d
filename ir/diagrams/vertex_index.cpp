#include "ir/diagrams/vertex_index.h"

#include <algorithm>
#include <utility>

#include "ir/algebra/legs.h"

namespace feynjit {

VertexIndex::VertexIndex(const Model& model) : conserved_(model) {
  for (int id = 0; std::cmp_less(id, model.vertices.size()); ++id) {
    const std::vector<int>& particles = model.vertices[id].particles;
    const int size = static_cast<int>(particles.size());
    if (size < 3 || size > max_legs) continue;  // no diagram has such a vertex
    Key all = 0;
    for (LegSet subset = 1; subset <= first_legs(size); ++subset) {
      all = 0;
      for (const int leg : members(subset)) all += key(particles[leg]);
      if (subset != first_legs(size)) entries_[all].extends = true;
    }
    entries_[all].closed.push_back(id);
    for (int leg = 0; leg < size; ++leg) {
      const bool first_of_its_kind = std::ranges::find(particles, particles[leg]) - particles.begin() == leg;
      if (first_of_its_kind) entries_[all - key(particles[leg])].opened.emplace_back(id, leg);
    }
  }
}

}  // namespace feynjit
