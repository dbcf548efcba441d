#include "ir/passes/make_tables.h"

#include <algorithm>
#include <deque>
#include <numeric>

#include "ir/algebra/memo.h"
#include "ir/passes/lay_out_events.h"
#include "ir/passes/routine_library.h"
#include "ir/passes/schedule.h"
#include "ir/passes/state_maps.h"

namespace feynjit {
namespace {

using Use = RoutineLibrary::Use;

using tasks::Call;
using tasks::Item;

class TableMaker {
 public:
  TableMaker(const Currents& currents, Program& program)
      : currents_(currents),
        program_(program),
        library_(currents, program.precision, program.layout),
        maps_(currents, program.layout),
        current_items_(currents.currents.size()) {
    lay_out_amplitudes();
  }

  void run(const Number& factor, std::uint64_t denominator) && {
    std::vector<std::vector<Item*>> groups;
    for (const std::vector<Amplitude>& amplitudes : currents_.groups) {
      add_amplitudes(amplitudes);
      if (&amplitudes == &currents_.groups.back()) add_channels();
      groups.push_back(std::exchange(group_items_, {}));
      ++group_;
    }
    if (program_.layout.for_events) program_.events = lay_out_events(currents_, program_, maps_, denominator);
    schedule(std::move(groups), program_);
    program_.maps = maps_.take_entries();
    program_.normalisation = library_.normalisation(factor);
    std::move(library_).move_to(program_);
  }

 private:
  void lay_out_amplitudes() {
    for (const std::vector<Amplitude>& group : currents_.groups) {
      for (const Amplitude& amplitude : group) {
        for (const Product& product : amplitude.products) {
          const Parts parts = currents_.currents[product.pivot]
                                  .shape.parts()
                                  .times(currents_.currents[product.rest].shape.parts())
                                  .times(Parts::of(product.factor.value()));
          parts_ = {parts_.re || parts.re, parts_.im || parts.im};
        }
      }
    }
    if (program_.layout.for_events) parts_ = {true, true};
    AmplitudeLayout& layout = program_.amplitudes;
    layout.sums = (parts_.re && parts_.im ? 2 : 1) << maps_.tile_legs();
    layout.states = static_cast<int>(currents_.state_count(first_legs(program_.legs)) >> maps_.tile_legs());
    if (currents_.groups.size() == 1 && !program_.layout.for_events)
      layout.slices = std::gcd(layout.states, program_.layout.slices);
    layout.states /= layout.slices;
    layout.row_stride = layout.columns =
        static_cast<int>(currents_.sectors.size()) * layout.states * layout.sums;
    if (program_.layout.is_for_gpu()) {
      layout.sum_stride = layout.states;
    } else {
      layout.state_stride = layout.sums;
      // The colour sum reads whole tiles of columns down the rows, which must not fall into one cache set.
      constexpr int column_tile = 8;
      layout.row_stride = (layout.columns + column_tile - 1) / column_tile * column_tile | column_tile;
    }
    if (program_.amplitude_cells() >= stored_bit) {
      throw UserError({}, "the process is too large: its amplitudes take over 16 GiB for one event");
    }
  }

  Item* add(Item item) {
    item.group = group_;
    const auto depend_on = [&](const Call& call) {
      for (const auto& [operand, offset] : call.operands) {
        operand->stored = operand->stored || operand->group != group_;
        item.level = std::max(item.level, operand->group == group_ ? operand->level + 1 : 1);
      }
    };
    std::ranges::for_each(item.calls, depend_on);
    depend_on(item.last);
    if (item.kind == StepKind::amplitudes) item.level = INT32_MAX;
    return group_items_.emplace_back(&items_.emplace_back(std::move(item)));
  }

  Item* add_seed(const Use& use, LegSet legs, unsigned states = 1) {
    program_.counts.current_operations += use.operations + 4 * std::max(0, std::popcount(legs) - 1);
    return add({.legs = legs, .states = states, .size = static_cast<unsigned>(use.size), .last = {use.head}});
  }

  Item* momentum(LegSet legs) {
    return memoised(momenta_, legs, [&] { return add_seed(library_.momentum(), legs); });
  }
  Item* denominator(LegSet legs, int line) {
    return memoised(denominators_, {legs, line}, [&] { return add_seed(library_.denominator(line), legs); });
  }
  Item* strong_power(int power) {
    return memoised(strong_powers_, power, [&] { return add_seed(library_.strong_power(power), 0); });
  }

