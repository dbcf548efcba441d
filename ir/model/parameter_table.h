// A model's parameters and functions: what its numbers are computed from.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/model/expression.h"

namespace feynjit {

/// Stands for `Auto` where a width is given as a number.
constexpr double automatic_width = -std::numeric_limits<double>::infinity();

struct Parameter {
  enum class Role : std::uint8_t {
    input,      ///< `value`, until a param card gives another
    frozen,     ///< `value`, whatever a param card says
    merged,     ///< `sign` times the input `merged_into`
    dependent,  ///< `formula`
  };
  std::string name;
  Role role = Role::dependent;
  bool real = true;
  double value = 0;  ///< NaN for a width that the restriction card leaves as `Auto`
  int merged_into = 0, sign = 1;
  Expression formula;
  std::string block;  ///< in lower case; empty if the parameter has no place in a param card
  std::vector<int> codes;
  Location where;

  [[nodiscard]] bool may_be_automatic() const { return block == "decay"; }
};

/// An entry of function_library.py.
struct Function {
  std::vector<std::string> arguments;
  Expression body;
  std::string refusal;  ///< if not empty: why the body cannot be read. Raised when a formula calls it
};

/// An entry of running.py: the derivative of `parameter` by the scale holds `rate` times all `factors`.
struct RunningTerm {
  int parameter = 0;
  std::vector<int> factors;
  Expression rate;
  Location where;
};

struct ParameterTable {
  std::vector<Parameter> entries;
  std::unordered_map<std::string, int> by_name;
  std::unordered_map<std::string, Function> functions;
  std::optional<int> alpha_s;  ///< the input that each event replaces
  std::vector<RunningTerm> running;

  /// Throws UserError if the name is taken.
  int add(Parameter parameter);
  [[nodiscard]] std::optional<int> find(const std::string& name) const;
  /// An exact match wins over one in another letter case.
  [[nodiscard]] std::optional<int> find_in_any_case(std::string_view name) const;
  /// Parameter::value of each entry.
  [[nodiscard]] std::vector<double> defaults() const;
};

}  // namespace feynjit
