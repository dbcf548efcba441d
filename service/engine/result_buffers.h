// Memory for any set of outputs, in one block.
#pragma once

#include "service/engine/arrays.h"

namespace feynjit {

/// The arrays follow each other, and each begins at a multiple of eight bytes.
struct ResultLayout {
  OutputSet outputs;
  Extents extents;

  [[nodiscard]] std::size_t bytes(std::size_t events) const;
  [[nodiscard]] Results place(void* block, std::size_t events) const;
};

/// Such a block in host memory.
class ResultBuffers {
 public:
  explicit ResultBuffers(const ResultLayout& layout) : layout_(layout) {}

  [[nodiscard]] const ResultLayout& layout() const { return layout_; }
  /// The arrays are valid until the next call.
  const Results& make_room(std::size_t events);
  [[nodiscard]] const Results& results() const { return results_; }

 private:
  ResultLayout layout_;
  std::vector<double> block_;
  Results results_;
};

}  // namespace feynjit
