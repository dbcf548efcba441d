// Dense tensors with numbered indices, and those of SU(3) and of Dirac's algebra, entry by entry.
// Nothing here comes from the engine.
#pragma once

#include <array>
#include <complex>
#include <map>
#include <string>
#include <vector>

namespace feynjit::testing::plain {

using Complex = std::complex<double>;
inline constexpr Complex i(0, 1);
using FourVector = std::array<double, 4>;

struct Tensor {
  struct Index {
    int label = 0, range = 1;
  };
  std::vector<Index> indices;  ///< the last runs fastest
  std::vector<Complex> entries = {1};

  /// Its indices get these labels, in turn.
  [[nodiscard]] Tensor operator()(const std::vector<int>& labels) const;
  [[nodiscard]] Tensor renamed(int from, int to) const;
};

/// Sums over the labels that both have. The others come out in ascending order.
Tensor operator*(const Tensor& a, const Tensor& b);
Tensor operator*(Complex factor, Tensor tensor);
/// Of two tensors with the same indices in the same order.
Tensor operator+(Tensor a, const Tensor& b);

/// Space components carry a factor i, so that the metric is the unit matrix.
Tensor vector(const FourVector& p);
Tensor unit(int range);
/// By the name that a UFO model gives it; or "C", for charge conjugation.
const Tensor& constant(const std::string& name);

}  // namespace feynjit::testing::plain
