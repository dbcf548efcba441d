// Values as bytes. All ranks run one version of the program, on machines of one byte order.
// A struct that owns memory takes part through a function `fields_of`, which ties its members.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "ir/support/error.h"

namespace feynjit::ranks {

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;

template <class T>
concept PlainArray = Plain<typename T::value_type> && requires(T array) { array.resize(0); };

template <class T>
void pack_into(std::string& bytes, T& value) {
  if constexpr (Plain<T>) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (PlainArray<T>) {
    const std::size_t count = value.size();
    pack_into(bytes, count);
    bytes.append(reinterpret_cast<const char*>(value.data()), count * sizeof(typename T::value_type));
  } else {
    std::apply([&bytes](auto&... field) { (pack_into(bytes, field), ...); }, fields_of(value));
  }
}

inline void take_bytes(std::string_view& bytes, void* target, std::size_t count) {
  FJ_CHECK(count <= bytes.size());
  bytes.remove_prefix(bytes.copy(static_cast<char*>(target), count));
}

template <class T>
void unpack_from(std::string_view& bytes, T& value) {
  if constexpr (Plain<T>) {
    take_bytes(bytes, &value, sizeof value);
  } else if constexpr (PlainArray<T>) {
    std::size_t count = 0;
    unpack_from(bytes, count);
    value.resize(count);
    take_bytes(bytes, value.data(), count * sizeof(typename T::value_type));
  } else {
    std::apply([&bytes](auto&... field) { (unpack_from(bytes, field), ...); }, fields_of(value));
  }
}

template <class T>
std::string pack(T value) {
  std::string bytes;
  pack_into(bytes, value);
  return bytes;
}

template <class T>
T unpack(std::string_view bytes) {
  T value{};
  unpack_from(bytes, value);
  FJ_CHECK(bytes.empty());
  return value;
}

}  // namespace feynjit::ranks
