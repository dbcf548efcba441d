#include "service/engine/selection.h"

#include <deque>
#include <vector>

#include "service/engine/result_buffers.h"

namespace feynjit {

void evaluate_selection(std::span<const std::size_t> list, Events events, const Results& results,
                        const Extents& extents,
                        const std::function<void(const Events&, const Results&)>& evaluate) {
  std::tuple<std::deque<std::vector<double>>, std::deque<std::vector<int>>> copies;
  const auto gather = [&]<class T>(const T*& array, std::size_t width, std::size_t event_stride,
                                   std::size_t entry_stride) {
    if (array == nullptr) return;
    std::vector<T>& copy = std::get<std::deque<std::vector<T>>>(copies).emplace_back();
    copy.reserve(list.size() * width);
    for (const std::size_t event : list) {
      for (std::size_t k = 0; k < width; ++k) copy.push_back(array[event * event_stride + k * entry_stride]);
    }
    array = copy.data();
  };
  const std::size_t components = 4 * extents.legs;
  gather(events.momenta, components, events.event_stride != 0 ? events.event_stride : components,
         events.component_stride);
  for_each_input(events, [&](const InputInfo&, auto& array) { gather(array, 1, 1, 1); });
  gather(events.parameters, events.parameter_names.size(), events.parameter_names.size(), 1);
  events.count = list.size();
  events.event_stride = components;
  events.component_stride = 1;

  ResultBuffers buffers({OutputSet(results), extents});
  evaluate(events, buffers.make_room(list.size()));
  for (const OutputInfo& info : output_table()) {
    const char* next = rows_of(buffers.results(), info.id).data;
    if (next == nullptr) continue;
    const AnyRows target = rows_of(results, info.id);
    const std::size_t width = info.width(extents);
    for (const std::size_t event : list) {
      scatter_row(next, target, event, info.entry, width);
      next += width * static_cast<std::size_t>(info.entry);
    }
  }
}

}  // namespace feynjit
