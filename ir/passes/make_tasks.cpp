#include "ir/passes/make_tasks.h"

#include <numeric>

namespace feynjit {
namespace {

using Use = RoutineLibrary::Use;

using tasks::Call;
using tasks::Item;

class TaskMaker {
 public:
  TaskMaker(TaskPool& pool, bool keeps_all) : pool_(pool), keeps_all_(keeps_all) {}

  void run() && {
    lay_out_amplitudes();
    // The first group to write amplitudes writes all, if only with zeros, and the others add.
    for (int row = 0; row < program_.colour.rows(); ++row) {
      for (int sector = 0; std::cmp_less(sector, currents_.sectors.size()); ++sector)
        calls_[{row, sector}] = {};
    }
    for (int group = 0; const std::vector<Amplitude>& amplitudes : currents_.groups) {
      pool_.enter_group(group++);
      add_products(amplitudes);
      if (!program_.layout.products_last || std::cmp_equal(group, currents_.groups.size())) add_amplitudes();
    }
    program_.counts.colour_operations =
        program_.colour.operations() * program_.amplitudes.columns * program_.amplitudes.slices;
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
    if (keeps_all_) parts_ = {true, true};
    AmplitudeLayout& layout = program_.amplitudes;
    layout.sums = (parts_.re && parts_.im ? 2 : 1) << maps_.tile_legs();
    layout.states = static_cast<int>(currents_.state_count(first_legs(program_.legs)) >> maps_.tile_legs());
    if (currents_.groups.size() == 1 && !keeps_all_)
      layout.slices = std::gcd(layout.states, program_.layout.slices);
    layout.states /= layout.slices;
    layout.row_stride = layout.columns =
        static_cast<int>(currents_.sectors.size()) * layout.states * layout.sums;
    if (program_.layout.states_side_by_side) {
      layout.sum_stride = layout.states;
    } else {
      layout.state_stride = layout.sums;
    }
    if (const int unit = program_.layout.row_unit; unit > 0)
      layout.row_stride = (layout.columns + unit - 1) / unit * unit | unit;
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
    if (is_fermion(currents_.currents[product.pivot].spin)) product.factor = -product.factor;
    return product;
  }

  void add_products(const std::vector<Amplitude>& amplitudes) {
    const AmplitudeLayout& layout = program_.amplitudes;
    for (const Amplitude& amplitude : amplitudes) {
      std::vector<Call>& list =
          calls_[{program_.colour.row(amplitude.order_class, amplitude.flow), amplitude.sector}];
      for (const Product& given : amplitude.products) {
        const Product product = in_usual_order(given);
        const unsigned tile_bits = maps_.tile_bits(currents_.currents[product.pivot].legs);
        const Use& use = pool_.library().product(product, maps_.tile_legs(), tile_bits, parts_);
        list.push_back({use.head,
                        maps_.map(std::array{product.pivot, product.rest}, true),
                        {},
                        use.kind,
                        static_cast<int>(use.operations)});
        for (const int side : {product.pivot, product.rest}) {
          for (const unsigned offset : maps_.tile_offsets(side))
            list.back().operands.push_back({pool_.current(side), offset});
        }
        if (!use.fixed.empty()) list.back().operands.push_back({pool_.strong_power(product.strong_power)});
        program_.counts.amplitude_operations += use.operations * layout.states * layout.slices;
      }
    }
  }

  void add_amplitudes() {
    const AmplitudeLayout& layout = program_.amplitudes;
    const bool is_first = !std::exchange(has_amplitudes_, true);
    for (auto& [place, list] : std::exchange(calls_, {})) {
      pool_.add({.kind = StepKind::amplitudes,
                 .states = static_cast<unsigned>(layout.states),
                 .calls = std::move(list),
                 .last = {is_first ? 0U : 1U},
                 .address = static_cast<unsigned>(place.first * layout.row_stride +
                                                  place.second * layout.states * layout.sums)});
    }
  }

  TaskPool& pool_;
  bool keeps_all_;
  const Currents& currents_ = pool_.currents();
  Program& program_ = pool_.program();
  StateMaps& maps_ = pool_.maps();
  std::map<std::pair<int, int>, std::vector<Call>> calls_;  // by row and sector, until they have their task
  bool has_amplitudes_ = false;
  Parts parts_;  // that any amplitude has
};

}  // namespace

void make_tasks(TaskPool& pool, bool keeps_all) { TaskMaker(pool, keeps_all).run(); }

}  // namespace feynjit
