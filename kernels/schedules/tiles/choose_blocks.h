// Chooses the turns, the events and the warps of a block for a card, by an estimate of the time.
#pragma once

#include <memory>

#include "kernels/schedules/gpu_blocks.h"
#include "kernels/schedules/tiles/dealer.h"

namespace feynjit::tiles {

/// The shared memory of a block, in numbers unless it says otherwise.
struct BlockMemory {
  int columns = 0, row_padding = 0;  ///< of the amplitudes of one turn
  int part_stride = 0;               ///< from a real part to the imaginary one
  int spread_columns = 1;            ///< see ColumnOrder
  std::size_t amplitude_room = 0;
  int slot_room = 0, result_room = 0;
  bool overwrites = false;  ///< the amplitudes wait in registers, and then take the place of currents
  std::size_t bytes = 0;

  [[nodiscard]] int pitch(int events) const { return columns * events + row_padding; }
};

/// How much of the colour sum is one piece of straight-line code.
enum class ColourCode : std::uint8_t { none, block, half, column };

struct BlockChoice {
  std::shared_ptr<const Turns> turns;
  BlockShape block;
  BlockMemory memory;
  Store store;
  runtime::ColourMethod colour_method = runtime::ColourMethod::kernel;
  ColourCode colour_code = ColourCode::none;
  double cycles = 0;  ///< of a multiprocessor, for one event
};

/// The most threads first.
std::array<Registers, 2> register_choices(Precision precision);

/// Whether the loops over tables, which compute no current twice, would be faster.
bool loses_to_tables(const Program& program, const BlockChoice& choice);

/// It has no turns if none fits.
BlockChoice choose_block(const Program& program, const FieldGraph& graph, const KernelSpec& spec,
                         Dealer& dealer, bool may_overwrite);

/// The fastest. None if the amplitudes are to wait in registers, and can't.
std::optional<Deal> deal_level(Dealer& dealer, const std::vector<Piece>& level, const BlockShape& block,
                               bool in_one_round);

}  // namespace feynjit::tiles
