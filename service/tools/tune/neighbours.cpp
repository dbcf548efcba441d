#include "service/tools/tune/neighbours.h"

#include <array>

namespace feynjit::tune {
namespace {

template <class Value>
std::vector<Schedule> vary(const Trial& from, const Schedule& pinned, Value Schedule::* member, Value present,
                           std::initializer_list<Value> values) {
  std::vector<Schedule> found;
  for (const Value value : values) {
    if (pinned.*member == Value::automatic && value != present)
      found.emplace_back(from.schedule).*member = value;
  }
  return found;
}

/// In multiples of `unit`, by factors given in quarters.
std::vector<Schedule> scale(const Trial& from, const Schedule& pinned, int LaunchShape::* member,
                            int unit = 1, std::initializer_list<int> quarters = {8, 2}) {
  std::vector<Schedule> found;
  for (const int factor : quarters) {
    const int value = from.summary.shape.*member * factor / 4 / unit * unit;
    if (pinned.shape.*member == 0 && value > 0) found.emplace_back(from.schedule).shape.*member = value;
  }
  return found;
}

}  // namespace

std::span<const Axis> axes(Backend backend) {
  static constexpr std::array on_cpu = {Axis::tile, Axis::unroll, Axis::slices};
  static constexpr std::array on_gpu = {
      Axis::tile,       Axis::unroll, Axis::events_per_block, Axis::threads_per_block, Axis::slices,
      Axis::colour_sum, Axis::graphs};
  if (is_gpu(backend)) return on_gpu;
  return on_cpu;
}

std::vector<Schedule> neighbours(const Trial& from, Axis axis, const Schedule& pinned) {
  constexpr int warp = 32;
  const auto state = [](bool is_on) { return is_on ? Switch::on : Switch::off; };
  switch (axis) {
    case Axis::tile:
      return scale(from, pinned, &LaunchShape::tile);
    case Axis::unroll: {
      // The shape that suits tables says nothing about straight-line code, nor the other way round.
      const Trial plain{.schedule = pinned};
      return vary(plain, pinned, &Schedule::unroll, state(from.summary.unrolled), {Switch::on, Switch::off});
    }
    case Axis::slices:
      return scale(from, pinned, &LaunchShape::slices);
    case Axis::events_per_block:
      return scale(from, pinned, &LaunchShape::events_per_block);
    case Axis::threads_per_block:
      return scale(from, pinned, &LaunchShape::threads_per_block, warp, {8, 2, 6, 3});
    case Axis::colour_sum:
      if (from.summary.unrolled) return {};
      return vary(from, pinned, &Schedule::colour_sum, from.kernel.colour_sum,
                  {ColourSum::tensor, ColourSum::kernel, ColourSum::blas});
    case Axis::graphs:
      if (from.summary.launches == 1) return {};
      return vary(from, pinned, &Schedule::graphs, state(from.kernel.graphs), {Switch::on, Switch::off});
  }
  return {};
}

}  // namespace feynjit::tune
