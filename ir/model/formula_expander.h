// Multiplies a model's formulas out in some of its inputs. The coefficients are formulas of the others.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/model/input_products.h"
#include "ir/model/parameter_table.h"
#include "ir/model/series.h"

namespace feynjit {

/// Why something is no polynomial of the second degree.
struct NotPolynomial {
  int input = 0;      ///< its place among the chosen ones
  std::string cause;  ///< it follows "depends on NAME"
};

struct ExpandedFormula {
  std::map<InputProduct, Expression> terms;
  std::optional<NotPolynomial> fault;  ///< the terms then mean nothing

  /// One of the chosen inputs that it depends on.
  [[nodiscard]] std::optional<int> some_input() const;
  /// The constant term.
  [[nodiscard]] Expression constant() const;
};

class FormulaExpander {
 public:
  /// It fixes the `inputs` to zero in `table`, and adds the parameters that the coefficients refer to.
  FormulaExpander(ParameterTable& table, std::span<const int> inputs);

  /// For an input that changes with the chosen ones. It must come before all else.
  void rule_out(int parameter, NotPolynomial fault) { parameters_[parameter].fault = std::move(fault); }

  ExpandedFormula expand(const Expression& formula);
  const ExpandedFormula& parameter(int index);
  /// Of a coefficient, at the table's own values.
  [[nodiscard]] Series value(const Expression& formula) const;

 private:
  /// A call of one of the model's functions.
  struct Frame {
    const Function* function = nullptr;
    std::span<const ExpandedFormula> arguments;
  };

  ExpandedFormula visit(const Expression& node, const Frame& frame);
  ExpandedFormula combine(const Expression& node, std::vector<ExpandedFormula> operands, const Frame& frame);
  ExpandedFormula variable(const Expression& node, const Frame& frame);
  ExpandedFormula call(const Expression& node, std::vector<ExpandedFormula> arguments);
  ExpandedFormula multiply(ExpandedFormula a, ExpandedFormula b);
  ExpandedFormula raise(const Expression& node, std::vector<ExpandedFormula> operands, const Frame& frame);
  ExpandedFormula dependent_parameter(int index);
  void drop_zeros(ExpandedFormula& formula) const;
  /// The name of a new parameter.
  Expression named(Expression formula, bool is_real);

  ParameterTable& table_;
  std::vector<Series> values_;
  std::map<int, ExpandedFormula> parameters_;
  int depth_ = 0, steps_ = 0;
};

}  // namespace feynjit
