#pragma once

#include <cstddef>

namespace feynjit {

/// Zeroed memory straight from the system, in huge pages where it gives them: a large process would spend
/// much of its time on translating addresses. A page goes to the NUMA node of the thread that first touches
/// it.
class Scratch {
 public:
  Scratch() = default;
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  /// The first call decides the size. Throws SystemError if there is no such memory.
  std::byte* get(std::size_t bytes);

 private:
  void* mapping_ = nullptr;
  std::size_t mapped_bytes_ = 0;
  std::byte* start_ = nullptr;
};

}  // namespace feynjit
