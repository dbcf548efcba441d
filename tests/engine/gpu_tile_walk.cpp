#include "tests/engine/gpu_tile_walk.h"

#include <cmath>
#include <functional>
#include <numbers>

#include "ir/passes/unroll_colour_sum.h"
#include "kernels/schedules/tiles/move_code.h"
#include "kernels/schedules/tiles/tile_plan.h"

namespace feynjit::testing {
namespace {

using tiles::Move;
using tiles::Part;

void run_code(const Code& code, const std::function<double(const Source&)>& load,
              std::vector<double>& results) {
  using Op = Instruction::Op;
  std::vector<double> values;
  const auto value = [&](Ref ref) { return ref.is_zero() ? 0 : (ref.negated ? -1 : 1) * values[ref.id]; };
  for (const Instruction& instruction : code.instructions) {
    const double a = value(instruction.a), b = value(instruction.b);
    double result = a;
    if (instruction.op == Op::constant) result = instruction.constant.value().real();
    if (instruction.op == Op::load) result = load(instruction.source);
    if (instruction.op == Op::add) result = a + b;
    if (instruction.op == Op::multiply) result = a * b;
    if (instruction.op == Op::divide) result = a / b;
    if (instruction.op == Op::root) result = std::sqrt(a);
    if (instruction.op == Op::exponential) result = std::exp(a);
    if (instruction.op == Op::logarithm) result = std::log(a);
    if (instruction.op == Op::sine) result = std::sin(a);
    if (instruction.op == Op::cosine) result = std::cos(a);
    if (instruction.op == Op::angle) result = std::atan2(a == 0 ? 0 : a, b);
    if (instruction.op == Op::select) result = a > 0 ? b : value(instruction.c);
    values.push_back(result);
  }
  for (const Result& result : code.results) results.at(result.index) = value(result.value);
}

class TileWalk {
 public:
  TileWalk(const Plan& plan, std::span<const double> slots, std::span<const double> momenta, double alpha_s)
      : program_(plan.program),
        plan_(*plan.shape.tiles),
        slots_(slots),
        momenta_(momenta),
        memory_(plan.shape.shared_bytes / real_bytes(program_.precision)),
        sums_(plan_.block.warps * plan_.block.tiles(), std::vector<double>(4 * most_tile)) {
    for (int k = 0; k < 4 * program_.incoming; ++k) inputs_[input_total + k % 4] += momenta[k];
    inputs_[input_coupling] = 4 * std::numbers::pi * alpha_s;
  }

  Walked run() {
    const Code column_sum = column_sum_code(program_, plan_.memory.pitch(events_));
    std::vector<double> outputs(program_.outputs), factor(1);
    move_to_start(1);
    run_level(Part::seeds);
    if (plan_.has_seeds_ahead) move_to_start(0);
    for (int turn = 0; turn < plan_.turns; ++turn) {
      for (unsigned head = 0; (head & runtime::last_of_currents) == 0;) head = run_level(Part::currents);
      if (plan_.has_seeds_ahead && turn == plan_.turns - 1) {
        run_level(Part::seeds);
        --level_;  // no barrier follows
      }
      run_level(Part::amplitudes);
      if (plan_.memory.overwrites) run_level(Part::overwriting);
      for (int column = 0; column < plan_.memory.columns; ++column) {
        run_code(
            column_sum,
            [&](const Source& from) {
              return from.kind == Source::Kind::sum ? outputs[from.index]
                                                    : read(from.index + column * events_);
            },
            outputs);
      }
      ++level_;
    }
    run_code(
        program_.normalisation,
        [&](const Source& from) {
          return from.kind == Source::Kind::slot ? slots_[from.index] : inputs_[from.index];
        },
        factor);
    double sum = 0;
    for (const double output : outputs) sum += output;
    return {sum * factor[0], results_};
  }

 private:
  struct Cell {
    double number = NAN;
    int read_in = -1, written_in = -1;
  };

  void move_to_start(int word) {
    places_.clear();
    for (int warp = 0; warp < plan_.block.warps; ++warp) places_.push_back(plan_.steps[warp].word[word]);
  }

  double read(std::size_t place) {
    Cell& cell = memory_.at(place);
    FJ_CHECK(cell.written_in != level_);
    cell.read_in = level_;
    return cell.number;
  }

  void write(std::size_t place, double number) {
    Cell& cell = memory_.at(place);
    FJ_CHECK(cell.written_in != level_ && cell.read_in != level_);
    cell = {number, -1, level_};
  }

  /// Gives the last head, on whose flags all warps must agree.
  unsigned run_level(Part part) {
    const int tiles = plan_.block.tiles();
    unsigned last = 0;
    for (int warp = 0; warp < plan_.block.warps; ++warp) {
      unsigned head = 0;
      for (std::size_t& place = places_[warp]; (head & runtime::last_of_level) == 0;) {
        head = plan_.steps.at(place).word[0];
        for (int tile = 0; tile < tiles; ++tile) run_step(part, place + tile, sums_[warp * tiles + tile]);
        place += (head >> runtime::pairs_shift & runtime::pairs_mask) * tiles;
      }
      FJ_CHECK(warp == 0 || ((head ^ last) & runtime::last_of_currents) == 0);
      last = head;
    }
    ++level_;
    return last;
  }

