#include "service/hosts/capi/leg_order.h"

#include "service/engine/gpu_context.h"

namespace feynjit::capi {

namespace gpu = jit::gpu;

void LegOrder::arrange(Events& events, std::size_t leg_stride, std::size_t legs, const Options& options) {
  if (leg_stride == 0 || leg_stride == 4 * events.component_stride) return;
  if (events.memory == Memory::host) return copy_on_host(events, leg_stride, legs);
  if (!is_gpu(options.backend)) return;  // The engine refuses that.
  if (events.event_stride != 1 || leg_stride < events.count) {
    throw UserError(
        {}, "in device memory, leg_stride must be 4 * component_stride unless the event is the last index");
  }
  if (!card_)
    card_.emplace(gpu::Device(vendor_of(options.backend), options.devices.empty() ? 0 : options.devices[0]));
  copy_on_device(events, leg_stride, legs);
}

void LegOrder::release(const Events& events) const {
  if (card_ && events.momenta == card_->columns.data())
    gpu::Stream::borrow(card_->device, events.stream).record(card_->last_use);
}

void LegOrder::copy_on_host(Events& events, std::size_t leg_stride, std::size_t legs) {
  rows_.clear();
  for (std::size_t event = 0; event < events.count; ++event) {
    const double* first = events.momenta + event * events.event_stride;
    for (std::size_t k = 0; k < 4 * legs; ++k)
      rows_.push_back(first[k / 4 * leg_stride + k % 4 * events.component_stride]);
  }
  events.momenta = rows_.data();
  events.event_stride = 4 * legs;
  events.component_stride = 1;
}

void LegOrder::copy_on_device(Events& events, std::size_t leg_stride, std::size_t legs) {
  const std::size_t column_bytes = events.count * sizeof(double);
  if (card_->columns.bytes() < 4 * legs * column_bytes) {
    card_->last_use.synchronise();
    card_->columns = gpu::Buffer::on_device(card_->device, 4 * legs * column_bytes);
  }
  const gpu::Stream stream = gpu::Stream::borrow(card_->device, events.stream);
  // The last batch may have been on another stream.
  stream.wait(card_->last_use);
  auto* columns = card_->columns.data<double>();
  for (std::size_t mu = 0; mu < 4; ++mu) {
    stream.copy(gpu::Direction::within_device, columns + mu * events.count,
                events.momenta + mu * events.component_stride,
                gpu::Rows{legs, column_bytes, 4 * column_bytes, leg_stride * sizeof(double)});
  }
  events.momenta = columns;
  events.component_stride = events.count;
}

}  // namespace feynjit::capi
