// The tasks for densities: products of two currents, summed over their states.
#pragma once

#include "ir/passes/density_routines.h"
#include "ir/passes/task_pool.h"

namespace feynjit {

class Densities {
 public:
  /// No item if it is zero.
  using Density = std::pair<tasks::Item*, Shape>;
  /// Two currents whose densities are multiplied.
  struct Pairing {
    std::array<int, 2> currents;
    DensityWeight weight;
  };
  /// The product of two densities.
  struct Block {
    std::array<Density, 2> sides;
    DensityWeight weight;
  };

  explicit Densities(TaskPool& pool);

  DensityRoutines& routines() { return routines_; }

  /// State by state, of any two currents with the same legs.
  const Density& of_states(const DensityPart& part, bool is_amputated, std::array<int, 2> ids);

  /// What the currents of a sum of densities have in common: their legs, spin, and with over two legs their
  /// line.
  struct Kind {
    LegSet legs = 0;
    Spin spin = Spin::scalar;
    int line = -1;

    auto operator<=>(const Kind&) const = default;
  };
  [[nodiscard]] Kind kind_of(int id) const;
  /// The sum of these products, in as few as their common factors allow. On each side the currents have one
  /// kind, with a spin up to 1. Where it saves work, a density comes from those of its current's operands.
  std::vector<Block> blocks(const std::vector<Pairing>& pairings);

 private:
  /// A sum of densities: the factor of each current and power of g_s.
  using Mix = std::map<std::pair<int, int>, Number>;

  const Density& of_mix(const Mix& mix);
  Density from_members(const Mix& mix);
  Density from_operands(const Mix& mix);
  [[nodiscard]] bool has_plain_vertex(int id) const;

  TaskPool& pool_;
  const Currents& currents_;
  DensityRoutines routines_;
  std::map<std::tuple<DensityPart, bool, std::array<int, 2>>, Density> of_states_;
  std::map<Mix, Density> of_mixes_;
};

}  // namespace feynjit
