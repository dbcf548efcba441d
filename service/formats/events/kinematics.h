// Checks of an event's momenta against its process.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/error.h"

namespace feynjit {

struct ExternalMasses {
  std::size_t incoming = 2;
  std::vector<double> masses;  ///< of all legs, the incoming ones first
};

/// Where an event came from. Cheap to make, since it is needed only for messages.
struct EventPlace {
  std::string_view file;
  int line = 0;
  std::uint64_t number = 1;

  [[nodiscard]] Location location() const { return {std::string(file), line}; }
};

/// Whether a number is large enough, but for rounding, to be the energy of that momentum.
bool may_be_energy(double number, const std::array<double, 3>& momentum);

/// Whether every momentum has no mass, to nine digits.
bool are_all_massless(std::span<const double> momenta);

/// Names the first component that is NaN or infinite. None if there is none.
std::optional<std::string> explain_not_finite(std::span<const double> momenta);

/// Why a kernel gives these finite momenta the status of bad ones, and the way out. None if it does not.
std::optional<std::string> explain_momenta(std::span<const double> momenta, const ExternalMasses& legs,
                                           bool allows_off_shell = false);

}  // namespace feynjit
