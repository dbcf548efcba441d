#include "service/engine/result_buffers.h"

namespace feynjit {
namespace {

std::size_t bytes_of_array(const ResultLayout& layout, const OutputInfo& info, std::size_t events) {
  if (!layout.outputs.has(info.id)) return 0;
  return (events * info.width(layout.extents) * static_cast<std::size_t>(info.entry) + 7) / 8 * 8;
}

}  // namespace

std::size_t ResultLayout::bytes(std::size_t events) const {
  std::size_t total = 0;
  for (const OutputInfo& info : output_table()) total += bytes_of_array(*this, info, events);
  return total;
}

Results ResultLayout::place(void* block, std::size_t events) const {
  Results results;
  char* next = static_cast<char*>(block);
  for (const OutputInfo& info : output_table()) {
    if (outputs.has(info.id)) point_at(results, info.id, next);
    next += bytes_of_array(*this, info, events);
  }
  return results;
}

const Results& ResultBuffers::make_room(std::size_t events) {
  block_.resize(layout_.bytes(events) / sizeof(double));
  return results_ = layout_.place(block_.data(), events);
}

}  // namespace feynjit
