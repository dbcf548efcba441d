#pragma once

#include <numbers>
#include <span>
#include <vector>

namespace feynjit {

/// Values of a model's inputs at which nothing vanishes unless it does at all the points added, so that a
/// kernel made for them serves each. Otherwise a scan that switches on one coupling at a time would compile
/// anew at every step.
///
/// They are a mean, which lies where the formulas are defined. Its weights are transcendental, so nothing
/// cancels in it. An input that all points share keeps its bits.
class GenericPoint {
 public:
  void add(std::span<const double> point) {
    if (count_ == 0) first_.assign(point.begin(), point.end());
    shifts_.resize(first_.size());
    const double weight = 1 / (count_++ + std::numbers::pi);
    for (std::size_t k = 0; k < first_.size(); ++k) {
      // The number that stands for an `Auto` width is infinite.
      if (point[k] != first_[k]) shifts_[k] += weight * (point[k] - first_[k]);
    }
    total_weight_ += weight;
  }

  [[nodiscard]] std::vector<double> values() const {
    std::vector<double> mean = first_;
    for (std::size_t k = 0; k < mean.size(); ++k) mean[k] += shifts_[k] / total_weight_;
    return mean;
  }

 private:
  std::vector<double> first_, shifts_;
  double count_ = 0, total_weight_ = 0;
};

}  // namespace feynjit
