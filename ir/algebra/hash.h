// Hashing and hash-consing of the IR's value types.
#pragma once

#include <cstdint>
#include <ranges>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

namespace feynjit {

constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t value) {
  const std::uint64_t product = (seed ^ value) * 0x9E3779B97F4A7C15;
  return (product ^ product >> 29) + 0x632BE59BD9B4E019;
}

/// Takes integers, enums, ranges, and classes with a `hash` member.
template <class... Values>
std::size_t hash_of(const Values&... values) {
  std::uint64_t seed = 0;
  const auto add = [&seed]<class T>(const T& value) {
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      seed = mix(seed, static_cast<std::uint64_t>(value));
    } else if constexpr (std::ranges::range<T>) {
      for (const auto& element : value) seed = mix(seed, hash_of(element));
    } else {
      seed = mix(seed, value.hash());
    }
  };
  (add(values), ...);
  return seed;
}

struct Hash {
  std::size_t operator()(const auto& value) const { return hash_of(value); }
};

/// Numbers distinct values from 0, in the order in which they are first seen.
template <class T>
class Interner {
 public:
  int intern(T value) {
    const std::size_t hash = hash_of(value);
    if (const int known = find(value, hash); known >= 0) return known;
    index_.emplace(hash, size());
    values_.push_back(std::move(value));
    return size() - 1;
  }
  /// -1 if it is not there.
  [[nodiscard]] int find(const T& value) const { return find(value, hash_of(value)); }
  /// Valid until the next `intern`.
  const T& operator[](int id) const { return values_[id]; }
  [[nodiscard]] int size() const { return static_cast<int>(values_.size()); }
  [[nodiscard]] const std::vector<T>& values() const& { return values_; }
  [[nodiscard]] std::vector<T> values() && { return std::move(values_); }

 private:
  [[nodiscard]] int find(const T& value, std::size_t hash) const {
    for (auto [entry, end] = index_.equal_range(hash); entry != end; ++entry) {
      if (values_[entry->second] == value) return entry->second;
    }
    return -1;
  }

  std::vector<T> values_;
  std::unordered_multimap<std::size_t, int> index_;
};

}  // namespace feynjit
