// From a chunk of events to their new weights. It reads and writes no event file, and a chunk's weights do
// not depend on the other chunks, so several weighers can share a file.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "service/formats/lhe/weights.h"
#include "service/tools/reweight/evaluator.h"
#include "service/tools/reweight/kinematic_changes.h"
#include "service/tools/reweight/origin.h"

namespace feynjit::reweight {

class Weigher {
 public:
  /// Reads every card, so that their faults show before the first event. If Options::wrt names inputs, there
  /// must be one launch, and the weights are the terms of its polynomial.
  Weigher(const lhe::Header& header, const Overrides& overrides, const std::vector<Launch>& launches,
          const Options& options);

  [[nodiscard]] const std::vector<lhe::WeightInfo>& weights() const { return infos_; }
  /// Those of the polynomial, one by one.
  [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }
  /// The old param card's, for events that have none.
  [[nodiscard]] double usual_alpha_s() const { return usual_alpha_s_; }

  /// Overwrites `values` with a row for each event: its weight times new / old, for each of `weights`.
  void weigh(const lhe::Chunk& chunk, std::span<const lhe::Event> events, std::vector<double>& values);

 private:
  struct Point {
    std::size_t evaluator = 0, index = 0;
  };
  struct Ratio {
    Point old_point, new_point;
    KinematicChanges changes;
    Location where;
  };
  class Planner;
  class WeightIds;

  void add_weights(const Launch& launch, Planner& planner, WeightIds& ids);
  /// Replaces the only weight by its terms.
  void expand(const Launch& launch, const Model& model, std::span<const std::string> words, WeightIds& ids);
  /// Throws UserError if a weight of this event would mean nothing.
  void check(const lhe::Event& event, const EventPlace& place) const;

  RunSettings run_;
  double usual_alpha_s_ = 0;
  std::size_t lines_ = 0;  ///< of all weights so far
  bool warned_of_alpha_s_ = false;
  std::vector<lhe::WeightInfo> infos_;
  std::vector<std::string> inputs_;
  std::vector<Ratio> ratios_;
  std::vector<Evaluator> evaluators_;
};

}  // namespace feynjit::reweight
