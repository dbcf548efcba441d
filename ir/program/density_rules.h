// What vertices and propagators do to a density: a current times its conjugate, summed over its states. The
// work doesn't grow with the states. All lines have spins up to 1, and a density is the Hermitian
// DensityPart.
#pragma once

#include "ir/program/routine_writer.h"

namespace feynjit {

struct DensityVertex {
  std::vector<WeightedRule> actions;  ///< on the same two operands
  std::array<Shape, 2> shapes;        ///< of their densities
};

/// The ways to write a vertex. The last suits any; the others need rules without momenta.
enum class DensityMethod : std::uint8_t { by_first_operand, by_second_operand, networks };

bool has_momenta(const Rule& rule);

/// Adds `weight` times the density that comes of operands 0 and 1, whose momenta are operands 2 and 3.
void add_density_vertex(RoutineWriter& writer, const std::vector<Rule>& rules, const DensityVertex& vertex,
                        DensityMethod method, Value weight, int stride, Field& sum);

Field propagate_density(RoutineWriter& writer, const Line& line, Spin spin, const Field& sum,
                        const Momentum& p, const Complex& inverse_denominator);

/// In the order in which add_density has the amputated side of a product.
Field amputated_density(Spin spin, const Field& sum);

}  // namespace feynjit
