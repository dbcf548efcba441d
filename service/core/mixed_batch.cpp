// A batch in which each event names its subprocess.
#include <map>

#include "service/core/process.h"

namespace feynjit {
namespace {

/// The events of one subprocess, with compact copies of the arrays that have one entry an event.
class Selection {
 public:
  explicit Selection(const std::vector<std::size_t>& events) : events_(events) {}

  template <class T>
  void gather(const T*& array) {
    if (array == nullptr) return;
    T* copy = allocate<T>();
    for (std::size_t k = 0; k < events_.size(); ++k) copy[k] = array[events_[k]];
    array = copy;
  }

  template <class T>
  void scatter_later(T*& array) {
    if (array == nullptr) return;
    T* copy = allocate<T>();
    scatters_.emplace_back([this, array, copy] {
      for (std::size_t k = 0; k < events_.size(); ++k) array[events_[k]] = copy[k];
    });
    array = copy;
  }

  void scatter() const {
    for (const auto& one : scatters_) one();
  }

 private:
  template <class T>
  T* allocate() {
    const auto array = std::make_shared<std::vector<T>>(events_.size());
    arrays_.push_back(array);
    return array->data();
  }

  const std::vector<std::size_t>& events_;
  std::vector<std::shared_ptr<void>> arrays_;
  std::vector<std::function<void()>> scatters_;
};

std::size_t width_of(const SubprocessInfo& info) { return 4 * (info.incoming.size() + info.outgoing.size()); }

void evaluate_selection(Process& process, std::size_t subprocess, const std::vector<std::size_t>& list,
                        Events events, Results results) {
  const std::size_t width = width_of(process.subprocesses()[subprocess]);
  std::vector<double> momenta;
  momenta.reserve(width * list.size());
  for (const std::size_t event : list) {
    for (std::size_t k = 0; k < width; ++k)
      momenta.push_back(events.momenta[event * events.event_stride + k * events.component_stride]);
  }
  events.count = list.size();
  events.momenta = momenta.data();
  events.event_stride = width;
  events.component_stride = 1;
  Selection selection(list);
  [&](auto&... arrays) { (selection.gather(arrays), ...); }(
      events.alpha_s, events.channel, events.colour_channel, events.helicity, events.random_helicity,
      events.random_colour, events.random_diagram);
  [&](auto&... arrays) { (selection.scatter_later(arrays), ...); }(
      results.values, results.status, results.weighted, results.at_helicity, results.helicity, results.colour,
      results.diagram);
  process.evaluate(subprocess, events, results);
  selection.scatter();
}

}  // namespace

void Process::evaluate(std::span<const std::uint32_t> subprocess_of_event, const Events& events,
                       const Results& results) {
  if (events.memory != Memory::host)
    throw UserError({}, "a batch that mixes subprocesses must be in host memory");
  if (results.orders != nullptr || results.shares.data != nullptr ||
      results.helicity_values.data != nullptr || results.amplitudes.data != nullptr) {
    throw UserError({},
                    "a batch that mixes subprocesses can't have results by order, diagram, helicity or flow, "
                    "whose number differs between them");
  }
  if (subprocess_of_event.size() != events.count) throw UserError({}, "each event needs its subprocess");
  if (events.count > 0 && events.momenta == nullptr) throw UserError({}, "a batch needs momenta");
  Events rows = events;
  for (const SubprocessInfo& info : subprocesses()) {
    if (events.event_stride == 0) rows.event_stride = std::max(rows.event_stride, width_of(info));
  }
  std::map<std::uint32_t, std::vector<std::size_t>> members;
  for (std::size_t event = 0; event < events.count; ++event) {
    if (subprocess_of_event[event] >= subprocesses().size()) {
      throw UserError({}, "event {} names subprocess {}, and the card has {}; both count from 0", event,
                      subprocess_of_event[event], subprocesses().size());
    }
    members[subprocess_of_event[event]].push_back(event);
  }
  // The status lets an error name the event by its place in the whole batch.
  std::vector<EventStatus> status(results.status == nullptr ? events.count : 0);
  Results with_status = results;
  if (results.status == nullptr) with_status.status = status.data();
  for (const auto& [subprocess, list] : members)
    evaluate_selection(*this, subprocess, list, rows, with_status);
  for (std::size_t event = 0; event < status.size(); ++event) {
    if (status[event] < EventStatus::bad_channel) continue;
    throw UserError(
        {},
        "event {}: its subprocess has no such channel or helicity, or a random number lies outside [0, 1]",
        event + events.first_number);
  }
}

}  // namespace feynjit
