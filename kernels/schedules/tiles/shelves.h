// Where fields lie in shared memory. It is read in chunks of 16 bytes, and a row of 128 bytes or more has the
// same chunk of a few fields, each for all events of the block. A field keeps to one column, so the threads
// that read together meet in no bank if their fields lie in different columns.
#pragma once

#include <algorithm>

#include "kernels/runtime/tile_steps.h"
#include "kernels/schedules/tiles/turns.h"

namespace feynjit::tiles {

struct RowShape {
  int events = 1;
  int chunk_numbers = 2;

  [[nodiscard]] int columns() const { return std::max(1, runtime::chunks_in_banks / events); }
  [[nodiscard]] int chunks() const { return columns() * events; }
  /// The numbers that can be read or written at once.
  [[nodiscard]] int banks() const { return runtime::chunks_in_banks * chunk_numbers; }
  [[nodiscard]] int rows_of(int size) const { return (size + chunk_numbers - 1) / chunk_numbers; }
};

/// Room for stays that begin and end together, and have the same height.
struct Shelves {
  std::vector<int> first_rows;
  std::vector<int> stays;
};

struct Store {
  std::vector<Shelves> shelves;
  int rows = 0;
};

/// The first `amplitude_rows` take the amplitudes. Fields that are not read any more by then may lie there
/// before; if the amplitudes `overwrite`, so may those that they read themselves.
Store build_shelves(const std::vector<Stay>& stays, RowShape shape, int amplitude_rows, bool overwrite);

/// Stays that the threads which share the banks read or write at once.
using Access = std::vector<int>;

/// The first chunk of each stay, such that few accesses meet a column twice.
std::vector<int> place_stays(const Store& store, RowShape shape, const std::vector<Stay>& stays,
                             const std::vector<Access>& accesses);

}  // namespace feynjit::tiles
