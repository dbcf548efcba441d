// Reads, weighs and writes a whole event file.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "service/engine/options.h"
#include "service/tools/ranks/ranks.h"
#include "service/tools/reweight/origin.h"

namespace feynjit::reweight {

struct WeightSums {
  std::string id;
  double sum = 0, sum_of_squares = 0;

  void add(double weight) {
    sum += weight;
    sum_of_squares += weight * weight;
  }
};

struct Totals {
  WeightSums old_weight;
  std::vector<WeightSums> new_weights;
};

/// `output` is written whole or not at all, and may be `input`. Options::on_step hears of the progress.
/// If its name ends in .npz, it gets a table of the weights alone. See Weigher for Options::wrt.
/// The first rank alone opens the two files, and has the totals.
Totals reweight_file(const std::filesystem::path& input, const std::filesystem::path& output,
                     const Overrides& overrides, const std::vector<Launch>& launches, const Options& options,
                     const ranks::Ranks& ranks = {});

}  // namespace feynjit::reweight
