#include "jit/gpu/stream.h"

#include "jit/gpu/driver.h"

namespace feynjit::jit::gpu {

Stream::Stream(Device device, Resource stream) : device_(std::move(device)), stream_(std::move(stream)) {}

Stream::Stream(const Device& device) : device_(device) {
  void* stream = nullptr;
  call(device, "create a stream", &Driver::stream_create, &stream, stream_non_blocking);
  stream_ = Resource(device, stream, device.driver().stream_destroy);
}

Stream Stream::borrow(const Device& device, void* handle) {
  return {device, Resource(device, handle, nullptr)};
}

void Stream::copy(Direction direction, void* target, const void* source, std::size_t bytes) const {
  if (bytes == 0) return;
  auto function = &Driver::copy_within_device;
  if (direction == Direction::to_device) function = &Driver::copy_to_device;
  if (direction == Direction::to_host) function = &Driver::copy_to_host;
  call(device_, "copy memory", function, target, source, bytes, handle());
}

void Stream::copy(Direction direction, void* target, const void* source, const Rows& rows) const {
  if (rows.count == 0 || rows.bytes == 0) return;
  call(device_, "copy rows of memory", &Driver::copy_rows, direction, target, source, rows, handle());
}

void Stream::record(const Event& event) const {
  call(device_, "record an event", &Driver::event_record, event.handle(), handle());
}

void Stream::wait(const Event& event) const {
  call(device_, "wait for an event", &Driver::stream_wait, handle(), event.handle(), 0U);
}

void Stream::synchronise() const { call(device_, "finish its work", &Driver::stream_synchronise, handle()); }

Event::Event(const Device& device) : device_(device) {
  void* event = nullptr;
  call(device, "create an event", &Driver::event_create, &event, event_disable_timing);
  event_ = Resource(device, event, device.driver().event_destroy);
}

void Event::synchronise() const { call(device_, "finish its work", &Driver::event_synchronise, handle()); }

void Event::settle() const noexcept {
  const Device::Scope scope(device_);
  device_.driver().event_synchronise(handle());
}

Graph::Graph(const Device& device, const std::function<void(const Stream&)>& work) {
  const Device::Scope scope(device);
  const Driver& driver = device.driver();
  const Stream stream(device);
  // In this mode, what other threads do meanwhile does not spoil the capture.
  driver.check(driver.capture_begin(stream.handle(), capture_mode_thread_local), "capture a graph");
  void* captured = nullptr;
  try {
    work(stream);
  } catch (...) {
    // A thread that is left capturing could allocate no more.
    if (driver.capture_end(stream.handle(), &captured) == 0) driver.graph_destroy(captured);
    throw;
  }
  driver.check(driver.capture_end(stream.handle(), &captured), "capture a graph");
  const Resource graph(device, captured, driver.graph_destroy);

  void* executable = nullptr;
  driver.check(driver.graph_instantiate(&executable, graph.get(), 0), "instantiate a graph");
  executable_ = Resource(device, executable, driver.executable_destroy);
}

void Graph::launch(const Stream& stream) const {
  call(stream.device(), "launch a graph", &Driver::graph_launch, executable_.get(), stream.handle());
}

}  // namespace feynjit::jit::gpu
