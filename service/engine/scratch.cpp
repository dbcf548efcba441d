#include "service/engine/scratch.h"

#include <cstdint>

#include <sys/mman.h>

#include "ir/support/error.h"

namespace feynjit {

Scratch::~Scratch() {
  if (mapping_ != nullptr) munmap(mapping_, mapped_bytes_);
}

std::byte* Scratch::get(std::size_t bytes) {
  if (start_ != nullptr) return start_;
  constexpr std::size_t huge_page = std::size_t{2} << 20U;
  const bool is_large = bytes >= huge_page / 8;
  const std::size_t size = is_large ? (bytes / huge_page + 2) * huge_page : bytes;
  void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED)
    throw SystemError("out of memory: each thread needs {} MiB; take fewer threads", (size >> 20U) + 1);
  mapping_ = mapping;
  mapped_bytes_ = size;
  start_ = static_cast<std::byte*>(mapping);
  if (is_large) {
    start_ += -reinterpret_cast<std::uintptr_t>(mapping) % huge_page;
    madvise(mapping, size, MADV_HUGEPAGE);
  }
  return start_;
}

}  // namespace feynjit
