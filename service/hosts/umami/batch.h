// The arguments of umami_matrix_element, as the engine takes them.
#pragma once

#include <feynjit/feynjit.h>

#include "service/hosts/umami/umami.h"

namespace feynjit::umami {

/// Its arrays begin at the call's offset.
class Batch {
 public:
  Batch(std::size_t count, std::size_t stride, std::size_t offset, std::size_t legs, bool on_device);

  /// False if the key is not supported.
  bool take(Input key, const void* array);
  bool take(Output key, void* array);

  fj_events events;
  fj_results results = {.size = sizeof(fj_results)};
  const std::int32_t* flavours = nullptr;

 private:
  template <class Entry, class Void>
  bool point(Entry*& member, Void* array) const {
    member = array == nullptr ? nullptr : static_cast<Entry*>(array) + offset_;
    return true;
  }

  std::size_t stride_, offset_;
};

}  // namespace feynjit::umami
