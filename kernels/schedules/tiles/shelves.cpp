#include "kernels/schedules/tiles/shelves.h"

#include <array>
#include <map>

namespace feynjit::tiles {
namespace {

/// Gives each stay a column: the best one that has room, and then a better one in exchange with another stay.
class ColumnSearch {
 public:
  ColumnSearch(const Store& store, RowShape shape, const std::vector<Stay>& stays,
               const std::vector<Access>& accesses)
      : count_(shape.columns()),
        columns_(stays.size(), -1),
        accesses_of_(stays.size()),
        crowds_(accesses.size()) {
    for (std::size_t id = 0; id < accesses.size(); ++id) {
      for (const int stay : accesses[id]) accesses_of_[stay].push_back(static_cast<int>(id));
    }
    constexpr int sweeps = 6;
    for (const Shelves& shelves : store.shelves) fill(shelves);
    for (int sweep = 0; sweep < sweeps && count_ > 1; ++sweep) {
      for (const Shelves& shelves : store.shelves) {
        for (const int stay : shelves.stays) improve(stay, shelves.stays);
      }
    }
  }

  [[nodiscard]] int column(int stay) const { return columns_[stay]; }

 private:
  using Counts = std::array<int, runtime::chunks_in_banks>;

  void put(int stay, int column) {
    for (const int access : accesses_of_[stay]) {
      if (columns_[stay] >= 0) --crowds_[access][columns_[stay]];
      ++crowds_[access][column];
    }
    columns_[stay] = column;
  }

  /// The others that it would meet there.
  [[nodiscard]] int meetings(int stay, int column) const {
    int sum = 0;
    for (const int access : accesses_of_[stay])
      sum += crowds_[access][column] - (columns_[stay] == column ? 1 : 0);
    return sum;
  }

  void fill(const Shelves& shelves) {
    Counts taken{};
    for (const int stay : shelves.stays) {
      std::tuple best(INT32_MAX, 0, 0);
      for (int column = 0; column < count_; ++column) {
        if (std::cmp_less(taken[column], shelves.first_rows.size()))
          best = std::min(best, {meetings(stay, column), taken[column], column});
      }
      put(stay, std::get<2>(best));
      ++taken[columns_[stay]];
    }
  }

  void improve(int stay, const std::vector<int>& peers) {
    constexpr int tries = 48;
    if (meetings(stay, columns_[stay]) == 0) return;
    Counts costs{};
    for (int column = 0; column < count_; ++column) costs[column] = meetings(stay, column);
    const int own = columns_[stay];
    for (int k = 0; k < tries; ++k) {
      const int peer = peers[mix(++draws_, 1) % peers.size()], other = columns_[peer];
      if (other == own || costs[other] > costs[own]) continue;
      put(stay, other);
      const int change = costs[other] - costs[own] + meetings(peer, own) - meetings(peer, other);
      if (change <= 0) return put(peer, own);
      put(stay, own);
    }
  }

  int count_;
  std::uint64_t draws_ = 0;
  std::vector<int> columns_;
  std::vector<std::vector<int>> accesses_of_;
  std::vector<Counts> crowds_;  // of each access
};

}  // namespace

Store build_shelves(const std::vector<Stay>& stays, RowShape shape, int amplitude_rows, bool overwrite) {
  // At each moment the longest stays come first, and then the highest.
  std::map<std::tuple<Moment, Moment, int>, std::vector<int>> classes;
  for (int id = 0; std::cmp_less(id, stays.size()); ++id) {
    const auto [first, last, size] = stays[id];
    if (size > 0) classes[{first, {-last.turn, -last.level}, -shape.rows_of(size)}].push_back(id);
  }
  Store store;
  constexpr Moment never{-1, 0};
  std::vector<Moment> taken_until(amplitude_rows, never);
  for (auto& [key, members] : classes) {
    const auto [first, last, size] = stays[members.front()];
    const int height = shape.rows_of(size);
    Shelves shelves{.stays = std::move(members)};
    const bool is_gone_in_time = first.turn == last.turn && (overwrite || last.level != Moment::amplitudes);
    int row = is_gone_in_time ? 0 : amplitude_rows;
    for (int run = 0; shelves.first_rows.size() * shape.columns() < shelves.stays.size(); ++row) {
      if (std::cmp_equal(row, taken_until.size())) taken_until.push_back(never);
      run = taken_until[row] < first ? run + 1 : 0;
      if (run < height) continue;
      shelves.first_rows.push_back(row + 1 - height);
      std::fill_n(taken_until.begin() + shelves.first_rows.back(), height, last);
      run = 0;
    }
    store.shelves.push_back(std::move(shelves));
  }
  store.rows = static_cast<int>(taken_until.size());
  return store;
}

std::vector<int> place_stays(const Store& store, RowShape shape, const std::vector<Stay>& stays,
                             const std::vector<Access>& accesses) {
  const ColumnSearch search(store, shape, stays, accesses);
  std::vector<int> chunks(stays.size());
  for (const Shelves& shelves : store.shelves) {
    std::vector<int> taken(shape.columns());
    for (const int stay : shelves.stays) {
      const int column = search.column(stay);
      chunks[stay] = shelves.first_rows[taken[column]++] * shape.chunks() + column * shape.events;
    }
  }
  return chunks;
}

}  // namespace feynjit::tiles
