#include "kernels/schedules/tiles/steps.h"

#include <ranges>
#include <set>

#include "kernels/emit/kernel_data.h"

namespace feynjit::tiles {
namespace {

/// Eight threads share the banks, or sixteen if all read in pairs. False if no tile has that entry.
bool add_accesses(const std::vector<Lane>& lanes, std::size_t entry, RowShape rows,
                  std::vector<Access>& all) {
  std::vector<int> stays;
  for (const Lane& lane : lanes) stays.push_back(entry < lane.stays.size() ? lane.stays[entry] : -1);
  const auto reads_in_pairs = [&](int distance) {
    bool agree = distance < runtime::neighbouring_tiles(rows.events);
    for (std::size_t k = 0; agree && k < stays.size(); ++k)
      agree = stays[k] == stays[k ^ distance] || std::min(stays[k], stays[k ^ distance]) < 0;
    return agree;
  };
  const std::size_t together = rows.columns() * (reads_in_pairs(1) || reads_in_pairs(2) ? 2 : 1);
  for (std::size_t first = 0; first < stays.size(); first += together) {
    Access access;
    for (const int stay : std::span(stays).subspan(first, together)) {
      if (stay >= 0 && std::ranges::count(access, stay) == 0) access.push_back(stay);
    }
    if (access.size() > 1) all.push_back(std::move(access));
  }
  return std::ranges::max(stays) >= 0;
}

std::uint64_t instructions_of(const Move& move, const Program& program) {
  constexpr std::uint64_t overhead = 22;
  return overhead + operations_of(move, program) * 11 / 10;
}

class StepWriter {
 public:
  StepWriter(const std::vector<int>& chunks, const Tiler& tiler, TilePlan& plan)
      : chunks_(chunks), tiler_(tiler), plan_(plan) {}

  /// A round that is one piece of code saves finding each move, and lets them overlap. Those that save the
  /// most for their size get one, while the kernel stays in the cache.
  void choose_whole_rounds(const Draft& draft, const Program& program) {
    // Whole rounds are longer than their estimate. Long moves together need many registers.
    constexpr std::uint64_t most_with_whole_rounds = 5000, longest_short_move = 140;
    const bool has_registers =
        plan_.block.blocks * plan_.block.warps * plan_.block.lanes <= threads_with_many_registers;
    std::map<std::vector<int>, double> savings;
    for (const DraftRound& round : draft | std::views::join) {
      if (round.part != Part::seeds)
        savings[round.moves] +=
            round.part == Part::overwriting ? 0 : static_cast<double>(round.moves.size()) - 1;
    }
    const auto size_of = [&](int move) { return instructions_of(tiler_.move(move), program); };
    std::map<int, int> single_uses;
    std::vector<std::tuple<double, std::uint64_t, std::vector<int>>> offers;
    std::uint64_t total = 0;
    for (const auto& [moves, saving] : savings) {
      std::uint64_t size = 0;
      for (const int move : moves) {
        size += size_of(move);
        total += single_uses[move]++ == 0 ? size_of(move) : 0;
      }
      const bool is_short = size <= moves.size() * longest_short_move;
      if (saving > 0 && (has_registers || is_short) && pairs_of(moves) <= runtime::pairs_mask)
        offers.emplace_back(-saving / static_cast<double>(size), size, moves);
    }
    std::ranges::sort(offers);
    for (const auto& [rank, size, moves] : offers) {
      std::map<int, int> left = single_uses;
      std::uint64_t changed = total + size;
      for (const int move : moves) changed -= --left[move] == 0 ? size_of(move) : 0;
      if (changed > std::max<std::uint64_t>(total, most_with_whole_rounds)) continue;
      total = changed;
      single_uses = std::move(left);
      whole_rounds_.insert(moves);
    }
    plan_.instructions = total;
    plan_.has_only_whole_rounds = has_registers && whole_rounds_.size() == offers.size();
  }

  void write(const Draft& draft) {
    constexpr std::size_t pairs_of_a_line = 16;
    std::vector<runtime::WordPair>& steps = plan_.steps;
    steps.resize(draft.size());
    for (std::size_t warp = 0; warp < draft.size(); ++warp) {
      const std::size_t start = round_up(steps.size(), pairs_of_a_line);
      steps.resize(start);
      steps[warp].word[0] = start;
      for (const DraftRound& round : draft[warp]) {
        if (round.part == Part::seeds && steps[warp].word[1] == 0) steps[warp].word[1] = steps.size();
        const std::size_t count = round.moves.size(),
                          together = whole_rounds_.contains(round.moves) ? count : 1;
        for (std::size_t first = 0; first < count; first += together) write_step(round, first, together);
        if (count == 0)
          steps.resize(steps.size() + plan_.block.tiles(), {{round.flags | 1U << runtime::pairs_shift, 0}});
      }
      // A thread fetches these while it makes the last step of a page.
      for (int k = 0; k < runtime::most_pairs_ahead * plan_.block.tiles(); ++k)
        steps.push_back(steps[start + k]);
    }
    plan_.pairs_ahead = pairs_ahead();
  }

