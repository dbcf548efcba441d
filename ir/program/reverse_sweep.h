// Differentiation of code in reverse mode.
#pragma once

#include <functional>
#include <optional>

#include "ir/program/builder.h"

namespace feynjit {

/// Writes, into a builder, the derivatives of a weighted sum of a code's results by what the code loads.
class ReverseSweep {
 public:
  /// What the root of zero has for a derivative. States take such roots in branches that they then drop.
  enum class Roots : std::uint8_t { flat_at_zero, steep_at_zero };
  struct Slope {
    Source source;
    Value value;
  };

  /// The code must outlive it, and have no numbers in single precision.
  ReverseSweep(Builder& builder, const Code& code, Roots roots = Roots::flat_at_zero);

  /// One of the code's own numbers. It is copied when first needed, which keeps few registers busy.
  Value value(Ref ref);
  /// Copies them all now, in their order. Long code needs that, since `value` recurses.
  void copy_all();

  /// `weight` gives the factor of a result, and `start` what the derivative by a source is added to.
  /// There is a slope for each source that the results depend on.
  std::vector<Slope> run(const std::function<Value(const Result&)>& weight,
                         const std::function<Value(const Source&)>& start = {});

 private:
  void pass_back(int id, Value slope);
  void add(Ref ref, Value slope);

  Builder& builder_;
  const Code& code_;
  Roots roots_;
  std::function<Value(const Source&)> start_;
  std::vector<std::optional<Value>> values_, slopes_;
};

}  // namespace feynjit
