// The entries of a banner's run card that act inside MadEvent's matrix element.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ir/support/error.h"
#include "service/formats/lhe/header.h"

namespace feynjit::reweight {

struct RunSettings {
  struct Entry {
    std::string name;
    Location where;
  };

  /// `given_bwcutoff` replaces the card's. Throws UserError if an entry has a value that can't be read.
  explicit RunSettings(const lhe::Header& header, std::optional<double> given_bwcutoff = std::nullopt);

  std::optional<double> bwcutoff;
  /// MadEvent widens a resonance to this share of its mass. Zero for a file without a run card.
  double small_width_treatment = 0;
  /// The legs, counted from 0, whose sum is at rest; empty for the incoming ones.
  std::vector<int> frame_legs;
  /// An entry by which a beam's helicities are not equally likely.
  std::optional<Entry> polarisation;
};

}  // namespace feynjit::reweight
