#include "service/tools/draw/strokes.h"

#include <algorithm>

namespace feynjit::draw {
namespace {

/// A path along the x axis. Its whole-number steps keep pages small, and it is stretched to fit.
struct Shape {
  std::string_view style;
  std::string path;
  double length;
  std::string_view attributes;
};

/// `start` followed by as many of `step` as come closest to the length.
Shape repeated(std::string_view style, std::string start, double start_length, std::string_view step,
               double step_length, double length) {
  const long steps = std::max(1L, std::lround((length - start_length) / step_length));
  for (long k = 0; k < steps; ++k) start += step;
  return {style, std::move(start), start_length + step_length * steps};
}

Shape straight(std::string_view style, double length, std::string_view attributes = {}) {
  return {style, fmt::format("h{:.1f}", length), length, attributes};
}

Shape wavy(double length) { return repeated("wavy", "q3-7 6 0", 6, "t6 0", 6, length); }

/// Straight ends keep the coils of several lines apart at a vertex.
Shape curly(double length) {
  Shape shape = repeated("curly", "h5c1-6 11-6 12 0", 5 + 12 + 5, "s-5 6-4 0 11-6 12 0", 8, length);
  shape.path += "h5";
  return shape;
}

Shape doubled(Shape shape) {
  shape.style = "double";
  shape.path = "m0-2" + shape.path + "M0 2" + shape.path;
  return shape;
}

Shape shape_of(const Particle& particle, double length) {
  // An auxiliary field only spells out a contact interaction.
  if (!particle.propagates) return straight("dotted", length, R"( stroke-dasharray=".1 3.5")");
  switch (particle.spin) {
    case Spin::scalar:
      return straight("dashed", length, R"( stroke-dasharray="6 5")");
    case Spin::spinor:
      return straight("solid", length);
    case Spin::vector:
      return particle.colour == 8 ? curly(length) : wavy(length);
    default:
      return doubled(particle.is_fermion() ? straight({}, length) : wavy(length));
  }
}

/// Takes the x axis along `direction`, and `stretch` times as long.
std::string placement(Point origin, Point direction, double stretch) {
  return fmt::format(R"x(transform="matrix({:.4f} {:.4f} {:.3f} {:.3f} {:.1f} {:.1f})")x",
                     stretch * direction.x, stretch * direction.y, -direction.y, direction.x, origin.x,
                     origin.y);
}

}  // namespace

std::string stroke_svg(const Stroke& stroke, const Model& model) {
  const Particle& particle = model.particles[stroke.particle];
  const double length = (stroke.to - stroke.from).length();
  const Point direction = (1 / length) * (stroke.to - stroke.from);
  const Shape shape = shape_of(particle, length);
  std::string svg =
      fmt::format(R"(<path class="{}" {} d="M0 0{}"{}/>)", shape.style,
                  placement(stroke.from, direction, length / shape.length), shape.path, shape.attributes);
  if (particle.is_fermion() && particle.anti != stroke.particle) {
    svg +=
        fmt::format(R"(<path class="arrow" {} d="M5.5 0l-10 4 2-4-2-4z" fill="currentColor" stroke="none"/>)",
                    placement(0.5 * (stroke.from + stroke.to), (particle.pdg > 0 ? 1 : -1) * direction, 1));
  }
  return svg;
}

}  // namespace feynjit::draw