  Item* current(int id) {
    if (current_items_[id] != nullptr) return current_items_[id];
    const Current& source = currents_.currents[id];
    const auto states = static_cast<unsigned>(currents_.state_count(source.legs));
    if (source.terms.empty())
      return current_items_[id] = add_seed(library_.external(source), source.legs, states);

    Item item{
        .kind = StepKind::currents, .states = states, .size = static_cast<unsigned>(source.shape.size())};
    for (const Term& term : source.terms) {
      const Use& use = library_.term(term, source.sum_shape);
      Call& call = item.calls.emplace_back(Call{use.head, maps_.map(term.operands, false)});
      for (const int operand : term.operands) call.operands.push_back({current(operand)});
      for (const std::size_t k : use.fixed) {
        call.operands.push_back({k < term.operands.size()
                                     ? momentum(currents_.currents[term.operands[k]].legs)
                                     : strong_power(term.action.strong_power)});
      }
      program_.counts.current_operations += use.operations * states;
    }
    const Use& finish = library_.finish(source);
    item.last.head = finish.head;
    for (const int k : finish.fixed)
      item.last.operands.push_back({k == 0 ? momentum(source.legs) : denominator(source.legs, source.line)});
    program_.counts.current_operations += finish.operations * states;
    program_.sum_size = std::max(program_.sum_size, source.sum_shape.size());
    ++program_.counts.currents;
    return current_items_[id] = add(std::move(item));
  }

  /// The product is symmetric but for a fermion's sign, and one order of the sides halves the routines.
  [[nodiscard]] Product in_usual_order(Product product) const {
    const auto key = [this](int id) {
      return std::pair(currents_.currents[id].shape, maps_.tile_bits(currents_.currents[id].legs));
    };
    if (key(product.pivot) <= key(product.rest)) return product;
    std::swap(product.pivot, product.rest);
    if (currents_.currents[product.pivot].spin == 2) product.factor = -product.factor;
    return product;
  }

  void add_amplitudes(const std::vector<Amplitude>& amplitudes) {
    const AmplitudeLayout& layout = program_.amplitudes;
    std::map<std::pair<int, int>, std::vector<Call>> calls;  // by row and sector
    // The first group writes every amplitude, if only with zeros, and the others add.
    for (int row = 0; group_ == 0 && row < program_.colour.rows(); ++row) {
      for (int sector = 0; std::cmp_less(sector, currents_.sectors.size()); ++sector)
        calls[{row, sector}] = {};
    }
    for (const Amplitude& amplitude : amplitudes) {
      std::vector<Call>& list =
          calls[{program_.colour.row(amplitude.order_class, amplitude.flow), amplitude.sector}];
      for (const Product& given : amplitude.products) {
        const Product product = in_usual_order(given);
        const unsigned tile_bits = maps_.tile_bits(currents_.currents[product.pivot].legs);
        const Use& use = library_.product(product, maps_.tile_legs(), tile_bits, parts_);
        list.push_back({use.head, maps_.map(std::array{product.pivot, product.rest}, true)});
        for (const int side : {product.pivot, product.rest}) {
          for (const unsigned offset : maps_.tile_offsets(side))
            list.back().operands.push_back({current(side), offset});
        }
        if (!use.fixed.empty()) list.back().operands.push_back({strong_power(product.strong_power)});
        program_.counts.amplitude_operations += use.operations * layout.states * layout.slices;
      }
    }
    for (auto& [place, list] : calls) {
      add({.kind = StepKind::amplitudes,
           .states = static_cast<unsigned>(layout.states),
           .calls = std::move(list),
           .last = {group_ == 0 ? 0U : 1U},
           .address = static_cast<unsigned>(place.first * layout.row_stride +
                                            place.second * layout.states * layout.sums)});
    }
  }

  /// A task with one state, which only adds up its calls.
  Item* add_sum(Item item, Shape shape) {
    item.kind = StepKind::currents;
    item.size = shape.size();
    item.last.head = library_.finish({.spin = density_spin, .sum_shape = shape, .shape = shape}).head;
    program_.sum_size = std::max(program_.sum_size, shape.size());
    return add(std::move(item));
  }

