// The line styles.
#pragma once

#include <string>

#include "service/tools/draw/layout.h"

namespace feynjit::draw {

/// SVG for a line in the style of its particle, with an arrow along the flow of a Dirac fermion's number.
/// The parent element gives it a stroke and no fill.
std::string stroke_svg(const Stroke& stroke, const Model& model);

}  // namespace feynjit::draw
