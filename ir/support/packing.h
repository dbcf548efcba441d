// Values as bytes, for a reader that is the same build of the program on a machine of the same kind.
//
// An aggregate takes part with all its members, so none can be forgotten. Another class needs a function
// `fields_of`, which ties its members. Equal values give equal bytes, so these can make a key.
#pragma once

#include <boost/preprocessor/repetition.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "ir/support/error.h"

namespace feynjit {

/// Whether a type is copied as it lies in memory, as is any that can have neither padding nor a pointer. A
/// struct with a C array can take part in no other way, so its user may have to specialise this.
template <class T>
constexpr bool is_packed_whole = std::is_arithmetic_v<T> || std::is_enum_v<T> ||
                                 (std::has_unique_object_representations_v<T> && alignof(T) < alignof(void*));

namespace packing {

template <class T>
concept PlainArray =
    is_packed_whole<typename T::value_type> && requires(T array) { array.data()[array.size()]; };
template <class T>
concept Growing = requires(T container) { container.clear(); };
template <class T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <class T>
concept Shared = std::is_same_v<T, std::shared_ptr<typename T::element_type>>;

/// With these qualifiers it never ties with a constructor that takes anything, as that of std::optional does.
struct AnyMember {
  template <class T>
  operator T&() const&&;  // NOLINT(google-explicit-constructor)
};

/// An aggregate has as many members as it takes initialisers. Boost.PFR's way to count them crashes g++ 12 on
/// a std::array of vectors.
template <class T, class... Members>
constexpr int count_members() {
  if constexpr (requires { T{Members()..., AnyMember()}; }) {
    return count_members<T, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

void visit_each(const auto& visit, auto&... field) { (visit(field), ...); }

// A binding with too few names does not compile, so a wrong count cannot lose a member.
#define FJ_VISIT_MEMBERS(z, count, unused)                                                 \
  void visit_members(std::integral_constant<int, count>, auto& value, const auto& visit) { \
    auto& [BOOST_PP_ENUM_PARAMS(count, member)] = value;                                   \
    visit_each(visit, BOOST_PP_ENUM_PARAMS(count, member));                                \
  }
BOOST_PP_REPEAT_FROM_TO(1, 64, FJ_VISIT_MEMBERS, )
#undef FJ_VISIT_MEMBERS

template <class T>
void for_each_field(T& value, const auto& visit) {
  if constexpr (requires { std::tuple_size<T>::value; }) {
    std::apply([&visit](auto&... field) { visit_each(visit, field...); }, value);
  } else if constexpr (std::is_aggregate_v<T>) {
    visit_members(std::integral_constant<int, count_members<T>()>(), value, visit);
  } else {
    auto fields = fields_of(value);
    for_each_field(fields, visit);
  }
}

/// These are no lambdas, since Clang 19 forgets to emit the vtables that a generic one first needs.
struct Packer {
  std::string& bytes;
  void operator()(const auto& field) const;
};
struct Unpacker {
  std::string_view& bytes;
  void operator()(auto& field) const;
};

void put_bytes(std::string& bytes, const void* source, std::size_t count);
void take_bytes(std::string_view& bytes, void* target, std::size_t count);
/// Of the elements that follow.
std::size_t take_count(std::string_view& bytes, std::size_t least_bytes_each);

}  // namespace packing

/// A plain pointer must be null, and cannot be unpacked.
template <class T>
void pack_into(std::string& bytes, const T& value) {
  if constexpr (is_packed_whole<T>) {
    packing::put_bytes(bytes, &value, sizeof value);
  } else if constexpr (std::is_pointer_v<T>) {
    FJ_CHECK(value == nullptr);
  } else if constexpr (packing::Optional<T> || packing::Shared<T>) {
    pack_into(bytes, static_cast<bool>(value));
    if (value) pack_into(bytes, *value);
  } else if constexpr (packing::PlainArray<T>) {
    pack_into(bytes, value.size());
    packing::put_bytes(bytes, value.data(), value.size() * sizeof(typename T::value_type));
  } else if constexpr (packing::Growing<T>) {
    pack_into(bytes, value.size());
    for (const auto& element : value) pack_into(bytes, element);
  } else {
    // One `fields_of` then serves both ways.
    packing::for_each_field(const_cast<T&>(value), packing::Packer{bytes});
  }
}

/// Overwrites the value with the first of the bytes, and drops those. Throws InternalError if they run out.
template <class T>
void unpack_from(std::string_view& bytes, T& value) {
  if constexpr (is_packed_whole<T>) {
    packing::take_bytes(bytes, &value, sizeof value);
  } else if constexpr (packing::Optional<T> || packing::Shared<T>) {
    char is_there = 0;
    unpack_from(bytes, is_there);
    value.reset();
    if (is_there == 0) return;
    if constexpr (packing::Optional<T>) {
      unpack_from(bytes, value.emplace());
    } else {
      const auto content = std::make_shared<std::remove_const_t<typename T::element_type>>();
      unpack_from(bytes, *content);
      value = content;
    }
  } else if constexpr (packing::PlainArray<T>) {
    constexpr std::size_t each = sizeof(typename T::value_type);
    const std::size_t count = packing::take_count(bytes, each);
    if constexpr (packing::Growing<T>) value.resize(count);
    FJ_CHECK(count == value.size());
    packing::take_bytes(bytes, value.data(), count * each);
  } else if constexpr (requires { typename T::key_type; }) {
    value.clear();
    for (std::size_t count = packing::take_count(bytes, 1); count > 0; --count) {
      typename T::key_type key{};
      unpack_from(bytes, key);
      if constexpr (requires { typename T::mapped_type; }) {
        unpack_from(bytes, value[std::move(key)]);
      } else {
        value.insert(std::move(key));
      }
    }
  } else if constexpr (packing::Growing<T>) {
    T(packing::take_count(bytes, 1)).swap(value);
    for (auto& element : value) unpack_from(bytes, element);
  } else {
    packing::for_each_field(value, packing::Unpacker{bytes});
  }
}

void packing::Packer::operator()(const auto& field) const { pack_into(bytes, field); }
void packing::Unpacker::operator()(auto& field) const { unpack_from(bytes, field); }

template <class... Values>
std::string packed(const Values&... values) {
  std::string bytes;
  (pack_into(bytes, values), ...);
  return bytes;
}

template <class T>
T unpacked(std::string_view bytes) {
  T value{};
  unpack_from(bytes, value);
  FJ_CHECK(bytes.empty());
  return value;
}

}  // namespace feynjit
