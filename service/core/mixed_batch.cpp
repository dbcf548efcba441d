// A batch in which each event names its subprocess.
#include <map>

#include "service/core/process.h"

namespace feynjit {

void Process::evaluate(std::span<const std::uint32_t> subprocess_of_event, const Events& events,
                       const Results& results) {
  if (events.memory != Memory::host)
    throw UserError({}, "a batch that mixes subprocesses must be in host memory");
  if (results.orders != nullptr)
    throw UserError({}, "a batch that mixes subprocesses can't be split by orders");
  if (subprocess_of_event.size() != events.count) throw UserError({}, "each event needs its subprocess");
  const auto width_of = [](const SubprocessInfo& info) {
    return 4 * (info.incoming.size() + info.outgoing.size());
  };
  std::size_t event_stride = events.event_stride;
  for (const SubprocessInfo& info : subprocesses()) {
    if (events.event_stride == 0) event_stride = std::max(event_stride, width_of(info));
  }
  std::map<std::uint32_t, std::vector<std::size_t>> members;
  for (std::size_t event = 0; event < events.count; ++event) {
    if (subprocess_of_event[event] >= subprocesses().size()) {
      throw UserError({}, "event {} names subprocess {}, and the card has {}; both count from 0", event,
                      subprocess_of_event[event], subprocesses().size());
    }
    members[subprocess_of_event[event]].push_back(event);
  }
  for (const auto& [subprocess, list] : members) {
    const std::size_t width = width_of(subprocesses()[subprocess]);
    std::vector<double> momenta, alpha_s, values(list.size());
    std::vector<EventStatus> status(list.size());
    momenta.reserve(width * list.size());
    for (const std::size_t event : list) {
      for (std::size_t k = 0; k < width; ++k) {
        momenta.push_back(events.momenta[event * event_stride + k * events.component_stride]);
      }
      alpha_s.push_back(events.alpha_s != nullptr ? events.alpha_s[event] : parameters().alpha_s());
    }
    evaluate(subprocess, {.count = list.size(), .momenta = momenta.data(), .alpha_s = alpha_s.data()},
             {values.data(), status.data()});
    for (std::size_t k = 0; k < list.size(); ++k) {
      results.values[list[k]] = values[k];
      if (results.status != nullptr) results.status[list[k]] = status[k];
    }
  }
}

}  // namespace feynjit
