// The decays of one particle.
#pragma once

#include <string>
#include <vector>

#include "ir/model/model.h"

namespace feynjit {

/// Particles are indices into the model's, and widths are in GeV.
struct DecayTable {
  struct Channel {
    std::vector<int> products;  ///< the heaviest first
    double width = 0;
    double error = 0;  ///< of the integration
  };
  struct Omission {
    std::string cause;
    double width = 0;  ///< a rough estimate; zero if there is none
  };

  int particle = 0;
  double mass = 0, alpha_s = 0;
  std::vector<Channel> channels;    ///< the largest first
  std::vector<Omission> omissions;  ///< likewise

  [[nodiscard]] double width() const;
  [[nodiscard]] double error() const;
  [[nodiscard]] double left_out() const;
  /// Of all decays, computed or not.
  [[nodiscard]] double share_left_out() const;
  /// What is left out and how much, in words. Empty if nothing is.
  [[nodiscard]] std::string note() const;
};

/// The names, with spaces between them.
std::string particle_names(const Model& model, const std::vector<int>& particles);

/// A DECAY line and the branching ratios, in the SUSY Les Houches Accord's format.
std::string to_slha(const DecayTable& table, const Model& model);

}  // namespace feynjit
