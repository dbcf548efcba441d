// The routines of ir/program/density_rules.h.
#pragma once

#include "ir/passes/routine_library.h"
#include "ir/program/density_rules.h"

namespace feynjit {

/// An exact real number times g_s to a power.
struct DensityWeight {
  Number factor = 1;
  int power = 0;
};

class DensityRoutines {
 public:
  using Use = RoutineLibrary::Use;

  DensityRoutines(RoutineLibrary& library, const Currents& currents, Layout layout)
      : library_(library), currents_(currents), stride_(layout.interleave) {}

  /// Of what the vertex adds.
  Shape shape(const DensityVertex& vertex) { return cheapest(vertex).second; }
  /// On offer: the two densities, their momenta, and the power of g_s.
  const Use& vertex(const DensityVertex& vertex, const DensityWeight& weight, Shape sum);
  /// Adds a density as it is. On offer: that, and the power of g_s.
  Use multiple(Shape shape, const DensityWeight& weight, Shape sum);
  /// Adds the product of two densities to the first sum, and to the second what it would be without
  /// cancellations. On offer: the pivot's, the rest's, and the power of g_s.
  const Use& product_and_size(Spin spin, std::array<Shape, 2> shapes, const DensityWeight& weight);
  /// Adds the square of the product of two currents that have one state, and so need no densities. On offer:
  /// the pivot, the rest, and the power of g_s.
  const Use& square(const Product& product, const DensityWeight& weight);
  /// With the shape of what it writes. On offer: the momentum, then the denominator. Without a line, it
  /// writes the amputated side of a product.
  const std::pair<Use, Shape>& finish(int line, Spin spin, Shape sum);

 private:
  using VertexKey = std::pair<std::vector<std::pair<int, Coefficient>>, std::array<Shape, 2>>;

  static VertexKey key_of(const DensityVertex& vertex);
  const std::pair<DensityMethod, Shape>& cheapest(const DensityVertex& vertex);

  RoutineLibrary& library_;
  const Currents& currents_;
  int stride_;
  std::map<VertexKey, std::pair<DensityMethod, Shape>> methods_;
  std::map<std::tuple<VertexKey, Number, bool, Shape>, Use> vertices_;
  std::map<std::tuple<Spin, std::array<Shape, 2>, Number, bool>, Use> products_, squares_;
  std::map<std::tuple<int, Spin, Shape>, std::pair<Use, Shape>> finishes_;
};

}  // namespace feynjit
