// Queues of work on a GPU. Copies of a Stream, an Event or a Graph share the one object.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "jit/gpu/device.h"

namespace feynjit::jit::gpu {

class Event;

enum class Direction : std::uint8_t { to_device, to_host, within_device };

/// `count` rows of `bytes` each. The pitches are the bytes from one row's start to the next one's.
struct Rows {
  std::size_t count = 0;
  std::size_t bytes = 0;
  std::size_t target_pitch = 0;
  std::size_t source_pitch = 0;
};

/// Only `synchronise` waits for the work; the other calls queue it. Work of size zero is allowed.
class Stream {
 public:
  /// A stream of our own, which does not wait for the default stream.
  explicit Stream(const Device& device);
  /// The caller's cudaStream_t or hipStream_t, which is never destroyed here. Null is the default stream.
  static Stream borrow(const Device& device, void* handle);

  [[nodiscard]] const Device& device() const { return device_; }
  [[nodiscard]] void* handle() const { return stream_.get(); }

  void copy(Direction direction, void* target, const void* source, std::size_t bytes) const;
  void copy(Direction direction, void* target, const void* source, const Rows& rows) const;

  void record(const Event& event) const;
  /// Later work starts after the event's latest record. An event never recorded holds nothing up.
  void wait(const Event& event) const;
  void synchronise() const;

 private:
  Stream(Device device, Resource stream);

  Device device_;
  Resource stream_;
};

class Event {
 public:
  explicit Event(const Device& device);

  [[nodiscard]] void* handle() const { return event_.get(); }

  void synchronise() const;
  /// The same for a destructor. It reports no fault: at the end of a program the driver and the log may be
  /// gone.
  void settle() const noexcept;

 private:
  Device device_;
  Resource event_;
};

/// A sequence of work, launched as one. Its arguments and addresses are those of the capture.
class Graph {
 public:
  /// Captures what `work` queues on the stream that it is given; nothing runs yet.
  /// `work` must not allocate, load a module or wait.
  Graph(const Device& device, const std::function<void(const Stream&)>& work);

  void launch(const Stream& stream) const;

 private:
  Resource executable_;
};

}  // namespace feynjit::jit::gpu
