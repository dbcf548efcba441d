// What a search has learnt.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "service/engine/summary.h"

namespace feynjit::tune {

struct Trial {
  Schedule schedule;  ///< as asked for; the summary and the kernel have every `auto` resolved
  Summary summary;
  KernelInfo kernel;
  double rate = 0;           ///< events per second
  double seconds = 0;        ///< all that its first measurement took
  double compiling = 0;      ///< the part of that which the cache saves the next time
  int rounds = 0;            ///< of the final comparison that it took part in
  bool is_on_curve = false;  ///< part of the sweep over the group size

  [[nodiscard]] std::uint64_t largest_group() const {
    return summary.groups.empty() ? 1 : std::ranges::max(summary.groups);
  }
};

struct Tuning {
  std::vector<Trial> trials;  ///< in the order of their measurement; the first is untuned `auto`
  std::size_t winner = 0;
  std::size_t refused = 0;  ///< candidates that could not run, or gave other values
  bool is_complete = true;  ///< false if a candidate was left out for lack of time

  [[nodiscard]] double relative_rate(std::size_t trial) const { return trials[trial].rate / trials[0].rate; }
};

}  // namespace feynjit::tune
