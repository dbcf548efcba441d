#pragma once

#include "ir/program/code.h"

namespace feynjit {

/// The same instructions in an order that keeps fewer numbers alive at a time. It is for a compiler that
/// keeps close to the order that it is given, as a GPU's does.
Code shorten_lives(const Code& code);

}  // namespace feynjit
