// The helicity sum of a product of two currents, without a loop over the helicities of the whole process:
// each side is summed over its own into a matrix, and the matrices are multiplied.
#pragma once

#include "ir/model/spin.h"
#include "ir/program/builder.h"

namespace feynjit {

/// Some entries of the matrix a_k conj(b_l): as many as a routine keeps in registers.
struct DensityPart {
  std::array<Spin, 2> spins = {Spin::scalar, Spin::scalar};
  bool is_hermitian = false;  ///< a and b are one current, so one triangle is enough
  int number = 0;

  /// The parts that make up the matrix.
  [[nodiscard]] int count() const;
  [[nodiscard]] std::vector<std::pair<int, int>> entries() const;
  auto operator<=>(const DensityPart&) const = default;
};

/// A part is stored as a field of this spin.
constexpr Spin density_spin = Spin::tensor;

/// Adds one state. The components of a product's amputated side are taken in the order of their partners.
void add_density(const DensityPart& part, bool is_amputated, const Field& a, const Field& b, Field& sum);

/// Only its real part means anything if the matrices are Hermitian.
Complex density_product(const DensityPart& part, const Field& pivot, const Field& rest);

}  // namespace feynjit
