#include "ir/model/renaming.h"

#include <algorithm>
#include <cctype>

#include "ir/support/text.h"

namespace feynjit {
namespace {

/// A word that follows a dot is no name of the model.
void rename_in_text(std::string& text, const Renaming& renaming) {
  const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::string renamed;
  for (std::string_view rest = text; !rest.empty();) {
    const auto length = static_cast<std::size_t>(std::ranges::find_if_not(rest, is_in_word) - rest.begin());
    const std::string word(rest.substr(0, std::max<std::size_t>(length, 1)));
    rest.remove_prefix(word.size());
    const auto found = renaming.find(trim(rest).starts_with('(') ? word + '(' : word);
    const bool stays = found == renaming.end() || renamed.ends_with('.');
    renamed += stays ? word : found->second;
  }
  text = std::move(renamed);
}

}  // namespace

void rename_in(Expression& formula, const Renaming& renaming) {
  if (formula.kind == Expression::Kind::name && renaming.contains(formula.text))
    formula.text = renaming.at(formula.text);
  if (formula.kind == Expression::Kind::call && renaming.contains(formula.text + '('))
    formula.text = renaming.at(formula.text + '(');
  for (Expression& operand : formula.operands) rename_in(operand, renaming);
}

void rename_in_tables(Model& model, const Renaming& renaming) {
  for (Coupling& coupling : model.couplings) rename_in(coupling.formula, renaming);
  for (Structure& structure : model.lorentz) rename_in_text(structure.text, renaming);
  for (Structure& form_factor : model.form_factors) rename_in_text(form_factor.text, renaming);
  for (CustomPropagator& propagator : model.propagators) {
    rename_in_text(propagator.numerator, renaming);
    rename_in_text(propagator.denominator, renaming);
  }
  for (Assumption& assumption : model.assumptions) {
    rename_in(assumption.left, renaming);
    rename_in(assumption.right, renaming);
  }
  for (auto& [name, function] : model.parameters.functions) {
    Renaming outside = renaming;
    for (const std::string& argument : function.arguments) outside.erase(argument);
    rename_in(function.body, outside);
  }
}

}  // namespace feynjit
