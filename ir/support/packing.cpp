#include "ir/support/packing.h"

namespace feynjit::packing {

void put_bytes(std::string& bytes, const void* source, std::size_t count) {
  bytes.append(static_cast<const char*>(source), count);
}

void take_bytes(std::string_view& bytes, void* target, std::size_t count) {
  FJ_CHECK(count <= bytes.size());
  bytes.remove_prefix(bytes.copy(static_cast<char*>(target), count));
}

std::size_t take_count(std::string_view& bytes, std::size_t least_bytes_each) {
  std::size_t count = 0;
  take_bytes(bytes, &count, sizeof count);
  FJ_CHECK(count <= bytes.size() / least_bytes_each);
  return count;
}

}  // namespace feynjit::packing
