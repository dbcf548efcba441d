// How the helicity combinations, colour flows and diagrams of a subprocess are numbered. Legs are in the
// order of the card, and every number counts from 1.
#pragma once

#include <cstdint>
#include <vector>

#include "ir/algebra/legs.h"
#include "ir/support/error.h"

namespace feynjit {

/// Les Houches tags: 0 for none. A sextet's second colour is a negative anticolour, and the reverse.
struct ColourTags {
  int colour = 0, anticolour = 0;

  auto operator<=>(const ColourTags&) const = default;
};

/// An internal line. It splits the legs in two.
struct Propagator {
  LegSet legs = 0;  ///< the side without the first leg; bit 0 stands for the first
  int pdg = 0;      ///< without its sign

  auto operator<=>(const Propagator&) const = default;
};

/// A diagram by which a generator samples phase space.
struct Channel {
  std::uint32_t diagram = 0;
  std::vector<Propagator> propagators;  ///< as a set
  std::vector<std::uint32_t> flows;     ///< those that it allows
  Location where;
  /// Its t-channel codes are those of another subprocess, which samples the same topology. Matching puts in
  /// the right ones.
  bool is_borrowed = false;
};

struct Numbering {
  /// A row for each combination: physical helicities, with -1 and 1 for a fermion.
  std::vector<std::vector<int>> helicities;
  std::vector<std::vector<ColourTags>> flows;
  std::vector<Channel> channels;
  Location where;  ///< the folder that it was read from, if any
};

}  // namespace feynjit