 private:
  /// Each pair costs every step three instructions, and a thread four registers. That pays if many steps are
  /// long, or single precision leaves the registers.
  [[nodiscard]] int pairs_ahead() const {
    constexpr int few = 2, many = runtime::most_pairs_ahead;
    const auto long_steps = std::ranges::count_if(lengths_, [](int pairs) { return pairs >= many; });
    const bool is_single = plan_.block.rows.chunk_numbers * sizeof(float) == runtime::chunk_bytes;
    return std::min(std::ranges::max(lengths_),
                    is_single || 5 * long_steps >= std::ssize(lengths_) ? many : few);
  }

  [[nodiscard]] unsigned pairs_of(const std::vector<int>& moves) const {
    unsigned pairs = 0;
    for (const int move : moves) pairs += runtime::pairs_for(tiler_.move(move).entries());
    return pairs;
  }

  /// From 1.
  unsigned number_of(Part part, const std::vector<int>& moves) {
    std::vector<Run>& runs = plan_.runs[static_cast<std::size_t>(part)];
    const auto [entry, is_new] = numbers_.try_emplace(moves, runs.size() + 1);
    if (is_new) runs.emplace_back();
    for (std::size_t k = 0; is_new && k < moves.size(); ++k) runs.back().push_back({tiler_.move(moves[k])});
    return entry->second;
  }

  void write_step(const DraftRound& round, std::size_t first, std::size_t count) {
    const std::span some = std::span(round.moves).subspan(first, count);
    const std::vector moves(some.begin(), some.end());
    const unsigned number = number_of(round.part, moves), pairs = pairs_of(moves);
    FJ_CHECK(pairs <= runtime::pairs_mask);
    lengths_.push_back(static_cast<int>(pairs));
    const std::size_t start = plan_.steps.size();
    for (std::size_t k = first;
         UsedMove & used : plan_.runs[static_cast<std::size_t>(round.part)][number - 1]) {
      write_move(round.lanes[k], used);
      for (const Lane& lane : std::span(round.lanes[k++]).first(round.tiles))
        used.is_sat_out = used.is_sat_out || (count > 1 && lane.head == 0);
    }
    const unsigned flags = first + count == round.moves.size() ? round.flags : 0;
    for (std::size_t tile = 0; std::cmp_less(tile, plan_.block.tiles()); ++tile) {
      const bool takes_part = count > 1 ? tile < round.tiles : round.lanes[first][tile].head != 0;
      plan_.steps[start + tile].word[0] |= (takes_part ? number : 0) | pairs << runtime::pairs_shift | flags;
    }
  }

  void write_move(const std::vector<Lane>& lanes, UsedMove& used) {
    const std::size_t start = plan_.steps.size();
    plan_.steps.resize(start + runtime::pairs_for(used.move.entries()) * lanes.size());
    for (std::size_t tile = 0; tile < lanes.size(); ++tile) {
      plan_.steps[start + tile].word[0] = lanes[tile].head;
      if ((lanes[tile].head & runtime::negated_move) != 0)
        used.signed_operand = tiler_.signed_operand(used.move);
      std::vector<int> entries = lanes[tile].numbers;
      for (const int stay : lanes[tile].stays) entries.push_back(chunks_[stay]);
      for (std::size_t half = runtime::entries_in_head; const unsigned entry : entries) {
        FJ_CHECK(entry <= UINT16_MAX);
        runtime::WordPair& pair = plan_.steps[start + half / runtime::entries_in_pair * lanes.size() + tile];
        pair.word[half % runtime::entries_in_pair / 2] |= entry << (half % 2 * 16);
        ++half;
      }
    }
  }

  const std::vector<int>& chunks_;
  const Tiler& tiler_;
  TilePlan& plan_;
  std::vector<int> lengths_;  // of the steps, in pairs
  std::set<std::vector<int>> whole_rounds_;
  std::map<std::vector<int>, unsigned> numbers_;  // of the runs, within their part
};

}  // namespace

std::vector<Access> accesses_of(const Draft& draft, RowShape rows) {
  std::vector<Access> all;
  for (const DraftRound& round : draft | std::views::join) {
    for (const std::vector<Lane>& lanes : round.lanes) {
      for (std::size_t entry = 0; rows.columns() > 1 && add_accesses(lanes, entry, rows, all);) ++entry;
    }
  }
  return all;
}

void write_steps(const Draft& draft, const std::vector<int>& chunks, const Tiler& tiler,
                 const Program& program, TilePlan& plan) {
  StepWriter writer(chunks, tiler, plan);
  writer.choose_whole_rounds(draft, program);
  writer.write(draft);
}

}  // namespace feynjit::tiles