  void run_step(Part part, std::size_t place, std::vector<double>& sums) {
    const unsigned run = plan_.steps.at(place).word[0] & runtime::run_mask;
    if (run == 0) return;
    for (const tiles::UsedMove& used : plan_.runs_of(part).at(run - 1)) {
      std::vector<unsigned> halves;
      const unsigned head = plan_.steps.at(place).word[0];
      for (int pair = 0; pair < runtime::pairs_for(used.move.entries());
           ++pair, place += plan_.block.tiles()) {
        for (const unsigned word : plan_.steps.at(place).word)
          halves.insert(halves.end(), {word & 0xFFFFU, word >> 16U});
      }
      const std::span entries = std::span(halves).subspan(runtime::entries_in_head, used.move.entries());
      if (used.is_sat_out && (head & runtime::made_move) == 0) continue;
      if (used.move.kind == Move::Kind::amplitude) {
        store_amplitudes(used.move, entries, sums);
      } else {
        compute(used, head, entries, sums);
      }
      if (used.move.kind > Move::Kind::seed) std::fill_n(sums.begin(), used.move.states * used.move.sums, 0);
    }
  }

  [[nodiscard]] std::size_t place_of(unsigned chunk, int component) const {
    const tiles::RowShape& rows = plan_.block.rows;
    return (chunk + component / rows.chunk_numbers * rows.chunks()) * rows.chunk_numbers +
           component % rows.chunk_numbers;
  }

  void add_up_momenta(unsigned legs) {
    std::fill_n(inputs_.begin() + input_momentum, 4, 0);
    for (const int leg : members(legs)) {
      for (int mu = 0; mu < 4; ++mu)
        inputs_[input_momentum + mu] += (leg < program_.incoming ? -1 : 1) * momenta_[4 * leg + mu];
    }
  }

  void compute(const tiles::UsedMove& used, unsigned head, std::span<const unsigned> entries,
               std::vector<double>& sums) {
    const Move& move = used.move;
    const bool is_seed = move.kind == Move::Kind::seed;
    if (is_seed) add_up_momenta(entries[0]);
    std::vector<double> signs(move.first_operand_entry());
    for (int k = 0; const Move::Operand& operand : move.operands)
      signs.insert(signs.end(), operand.fields(),
                   k++ == used.signed_operand && (head & runtime::negated_move) != 0 ? -1 : 1);
    const auto load = [&](const Source& from) {
      if (from.kind == Source::Kind::input) return inputs_[from.index];
      if (from.kind == Source::Kind::sum) return sums.at(from.index);
      if (from.kind == Source::Kind::slot)
        return slots_[(head >> runtime::slot_shift & runtime::slot_mask) + from.index];
      return signs.at(from.operand) * read(place_of(entries[from.operand], from.index));
    };
    std::vector<double> out(move.states * move.size);
    run_code(is_seed ? program_.seeds[move.routine].code : move_code(move, program_), load,
             out.empty() ? sums : out);
    if (move.kind == Move::Kind::result) results_.at(entries[0]) = out[0];
    for (int k = 0; move.kind != Move::Kind::result && std::cmp_less(k, out.size()); ++k)
      write(place_of(entries.last(move.states)[k / move.size], k % move.size), out[k]);
  }

  /// Those of the other events spoil what lies beside them.
  void store_amplitudes(const Move& move, std::span<const unsigned> entries,
                        const std::vector<double>& sums) {
    for (int k = 0; k < move.states * move.size; ++k) {
      const unsigned flipped = (plan_.memory.spread_columns - 1) * events_;
      std::size_t place = entries[0] + k % move.size * plan_.memory.part_stride;
      for (const int bit : members(k / move.size))
        place = (place + (entries[1 + bit] & ~flipped)) ^ (entries[1 + bit] & flipped);
      for (int event = 0; event < events_; ++event) write(place + event, event == 0 ? sums[k] : NAN);
    }
  }

  const Program& program_;
  const tiles::TilePlan& plan_;
  int events_ = plan_.block.rows.events, level_ = 0;
  std::span<const double> slots_, momenta_;
  std::array<double, input_legs> inputs_{};
  std::vector<double> results_ = std::vector<double>(program_.result_cells, NAN);
  std::vector<Cell> memory_;
  std::vector<std::vector<double>> sums_;  // of each thread
  std::vector<std::size_t> places_;        // of each warp
};

}  // namespace

Walked walk_tiles(const Plan& plan, std::span<const double> slots, std::span<const double> momenta,
                  double alpha_s) {
  return TileWalk(plan, slots, momenta, alpha_s).run();
}

}  // namespace feynjit::testing
