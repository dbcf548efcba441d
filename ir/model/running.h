// Refuses what depends on a running parameter that is not evolved: for want of a scale, or since
// ir/model/evolution.h does not solve its equation.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model/parameter_table.h"
#include "ir/model/series.h"

namespace feynjit {

/// Those parameters, at one parameter point.
class Running {
 public:
  /// Null if there is none. Throws UserError if the evolution does not reach the scale.
  static std::shared_ptr<const Running> find(const ParameterTable& table, std::vector<double> inputs,
                                             const std::vector<Series>& values);

  /// Throws UserError if the formula, which messages call `name`, would not keep its `value`.
  void check(const ParameterTable& table, const Expression& formula, const Series& value,
             std::string_view name) const;

 private:
  std::vector<Series> moved_;  ///< all parameters, with those that run at other values
  std::vector<std::string> names_;
  std::string advice_;
  Location where_;
};

}  // namespace feynjit
