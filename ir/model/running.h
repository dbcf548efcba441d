// A model's running.py. Events bring no scale, so nothing is run: what would depend on it is refused.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model/parameter_table.h"
#include "ir/model/series.h"

namespace feynjit {

/// The parameters that run, at one parameter point.
class Running {
 public:
  /// Null if none does. A parameter that the restriction has frozen stays frozen.
  static std::shared_ptr<const Running> find(const ParameterTable& table, std::vector<double> inputs,
                                             const std::vector<Series>& values);

  /// Throws UserError if the formula, which messages call `name`, would not keep its `value`.
  void check(const ParameterTable& table, const Expression& formula, const Series& value,
             std::string_view name) const;

 private:
  std::vector<Series> moved_;  ///< all parameters, with those that run at other values
  std::vector<std::string> names_;
  Location where_;
};

}  // namespace feynjit
