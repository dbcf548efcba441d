#include "service/hosts/umami/batch.h"

namespace feynjit::umami {

Batch::Batch(std::size_t count, std::size_t stride, std::size_t offset, std::size_t legs, bool on_device)
    : events{.size = sizeof(fj_events),
             .count = count,
             .event_stride = 1,
             .leg_stride = stride,
             .component_stride = legs * stride,
             .flags = FJ_COUNT_FROM_ZERO},
      stride_(stride),
      offset_(offset) {
  if (on_device) events.flags |= FJ_DEVICE_MEMORY | FJ_FORGIVE_RARE_LOSSES;
}

bool Batch::take(Input key, const void* array) {
  switch (key) {
    case Input::momenta:
      return point(events.momenta, array);
    case Input::alpha_s:
      return point(events.alpha_s, array);
    case Input::flavour:
      return point(flavours, array);
    case Input::random_colour:
      return point(events.random_colour, array);
    case Input::random_helicity:
      return point(events.random_helicity, array);
    case Input::random_diagram:
      return point(events.random_diagram, array);
    case Input::diagram:
      return point(events.channel, array);
    case Input::helicity:
      return point(events.helicity, array);
  }
  return false;
}

bool Batch::take(Output key, void* array) {
  switch (key) {
    case Output::value:
      return point(results.values, array);
    case Output::shares:
      results.shares = {.event_stride = 1, .entry_stride = stride_};
      return point(results.shares.data, array);
    case Output::colour:
      return point(results.colour, array);
    case Output::helicity:
      return point(results.helicity, array);
    case Output::diagram:
      return point(results.diagram, array);
    case Output::stream:
      events.stream = array;
      return (events.flags & FJ_DEVICE_MEMORY) != 0;
  }
  return false;
}

}  // namespace feynjit::umami
