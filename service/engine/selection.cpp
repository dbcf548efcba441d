#include "service/engine/selection.h"

#include <memory>
#include <utility>
#include <vector>

namespace feynjit {
namespace {

class Selection {
 public:
  explicit Selection(std::span<const std::size_t> events) : events_(events) {}

  template <class T>
  void gather(const T*& array, std::size_t width = 1, std::size_t event_stride = 1,
              std::size_t entry_stride = 1) {
    if (array == nullptr) return;
    T* next = allocate<T>(width);
    const T* source = std::exchange(array, next);
    for (const std::size_t event : events_) {
      for (std::size_t k = 0; k < width; ++k) *next++ = source[event * event_stride + k * entry_stride];
    }
  }

  template <class T>
  void scatter_later(T*& array, std::size_t width = 1, std::size_t event_stride = 1,
                     std::size_t entry_stride = 1) {
    if (array == nullptr) return;
    T* copy = allocate<T>(width);
    scatters_.emplace_back([=, this, target = std::exchange(array, copy)] {
      const T* next = copy;
      for (const std::size_t event : events_) {
        for (std::size_t k = 0; k < width; ++k) target[event * event_stride + k * entry_stride] = *next++;
      }
    });
  }

  void scatter_rows_later(ResultRows& rows, std::size_t width) {
    scatter_later(rows.data, width, rows.event_stride != 0 ? rows.event_stride : width, rows.entry_stride);
    rows = {rows.data};
  }

  void scatter() const {
    for (const auto& one : scatters_) one();
  }

 private:
  template <class T>
  T* allocate(std::size_t width) {
    const auto array = std::make_shared<std::vector<T>>(events_.size() * width);
    arrays_.push_back(array);
    return array->data();
  }

  std::span<const std::size_t> events_;
  std::vector<std::shared_ptr<void>> arrays_;
  std::vector<std::function<void()>> scatters_;
};

}  // namespace

void evaluate_selection(std::span<const std::size_t> list, Events events, Results results,
                        const RowWidths& widths,
                        const std::function<void(const Events&, const Results&)>& evaluate) {
  Selection selection(list);
  selection.gather(events.momenta, widths.momenta,
                   events.event_stride != 0 ? events.event_stride : widths.momenta, events.component_stride);
  events.count = list.size();
  events.event_stride = widths.momenta;
  events.component_stride = 1;
  [&](auto&... arrays) { (selection.gather(arrays), ...); }(
      events.alpha_s, events.channel, events.colour_channel, events.helicity, events.random_helicity,
      events.random_colour, events.random_diagram);
  [&](auto&... arrays) { (selection.scatter_later(arrays), ...); }(
      results.values, results.status, results.errors, results.weighted, results.at_helicity, results.helicity,
      results.colour, results.diagram);
  selection.scatter_later(results.orders, widths.orders, widths.orders);
  selection.scatter_rows_later(results.shares, widths.shares);
  selection.scatter_rows_later(results.helicity_values, widths.helicity_values);
  selection.scatter_rows_later(results.amplitudes, widths.amplitudes);
  evaluate(events, results);
  selection.scatter();
}

}  // namespace feynjit
