// The `set` commands before `launch`.
#pragma once

#include <cstdint>
#include <optional>

#include "ir/cards/process_card.h"
#include "ir/cards/statements.h"

namespace feynjit {

struct CardOptions {
  bool complex_mass_scheme = false;
  std::optional<std::uint64_t> diagrams_per_group;
  Fusion fusion = Fusion::automatic;
};

/// Applies one `set`, skips it if it cannot change a value, or refuses it by name. Returns false, having done
/// nothing, for an option that it does not know.
bool apply_option(const Statement& statement, CardOptions& options);

}  // namespace feynjit
