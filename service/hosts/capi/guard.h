// The border of the C interface: no exception and no floating-point state crosses it, and no argument is
// trusted.
#pragma once

#include <algorithm>
#include <cfenv>
#include <cstring>
#include <string_view>
#include <vector>

#include "feynjit/feynjit.h"
#include "ir/support/error.h"
#include "service/hosts/capi/log.h"

namespace feynjit::capi {

/// While this lives, nothing traps and rounding is to nearest. The x87 is included, since libm and LLVM use
/// it.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  std::fenv_t saved_{};
};

/// Keeps the message of the exception in flight for fj_last_error.
fj_status report_exception() noexcept;

template <class Action>
fj_status guarded(const Action& action) noexcept {
  const DefaultFloatingPoint state;
  try {
    prepare_log();
    action();
    return FJ_OK;
  } catch (...) {
    return report_exception();
  }
}

template <class Type>
Type* required(Type* pointer, const char* name) {
  if (pointer == nullptr) throw UserError({}, "{} is null", name);
  return pointer;
}

inline std::vector<std::string_view> names_of(const char* const* names, std::size_t count) {
  std::vector<std::string_view> list;
  for (std::size_t i = 0; i < count; ++i)
    list.emplace_back(required(required(names, "the list of names")[i], "a name"));
  return list;
}

/// A copy, in which the members that an earlier version lacks are zero. A later version's struct passes as
/// long as it leaves the members that we don't know at zero.
template <class Struct>
Struct sized(const Struct* given, const char* name) {
  constexpr std::size_t largest = 4096;
  const std::size_t size = required(given, name)->size;
  if (size <= sizeof size || size % alignof(Struct) != 0 || size > largest)
    throw UserError({}, "{0}.size is {1}; begin with FJ_INIT({0})", name, size);
  const auto* bytes = reinterpret_cast<const unsigned char*>(given);
  const std::size_t known = std::min(size, sizeof(Struct));
  if (std::any_of(bytes + known, bytes + size, [](unsigned char byte) { return byte != 0; }))
    throw UserError({}, "{} uses members that feynjit " FEYNJIT_VERSION " does not know", name);
  Struct copy{};
  std::memcpy(&copy, given, known);
  return copy;
}

}  // namespace feynjit::capi
