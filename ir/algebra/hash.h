// Hashing and hash-consing of the IR's value types.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <type_traits>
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
    if (2 * values_.size() >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(hash_of(value));
    Slot& slot = slots_[place_of(value, hash)];
    if (slot.id >= 0) return slot.id;
    values_.push_back(std::move(value));
    slot = {hash, size() - 1};
    return slot.id;
  }
  /// -1 if it is not there.
  [[nodiscard]] int find(const T& value) const {
    return slots_.empty() ? -1 : slots_[place_of(value, static_cast<std::uint32_t>(hash_of(value)))].id;
  }
  /// Valid until the next `intern`.
  const T& operator[](int id) const { return values_[id]; }
  [[nodiscard]] int size() const { return static_cast<int>(values_.size()); }
  [[nodiscard]] const std::vector<T>& values() const& { return values_; }
  [[nodiscard]] std::vector<T> values() && { return std::move(values_); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    int id = -1;
  };

  /// The value's slot, or the free one where it belongs.
  [[nodiscard]] std::size_t place_of(const T& value, std::uint32_t hash) const {
    for (std::size_t place = hash;; ++place) {
      place &= slots_.size() - 1;
      const Slot& slot = slots_[place];
      if (slot.id < 0 || (slot.hash == hash && values_[slot.id] == value)) return place;
    }
  }

  void grow() {
    std::vector<Slot> larger(std::max<std::size_t>(8, 2 * slots_.size()));
    const std::size_t mask = larger.size() - 1;
    for (const Slot& slot : slots_) {
      if (slot.id < 0) continue;
      std::size_t place = slot.hash & mask;
      while (larger[place].id >= 0) place = (place + 1) & mask;
      larger[place] = slot;
    }
    slots_ = std::move(larger);
  }

  std::vector<T> values_;
  /// Open addressing, since large plans spent a third of their time following a standard map's pointers.
  std::vector<Slot> slots_;
};

}  // namespace feynjit
