// Cuts tasks into tiles of states. A tile counts its states in an order of its own, so that tasks which
// differ by a permutation of legs make the same moves, and can share a warp.
#pragma once

#include <map>

#include "kernels/schedules/tiles/field_graph.h"
#include "kernels/schedules/tiles/routine_aliases.h"

namespace feynjit::tiles {

/// A routine for all states of a tile: what a thread does in one step.
struct Move {
  /// Those that end a tile come last.
  enum class Kind : std::uint8_t { term, product, seed, finish, result, amplitude };
  struct Operand {
    unsigned bits = 0;  ///< of the tile
    int size = 0, span = 1;

    [[nodiscard]] int fields() const { return span << std::popcount(bits); }
    bool operator==(const Operand&) const = default;
    [[nodiscard]] std::size_t hash() const { return hash_of(bits, size, span); }
  };
  Kind kind = Kind::term;
  int routine = 0;
  int states = 1, sums = 0;  ///< the sums of one state
  int size = 0;              ///< of a field that it writes
  std::vector<Operand> operands;

  /// In a step: a number or several, the fields that it reads, and those that it writes.
  [[nodiscard]] int entries() const;
  [[nodiscard]] int first_operand_entry() const { return kind == Kind::seed || kind == Kind::result ? 1 : 0; }
  bool operator==(const Move&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(kind, routine, states, sums, size, operands); }
};

/// Null for an amplitude's last move.
const Routine* routine_behind(const Move& move, const Program& program);
/// Before what its states have in common is taken out.
std::uint64_t operations_of(const Move& move, const Program& program);

/// How the tiles of one task are computed.
struct Tiling {
  struct Use {
    int move = 0;
    const FieldCall* call = nullptr;
    const Alias* alias = nullptr;  ///< none for the last
  };
  std::vector<int> weights;  ///< of the tile's bits in a state of the task
  std::vector<Use> uses;     ///< by move, but the one that ends the tile is the last
  int recipe = 0;            ///< the same number for the same moves
};

class Tiler {
 public:
  Tiler(const Program& program, const FieldGraph& graph);

  /// The tile takes up to `count` of the task's bits that are in `free_bits`.
  const Tiling& tiling(int task, unsigned free_bits, int count);

  [[nodiscard]] const Move& move(int id) const { return moves_[id]; }
  [[nodiscard]] const std::vector<int>& recipe(int id) const { return recipes_[id]; }
  /// The smallest operand whose sign is that of the result.
  [[nodiscard]] int signed_operand(const Move& move) const;

 private:
  using Choice = std::pair<std::uint64_t, const Alias*>;

  [[nodiscard]] Choice best_alias(const FieldTask& task, const FieldCall& call,
                                  const std::vector<int>& order) const;
  [[nodiscard]] std::vector<int> best_order(const FieldTask& task, unsigned free_bits, int count) const;
  Tiling::Use use(const FieldTask& task, const FieldCall& call, const std::vector<int>& order);

  const FieldGraph& graph_;
  std::vector<RoutineAliases> terms_, products_;
  Interner<Move> moves_;
  Interner<std::vector<int>> recipes_;
  std::map<std::tuple<int, unsigned, int>, Tiling> tilings_;
};

}  // namespace feynjit::tiles
