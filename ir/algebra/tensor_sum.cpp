#include "ir/algebra/tensor_sum.h"

#include <algorithm>
#include <map>

namespace feynjit {
namespace {

using Kind = Expression::Kind;
using Sum = std::vector<TensorProduct>;

constexpr int first_private_index = -10000;  // below any that a model writes
constexpr std::size_t max_products = 100000, max_factors = 64;

class Multiplier {
 public:
  Multiplier(const Location& where, const std::function<bool(const std::string&)>& is_tensor)
      : where_(where), is_tensor_(is_tensor) {}

  Sum expand(const Expression& formula) {
    if (!has_tensor(formula)) return scalar(formula);
    const std::vector<Expression>& operands = formula.operands;
    switch (formula.kind) {
      case Kind::call:
        if (!is_tensor_(formula.text)) return function(formula);
        return {{.tensors = {tensor(formula)}}};
      case Kind::negate:
        return multiply({{.factor = -1}}, expand(operands[0]));
      case Kind::sum: {
        Sum sum;
        for (const Expression& operand : operands)
          std::ranges::move(expand(operand), std::back_inserter(sum));
        return sum;
      }
      case Kind::product:
        return multiply(expand(operands[0]), expand(operands[1]));
      case Kind::quotient:
        return multiply(expand(operands[0]), inverse(operands[1]));
      case Kind::power:
        return power(formula);
      default:
        return function(formula);
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view what) const {
    throw UserError(where_, "this structure holds {}, which is not supported", what);
  }

  [[nodiscard]] bool has_tensor(const Expression& formula) const {
    return (formula.kind == Kind::call && is_tensor_(formula.text)) ||
           std::ranges::any_of(formula.operands, [this](const Expression& e) { return has_tensor(e); });
  }

  static Sum scalar(const Expression& formula) {
    if (const auto exact = Number::recognise(formula)) return {{.factor = *exact}};
    return {{.scalars = {formula}}};
  }

  static Sum function(const Expression& formula) { return {{.functions = {formula}}}; }

  [[nodiscard]] Sum inverse(const Expression& divisor) const {
    const Expression quotient{Kind::quotient, "", {{Kind::number, "1", {}}, divisor}};
    return has_tensor(divisor) ? function(quotient) : scalar(quotient);
  }

  NamedTensor tensor(const Expression& call) {
    NamedTensor tensor{call.text, {}};
    for (const Expression& argument : call.operands) {
      if (argument.kind == Kind::string) {
        const auto [entry, fresh] = quoted_.try_emplace(argument.text, next_private_);
        if (fresh) --next_private_;
        tensor.indices.push_back(entry->second);
      } else if (argument.kind == Kind::name && argument.text == "id") {
        tensor.indices.push_back(0);
      } else if (const auto index = Number::recognise(argument);
                 index && *index == Number(index->numerator())) {
        tensor.indices.push_back(static_cast<int>(index->numerator()));
      } else {
        throw UserError(where_, "an index of '{}' is not a whole number", call.text);
      }
    }
    return tensor;
  }

  /// Renames the indices that a product sums over, so that another factor may use the same names.
  void hide_summed_indices(TensorProduct& product) {
    std::map<int, std::vector<int*>> uses;
    for (NamedTensor& tensor : product.tensors) {
      for (int& index : tensor.indices) {
        if (index < 0) uses[index].push_back(&index);
      }
    }
    for (const auto& [index, places] : uses) {
      if (places.size() != 2) continue;
      *places[0] = *places[1] = next_private_--;
    }
  }

  Sum multiply(const Sum& left, const Sum& right) {
    if (left.size() * right.size() > max_products) refuse(fmt::format("over {} terms", max_products));
    Sum sum;
    for (const TensorProduct& a : left) {
      for (TensorProduct b : right) {
        hide_summed_indices(b);
        TensorProduct product = a;
        product.factor = a.factor * b.factor;
        std::ranges::move(b.scalars, std::back_inserter(product.scalars));
        std::ranges::move(b.tensors, std::back_inserter(product.tensors));
        std::ranges::move(b.functions, std::back_inserter(product.functions));
        if (product.scalars.size() + product.tensors.size() + product.functions.size() > max_factors)
          refuse(fmt::format("a term of over {} factors", max_factors));
        hide_summed_indices(product);
        sum.push_back(std::move(product));
      }
    }
    return sum;
  }

  Sum power(const Expression& formula) {
    const auto count = Number::recognise(formula.operands[1]);
    if (!count || *count != Number(count->numerator()) || count->numerator() < 0 || count->numerator() > 8) {
      return function(formula);
    }
    const Sum base = expand(formula.operands[0]);
    Sum result(1);
    for (int k = 0; k < count->numerator(); ++k) result = multiply(result, base);
    return result;
  }

  const Location& where_;
  const std::function<bool(const std::string&)>& is_tensor_;
  std::map<std::string, int> quoted_;
  int next_private_ = first_private_index;
};

}  // namespace

std::vector<TensorProduct> multiply_out(const Expression& formula, const Location& where,
                                        const std::function<bool(const std::string&)>& is_tensor) {
  return Multiplier(where, is_tensor).expand(formula);
}

}  // namespace feynjit
