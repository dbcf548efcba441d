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

/// Removes each `set zerowidth_tchannel`, and gives the value of the last. It is for a caller that decides on
/// the widths itself, and so wants no warning that the option is ignored.
std::optional<bool> take_t_channel_setting(std::vector<Statement>& statements);

}  // namespace feynjit
