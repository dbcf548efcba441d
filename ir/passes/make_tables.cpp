#include "ir/passes/make_tables.h"

#include <numeric>

#include "ir/passes/estimate_rounding.h"
#include "ir/passes/lay_out_events.h"
#include "ir/passes/place_tasks.h"
#include "ir/passes/weigh_channels.h"

namespace feynjit {
namespace {

using Use = RoutineLibrary::Use;

using tasks::Call;
using tasks::Item;

class TableMaker {
 public:
  TableMaker(const Currents& currents, Program& program)
      : currents_(currents), program_(program), pool_(currents, program) {
    lay_out_amplitudes();
  }

  void run(const Number& factor, std::uint64_t denominator) && {
    std::optional<RoundingEstimate> rounding;
    if (program_.layout.with_errors) rounding.emplace(pool_);
    std::vector<std::vector<Item*>> groups;
    for (const std::vector<Amplitude>& amplitudes : currents_.groups) {
      const bool is_last = &amplitudes == &currents_.groups.back();
      add_amplitudes(amplitudes, groups.empty());
      if (rounding) rounding->add(amplitudes);
      if (is_last && rounding) rounding->finish();
      if (is_last && program_.layout.for_events) weigh_channels(pool_);
      groups.push_back(pool_.end_group());
    }
    if (program_.layout.for_events) program_.events = lay_out_events(currents_, program_, maps_, denominator);
    place_tasks(std::move(groups), program_);
    program_.maps = maps_.take_entries();
    program_.normalisation = pool_.library().normalisation(factor);
    std::move(pool_.library()).move_to(program_);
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

  void add_amplitudes(const std::vector<Amplitude>& amplitudes, bool is_first) {
    const AmplitudeLayout& layout = program_.amplitudes;
    std::map<std::pair<int, int>, std::vector<Call>> calls;  // by row and sector
    // The first group writes every amplitude, if only with zeros, and the others add.
    for (int row = 0; is_first && row < program_.colour.rows(); ++row) {
      for (int sector = 0; std::cmp_less(sector, currents_.sectors.size()); ++sector)
        calls[{row, sector}] = {};
    }
    for (const Amplitude& amplitude : amplitudes) {
      std::vector<Call>& list =
          calls[{program_.colour.row(amplitude.order_class, amplitude.flow), amplitude.sector}];
      for (const Product& given : amplitude.products) {
        const Product product = in_usual_order(given);
        const unsigned tile_bits = maps_.tile_bits(currents_.currents[product.pivot].legs);
        const Use& use = pool_.library().product(product, maps_.tile_legs(), tile_bits, parts_);
        list.push_back({use.head, maps_.map(std::array{product.pivot, product.rest}, true)});
        for (const int side : {product.pivot, product.rest}) {
          for (const unsigned offset : maps_.tile_offsets(side))
            list.back().operands.push_back({pool_.current(side), offset});
        }
        if (!use.fixed.empty()) list.back().operands.push_back({pool_.strong_power(product.strong_power)});
        program_.counts.amplitude_operations += use.operations * layout.states * layout.slices;
      }
    }
    for (auto& [place, list] : calls) {
      pool_.add({.kind = StepKind::amplitudes,
                 .states = static_cast<unsigned>(layout.states),
                 .calls = std::move(list),
                 .last = {is_first ? 0U : 1U},
                 .address = static_cast<unsigned>(place.first * layout.row_stride +
                                                  place.second * layout.states * layout.sums)});
    }
  }

  const Currents& currents_;
  Program& program_;
  TaskPool pool_;
  StateMaps& maps_ = pool_.maps();
  Parts parts_;  // that any amplitude has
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
      .run(squared * program.colour.factor * Number::ratio(1, static_cast<std::int64_t>(denominator)),
           denominator);
  program.counts.colour_operations =
      program.colour.operations() * program.amplitudes.columns * program.amplitudes.slices;
  return program;
}

}  // namespace feynjit
