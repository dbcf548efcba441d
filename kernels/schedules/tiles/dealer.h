// Deals the tiles of a level to the warps of a block, and estimates how long they take.
#pragma once

#include "kernels/schedules/tiles/shelves.h"
#include "kernels/schedules/tiles/tiler.h"

namespace feynjit::tiles {

/// Cycles of a multiprocessor.
struct Cost {
  double latency = 0;  ///< of a warp that runs alone
  double arithmetic = 0, memory = 0;

  Cost& operator+=(const Cost& other);
  /// Of a level, when so many blocks share the multiprocessor.
  [[nodiscard]] double cycles(int blocks) const;
};

struct BlockShape {
  RowShape rows;
  int lanes = 32;  ///< of a warp
  int warps = 1, blocks = 1;
  double cycles_of_an_operation = 0.5;  ///< by a whole warp
  /// Otherwise the sums wait until each thread has an event, whose momenta it then reads once more.
  bool stores_each_page = false;

  [[nodiscard]] int input_pages() const { return stores_each_page ? 2 : 1; }
  /// That a warp works on at once.
  [[nodiscard]] int tiles() const { return lanes / rows.events; }
};

/// What a warp does for one set of tiles. A tile sits out the moves that its recipe lacks.
struct Round {
  std::vector<int> moves;
  std::vector<int> recipes;  ///< of each tile
  Cost cost;
};

struct Deal {
  int bits = 0;                            ///< the most that a tile has
  std::vector<std::vector<Round>> rounds;  ///< by warp
  Cost cost;

  [[nodiscard]] bool has_one_round() const;
};

/// Up to so many threads of a multiprocessor have 168 registers each.
constexpr int threads_with_many_registers = 384;

/// How a multiprocessor's registers are shared out.
struct Registers {
  int threads = 0;
  int current_sums = 0, amplitude_sums = 0;  ///< that a tile may have, unless one state has more
};

class Dealer {
 public:
  Dealer(const Program& program, const FieldGraph& graph, Registers registers, int most_states)
      : program_(program),
        graph_(graph),
        tiler_(program, graph),
        registers_(registers),
        most_states_(most_states) {}

  /// The cost includes that of the rounds `beside` these, which the warps make before the same barrier.
  Deal deal(const std::vector<Piece>& level, int bits, const BlockShape& block, const Deal& beside = {});
  const Tiling& tiling(const Piece& piece, int bits);
  /// Beyond that, no tile of the level grows.
  [[nodiscard]] int most_bits(const std::vector<Piece>& level) const;
  [[nodiscard]] const Registers& registers() const { return registers_; }
  [[nodiscard]] const Tiler& tiler() const { return tiler_; }

 private:
  struct Work {
    double operations = 0, chunks = 0;
  };

  [[nodiscard]] int most_bits(const Piece& piece) const;
  Work work_of(int move);
  Cost cost_of(const std::vector<int>& moves, std::size_t tiles, const BlockShape& block);
  [[nodiscard]] std::vector<int> merged(const std::vector<int>& left, const std::vector<int>& right) const;
  void fill_up(Round& round, std::vector<Round>& others, const BlockShape& block);

  const Program& program_;
  const FieldGraph& graph_;
  Tiler tiler_;
  Registers registers_;
  int most_states_;
  std::vector<Work> work_;  // by move
};

}  // namespace feynjit::tiles