  /// No item if the part is zero.
  const std::pair<Item*, Shape>& density(const DensityPart& part, bool is_amputated, std::array<int, 2> ids) {
    return memoised(densities_, {part, is_amputated, ids}, [&]() -> std::pair<Item*, Shape> {
      const std::array shapes = {currents_.currents[ids[0]].shape, currents_.currents[ids[1]].shape};
      const int states = static_cast<int>(currents_.state_count(currents_.currents[ids[0]].legs));
      const int in_a_call = std::gcd(states, 4);
      const auto& [use, shape] = library_.density(part, is_amputated, shapes, in_a_call);
      if (shape.is_zero()) return {};
      Item item;
      for (int state = 0; state < states; state += in_a_call) {
        Call& call = item.calls.emplace_back(Call{use.head});
        std::vector<int> cells;
        for (int side = 0; side < (part.is_hermitian ? 1 : 2); ++side) {
          cells.push_back(program_.layout.offset(shapes[side].size(), state));
          call.operands.push_back({current(ids[side])});
        }
        call.map = maps_.map_of_one_state(cells);
        program_.counts.current_operations += use.operations;
      }
      return {add_sum(std::move(item), shape), shape};
    });
  }

  /// The helicity sum of a conj(b), and of its conjugate if they differ.
  void add_interference(const Product& a, const Product& b, int lowest_power, std::vector<Call>& calls) {
    DensityPart part{{currents_.currents[a.pivot].spin, currents_.currents[b.pivot].spin}, &a == &b};
    const int power = a.strong_power + b.strong_power - 2 * lowest_power;
    for (; part.number < part.count(); ++part.number) {
      const auto [pivot, pivot_shape] = density(part, false, {a.pivot, b.pivot});
      const auto [rest, rest_shape] = density(part, true, {a.rest, b.rest});
      const Use& use = library_.density_product(
          part, {pivot_shape, rest_shape}, a.factor * b.factor.conjugate() * (&a == &b ? 1 : 2), power != 0);
      if (use.fixed.empty()) continue;
      calls.push_back({use.head, 0, {{pivot}, {rest}}});
      if (power != 0) calls.back().operands.push_back({strong_power(power)});
      program_.counts.current_operations += use.operations;
    }
  }

  void add_channels() {
    int lowest_power = INT32_MAX;
    for (const auto& channel : currents_.channels) {
      for (const std::vector<Product>& products : channel) {
        for (const Product& product : products) lowest_power = std::min(lowest_power, product.strong_power);
      }
    }
    for (int channel = 0; std::cmp_less(channel, currents_.channels.size()); ++channel) {
      Item item{.channel = channel};
      for (const std::vector<Product>& products : currents_.channels[channel]) {
        for (std::size_t i = 0; i < products.size(); ++i) {
          for (std::size_t j = 0; j <= i; ++j)
            add_interference(products[i], products[j], lowest_power, item.calls);
        }
      }
      add_sum(std::move(item), Shape().with_real_parts(1));
    }
  }

  const Currents& currents_;
  Program& program_;
  RoutineLibrary library_;
  StateMaps maps_;
  Parts parts_;  // that any amplitude has
  int group_ = 0;
  std::deque<Item> items_;
  std::vector<Item*> group_items_, current_items_;
  std::map<LegSet, Item*> momenta_;
  std::map<std::pair<LegSet, int>, Item*> denominators_;
  std::map<int, Item*> strong_powers_;
  std::map<std::tuple<DensityPart, bool, std::array<int, 2>>, std::pair<Item*, Shape>> densities_;
};

}  // namespace

Program make_tables(const Currents& currents, ColourPlan colour, int outputs, std::uint64_t denominator,
                    Precision precision, Layout layout) {
  Program program{.precision = precision,
                  .layout = layout,
                  .legs = static_cast<int>(currents.legs.size()),
                  .incoming = currents.legs[1].incoming ? 2 : 1,
                  .outputs = outputs,
                  .constants = currents.constants,
                  .colour = std::move(colour),
                  .channels = currents.channels.size(),
                  .helicities = 1};
  for (const Leg& leg : currents.legs) program.helicities *= leg.helicities.size();
  const Number squared = currents.common_factor * currents.common_factor.conjugate();
  TableMaker(currents, program)
      .run(squared * program.colour.factor / static_cast<std::int64_t>(denominator), denominator);
  program.counts.colour_operations =
      program.colour.operations() * program.amplitudes.columns * program.amplitudes.slices;
  return program;
}

}  // namespace feynjit
