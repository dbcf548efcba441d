// A process that is given by itself, such as "g g > t t~", in place of a card.
#pragma once

#include <string>
#include <string_view>

namespace feynjit {

/// One line with a '>' and without a command.
bool is_bare_process(std::string_view text);

/// The card that stands for it. An empty `model` is the default one. Throws UserError if `model` is more than
/// a name.
std::string card_of_process(std::string_view process, std::string_view model);

}  // namespace feynjit
