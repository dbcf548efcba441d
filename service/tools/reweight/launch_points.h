// The parameter points that a launch's `set` lines ask for.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "ir/model/parameters.h"
#include "ir/model/slha.h"
#include "service/tools/reweight/reweight_card.h"

namespace feynjit::reweight {

/// Scans form a grid, numbered as by MadGraph: the axes stand in the order of the param card, and the last
/// one changes fastest.
class LaunchPoints {
 public:
  /// `start` was read from `card`. `launch` must outlive it. Throws UserError if a line names no parameter.
  LaunchPoints(const Launch& launch, Parameters start, const SlhaCard& card);

  [[nodiscard]] bool is_scan() const { return !lengths_.empty(); }
  /// It stops counting above `most_weights`.
  [[nodiscard]] std::size_t size() const;
  /// Throws UserError if it would change a parameter that is not an input.
  [[nodiscard]] Parameters at(std::size_t point) const;

 private:
  struct Assignment {
    const Setting* setting = nullptr;
    std::size_t axis = 0;  ///< if it is a scan
  };

  void make_axes(const SlhaCard& card);

  const Launch& launch_;
  Parameters start_;
  std::map<int, Assignment> assignments_;  ///< by parameter: the last line that names it
  std::vector<std::size_t> lengths_;
};

}  // namespace feynjit::reweight
