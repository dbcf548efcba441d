// A subprocess with its legs in an order that depends on the pattern of their flavours, and not on the
// flavours. Subprocesses of one kind then have the same graph.
#pragma once

#include <optional>

#include "ir/diagrams/subprocesses.h"

namespace feynjit {

struct StandardForm {
  Subprocess subprocess;
  /// For each leg of its events, the same leg's place in the events of the given subprocess.
  std::vector<int> places;
};

/// Each leg stays on its side.
StandardForm reordered(const Subprocess& given, const Model& model);

/// The one crossing that stands for all. None if a filter, a helicity or the mass of a fermion ties the
/// incoming legs to their side.
std::optional<StandardForm> crossed(const Subprocess& given, const Model& model);

}  // namespace feynjit
