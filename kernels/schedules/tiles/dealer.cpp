#include "kernels/schedules/tiles/dealer.h"

#include <cmath>
#include <numeric>

namespace feynjit::tiles {
namespace {

// Cycles on an H100. Only their ratios matter.
constexpr double round_latency = 220, move_latency = 40, seed_latency = 400, barrier_latency = 60;
constexpr double chunk_latency = 10, chunk_cycles = 4, move_cycles = 6;
/// The last warp stores the results of a page while the others begin the next.
constexpr double storing_latency = 1000;
/// What each further block adds to a warp's latency.
constexpr double crowding = 0.3;
constexpr int schedulers = 4;
/// A warp has one scheduler's share of the units, and alone it can't keep those busy.
constexpr double lone_slowness = 1.5 * schedulers;

double latency_of(const Round& round) { return round.cost.latency; }

}  // namespace

Cost& Cost::operator+=(const Cost& other) {
  latency += other.latency;
  arithmetic += other.arithmetic;
  memory += other.memory;
  return *this;
}

// Three limits that overlap, but never fully.
double Cost::cycles(int blocks) const {
  return std::hypot(latency * (1 + crowding * (blocks - 1)), blocks * arithmetic, blocks * memory);
}

bool Deal::has_one_round() const {
  return std::ranges::all_of(rounds, [](const std::vector<Round>& own) { return own.size() <= 1; });
}

int Dealer::most_bits(const Piece& piece) const {
  const FieldTask& task = graph_.tasks[piece.task];
  const int sums = task.kind == StepKind::amplitudes ? registers_.amplitude_sums : registers_.current_sums;
  const int states = std::clamp(sums / std::max(1, task.sums), 1, most_states_);
  return std::min(std::popcount(piece.free_bits), std::countr_zero(std::bit_floor<unsigned>(states)));
}

int Dealer::most_bits(const std::vector<Piece>& level) const {
  int most = 0;
  for (const Piece& piece : level) most = std::max(most, most_bits(piece));
  return most;
}

const Tiling& Dealer::tiling(const Piece& piece, int bits) {
  return tiler_.tiling(piece.task, piece.free_bits, std::min(bits, most_bits(piece)));
}

Dealer::Work Dealer::work_of(int move) {
  const RowShape rows{.chunk_numbers =
                          runtime::chunk_bytes / (program_.precision == Precision::fp32 ? 4 : 8)};
  while (std::cmp_less_equal(work_.size(), move)) {
    const Move& next = tiler_.move(static_cast<int>(work_.size()));
    int chunks = next.states * rows.rows_of(next.size);
    for (const Move::Operand& operand : next.operands)
      chunks += operand.fields() * rows.rows_of(operand.size);
    work_.push_back({static_cast<double>(operations_of(next, program_)), static_cast<double>(chunks)});
  }
  return work_[move];
}

Cost Dealer::cost_of(const std::vector<int>& moves, std::size_t tiles, const BlockShape& block) {
  // The search for columns leaves some conflicts.
  const double conflicts = 1 + 0.04 * (block.rows.columns() - 1);
  const double busy = static_cast<double>(tiles) / block.tiles();
  Cost cost{.latency = round_latency};
  for (const int move : moves) {
    const auto [operations, chunks] = work_of(move);
    const double arithmetic = operations * block.cycles_of_an_operation;
    const double wait = tiler_.move(move).kind == Move::Kind::seed ? seed_latency : move_latency;
    cost += {wait + lone_slowness * arithmetic + chunk_latency * chunks, arithmetic + move_cycles,
             move_cycles + chunk_cycles * chunks * conflicts * busy};
  }
  return cost;
}

std::vector<int> Dealer::merged(const std::vector<int>& left, const std::vector<int>& right) const {
  const auto place = [this](int move) {
    return std::pair(tiler_.move(move).kind > Move::Kind::product, move);
  };
  std::vector<int> moves;
  std::ranges::set_union(left, right, std::back_inserter(moves), {}, place, place);
  return moves;
}

/// Takes in the rounds that have the most in common with it, while that saves enough.
void Dealer::fill_up(Round& round, std::vector<Round>& others, const BlockShape& block) {
  constexpr double least_shared = 0.4;
  for (;;) {
    auto best = others.end();
    double most = least_shared;
    for (auto other = others.begin(); other != others.end(); ++other) {
      if (std::cmp_greater(round.recipes.size() + other->recipes.size(), block.tiles())) continue;
      const double added = cost_of(merged(round.moves, other->moves), 0, block).latency - latency_of(round);
      if (const double shared = 1 - added / latency_of(*other); shared > most)
        std::tie(best, most) = std::tie(other, shared);
    }
    if (best == others.end()) return;
    round.moves = merged(round.moves, best->moves);
    round.recipes.insert(round.recipes.end(), best->recipes.begin(), best->recipes.end());
    round.cost = cost_of(round.moves, round.recipes.size(), block);
    others.erase(best);
  }
}

Deal Dealer::deal(const std::vector<Piece>& level, int bits, const BlockShape& block, const Deal& beside) {
  std::map<int, int> counts;  // by recipe
  for (const Piece& piece : level) {
    const Tiling& own = tiling(piece, bits);
    const bool is_seed = graph_.tasks[piece.task].kind == StepKind::seeds;
    counts[own.recipe] += is_seed ? 1 : static_cast<int>(piece.states.size() >> own.weights.size());
  }
  std::vector<Round> rounds, open;
  for (const auto& [recipe, count] : counts) {
    const std::vector<int>& moves = tiler_.recipe(recipe);
    for (int left = count; left > 0; left -= block.tiles()) {
      const int tiles = std::min(left, block.tiles());
      (tiles < block.tiles() ? open : rounds)
          .push_back({moves, std::vector(tiles, recipe), cost_of(moves, tiles, block)});
    }
  }
  for (std::ranges::stable_sort(open, {}, latency_of); !open.empty();) {
    rounds.push_back(std::move(open.back()));
    open.pop_back();
    fill_up(rounds.back(), open, block);
  }
  // The longest first, each to the warp that has the least.
  std::ranges::stable_sort(rounds, std::greater(), latency_of);
  Deal made{bits, std::vector<std::vector<Round>>(block.warps)};
  std::vector<double> latencies(block.warps);
  if (block.stores_each_page && !level.empty() && graph_.tasks[level[0].task].kind == StepKind::seeds)
    latencies.back() = storing_latency;
  std::array<double, schedulers> arithmetic{};
  const auto count_in = [&](const Round& round, std::size_t warp) {
    latencies[warp] += latency_of(round);
    made.cost += round.cost;
    arithmetic[warp % schedulers] += round.cost.arithmetic;
  };
  for (std::size_t warp = 0; warp < beside.rounds.size(); ++warp) {
    for (const Round& round : beside.rounds[warp]) count_in(round, warp);
  }
  for (Round& round : rounds) {
    const std::size_t idlest = std::ranges::min_element(latencies) - latencies.begin();
    count_in(round, idlest);
    made.rounds[idlest].push_back(std::move(round));
  }
  // Each scheduler has its own warps, and a share of the units.
  if (block.blocks == 1) made.cost.arithmetic = schedulers * std::ranges::max(arithmetic);
  made.cost.latency = std::ranges::max(latencies) + barrier_latency;
  return made;
}

}  // namespace feynjit::tiles
