// What the compiler reports of its work.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ir/diagrams/listing.h"
#include "service/engine/options.h"

namespace feynjit {

struct SubprocessInfo {
  std::string name;                     ///< "g g > t t~", with decay products in place of their parents
  std::vector<int> incoming, outgoing;  ///< indices into the model's particles
  std::uint64_t diagrams = 0;
  int tag = 0;
};

/// What the compiler makes of a subprocess under the current options.
struct Summary {
  std::uint64_t helicities = 0, colour_flows = 0, denominator = 0;
  std::vector<std::uint64_t> groups;  ///< the diagrams in each
  Fusion fusion = Fusion::fused;
  std::size_t scheduler = 0;  ///< its place in `schedulers_for`; a server does not tell it
  bool unrolled = false;
  bool tuned = false;  ///< a stored tuning made the choices
  LaunchShape shape;   ///< as chosen; zero for what doesn't apply
  std::uint64_t launches = 0, currents = 0, stored_currents = 0;
  std::uint64_t operations = 0;             ///< floating-point instructions for one event
  std::vector<std::string> squared_orders;  ///< "QCD^2=4 QED^2=0"; only with Options::split_orders
};

struct ListedDiagram {
  Diagram diagram;
  std::size_t group = 0;  ///< an index into Summary::groups
};

/// Seconds that a batch spends in each part of the calculation.
struct PhaseSeconds {
  double currents = 0, amplitudes = 0, colour_sum = 0;
};

/// What a subprocess was compiled for, with every `auto` resolved.
struct KernelInfo {
  std::string device;  ///< "znver3, 4 lanes" or the card's name
  ColourSum colour_sum = ColourSum::kernel;
  bool graphs = false;
  bool runs_here = true;  ///< false if it was compiled for other hardware, into the cache alone
};

/// The name of a pass of ir/lower.cpp, or else this.
using Stage = std::string_view;
constexpr Stage source_stage = "source";

}  // namespace feynjit
