// Text for SVG and HTML.
#pragma once

#include <string>
#include <string_view>

#include "ir/model/model.h"

namespace feynjit::draw {

/// Safe in an element and in a quoted attribute.
std::string escape(std::string_view text);

struct Label {
  std::string svg;   ///< the content of a <text>
  double width = 0;  ///< an estimate, in pixels
};

constexpr double label_size = 15;

/// A particle's name as it is set in print: with a bar for `~`, a raised charge, and Greek letters.
Label particle_label(const Particle& particle);

}  // namespace feynjit::draw
