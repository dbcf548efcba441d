// One diagram as a picture.
#pragma once

#include <string>

#include "service/engine/summary.h"

namespace feynjit::draw {

/// An <svg> element that can stand in a page, where it takes the colour of the text, or be a file of its own.
/// `number` is for its title.
std::string diagram_svg(const Diagram& diagram, std::size_t number, const SubprocessInfo& subprocess,
                        const Model& model);

}  // namespace feynjit::draw
