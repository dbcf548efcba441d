// Squared matrix elements by the textbook: every diagram by itself, with each colour and spin index written
// out. Fermion lines follow Denner, Eck, Hahn and Kueblbeck's rules for Majorana fermions.
#pragma once

#include <memory>
#include <span>

#include "tests/engine/properties/random_model.h"

namespace feynjit::testing::plain {

class PlainSum {
 public:
  /// `legs` are fields, of which the first two come in. The model must outlive this.
  PlainSum(const RandomModel& model, std::vector<int> legs);

  [[nodiscard]] std::size_t diagrams() const { return diagrams_.size(); }
  /// The numbers that an evaluation adds up.
  [[nodiscard]] double cost() const;

  struct Result {
    double value = 0;
    double without_cancellations = 0;  ///< with the absolute value of each term of the amplitude
  };
  [[nodiscard]] Result evaluate(std::span<const double> momenta, double alpha_s) const;

  /// A leg, or a vertex with a tree on each of its legs but the open one.
  struct Tree {
    unsigned legs = 0;
    int field = 0;  ///< what flows towards the legs
    const Interaction* interaction = nullptr;
    std::vector<std::shared_ptr<const Tree>> branches;
  };

 private:
  using Trees = std::vector<std::shared_ptr<const Tree>>;

  const Trees& trees(unsigned legs);
  void for_each_forest(unsigned legs, Trees& forest, const auto& visit);
  [[nodiscard]] double denominator() const;

  const RandomModel& model_;
  std::vector<int> legs_;
  std::map<unsigned, Trees> trees_;
  std::vector<Tree> diagrams_;
};

}  // namespace feynjit::testing::plain
