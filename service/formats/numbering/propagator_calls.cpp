#include "service/formats/numbering/propagator_calls.h"

#include <algorithm>

#include "ir/algebra/legs.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

using Arguments = std::vector<std::string_view>;

/// The arguments of a CALL statement; none for any other.
Arguments arguments_of(std::string_view text) {
  Arguments arguments;
  if (!text.starts_with("call")) return arguments;
  int depth = 0;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(' && ++depth == 1) start = at + 1;
    if (text[at] == ')') --depth;
    if ((text[at] == ')' && depth == 0) || (text[at] == ',' && depth == 1)) {
      arguments.push_back(text.substr(start, at - start));
      start = at + 1;
    }
  }
  return arguments;
}

/// The leg of "p(0,3)", as a set.
LegSet leg_of_momentum(std::string_view argument) {
  constexpr std::string_view start = "p(0,";
  if (!argument.starts_with(start)) return 0;
  const int leg = parse_int(argument.substr(start.size(), argument.size() - start.size() - 1)).value_or(0);
  return leg >= 1 && leg <= max_legs ? only(leg - 1) : 0;
}

/// Widths are passed through variables named FK_..., or within a complex mass.
bool is_width(std::string_view argument) {
  return (argument.starts_with("fk_") && argument != "fk_zero") || argument.starts_with("cmass_");
}

}  // namespace

PropagatorCalls inspect_propagator_calls(const FortranSource& matrix, int incoming) {
  PropagatorCalls calls;
  std::map<std::string_view, LegSet> legs_of_wavefunction;
  for (const CompactStatement& statement : matrix.statements()) {
    Arguments inputs = arguments_of(statement.text);
    if (inputs.empty() || !inputs.back().starts_with("w(")) continue;
    const std::string_view output = inputs.back();
    inputs.pop_back();
    LegSet legs = 0;
    for (const std::string_view input : inputs)
      legs |= input.starts_with("w(") ? legs_of_wavefunction[input] : leg_of_momentum(input);
    legs_of_wavefunction[output] = legs;
    if (incoming == 2 && contains(legs, 0) != contains(legs, 1) && std::ranges::any_of(inputs, is_width))
      calls.has_t_channel_width = true;
    if (std::ranges::count(inputs, "bwcutoff") > 0) calls.on_shell_veto = true;
  }
  return calls;
}

}  // namespace feynjit
