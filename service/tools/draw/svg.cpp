#include "service/tools/draw/svg.h"

#include <algorithm>
#include <utility>

#include "service/tools/draw/markup.h"
#include "service/tools/draw/strokes.h"

namespace feynjit::draw {
namespace {

constexpr double half_height = 0.45 * label_size, number_width = 20, gap = 7, vertical_margin = 18;

std::string text(Point middle, std::string_view attributes, std::string_view content) {
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}"{}>{}</text>)", middle.x, middle.y + 0.3 * label_size,
                     attributes, content);
}

/// Puts the names of internal lines beside them, where there is most room.
class LabelPlacer {
 public:
  explicit LabelPlacer(const Sketch& sketch) : sketch_(sketch) {}

  Point place(const Stroke& stroke, double width) {
    const Point along = stroke.to - stroke.from;
    // Upwards, or to the left.
    const Point normal = (along.x == 0 ? -1 : 1) / along.length() * Point{along.y, -along.x};
    const double offset = gap + 2 + std::abs(normal.x) * width / 2 + std::abs(normal.y) * half_height;
    // More room than this is no better, and a place away from the middle must be clearly better.
    constexpr double ample = 20, cost_of_shift = 50;
    Box best;
    double most = -HUGE_VAL;
    for (const double shift : {0., 0.12, -0.12}) {
      for (const double side : {1, -1}) {
        const Box box{stroke.from + (0.5 + shift) * along + side * offset * normal, width};
        const double merit = std::min(ample, room_around(box, stroke)) - cost_of_shift * std::abs(shift);
        if (merit > most + 1) {
          best = box;
          most = merit;
        }
      }
    }
    placed_.push_back(best);
    return best.middle;
  }

 private:
  struct Box {
    Point middle;
    double width = 0;

    [[nodiscard]] double distance(Point point, Point padding = {}) const {
      return Point{std::max(0., std::abs(point.x - middle.x) - width / 2 - padding.x),
                   std::max(0., std::abs(point.y - middle.y) - half_height - padding.y)}
          .length();
    }
  };

  [[nodiscard]] double room_around(const Box& box, const Stroke& own) const {
    constexpr int samples = 24;
    double room = HUGE_VAL;
    for (const Stroke& other : sketch_.strokes) {
      for (int k = 0; k <= samples && &other != &own; ++k) {
        room = std::min(room, box.distance(other.from + (1. * k / samples) * (other.to - other.from)));
      }
    }
    for (const Box& other : placed_) {
      room = std::min(room, box.distance(other.middle, {other.width / 2, half_height}));
    }
    return room;
  }

  const Sketch& sketch_;
  std::vector<Box> placed_;
};

/// A t-channel fermion goes by its particle's name, as the arrow tells the way.
int named_particle(const Stroke& stroke, const Model& model) {
  const Particle& particle = model.particles[stroke.particle];
  return stroke.from.x == stroke.to.x && particle.is_fermion() && particle.pdg < 0 ? particle.anti
                                                                                   : stroke.particle;
}

/// The room that the names of some legs need.
double column_width(const std::vector<int>& particles, const Model& model) {
  double width = 0;
  for (const int particle : particles)
    width = std::max(width, particle_label(model.particles[particle]).width);
  return width + gap;
}

}  // namespace

std::string diagram_svg(const Diagram& diagram, std::size_t number, const SubprocessInfo& subprocess,
                        const Model& model) {
  const Sketch sketch = lay_out(diagram, subprocess.incoming, subprocess.outgoing);
  const double left = column_width(subprocess.incoming, model) + number_width;
  const double right = sketch.size.x + column_width(subprocess.outgoing, model) + number_width;
  LabelPlacer placer(sketch);
  std::string lines, dots, names, numbers;
  for (const Stroke& stroke : sketch.strokes) {
    lines += stroke_svg(stroke, model);
    const Label label = particle_label(model.particles[named_particle(stroke, model)]);
    if (!stroke.leg) {
      names += text(placer.place(stroke, label.width), "", label.svg);
    } else if (std::cmp_less(*stroke.leg, subprocess.incoming.size())) {
      names += text({-gap, stroke.from.y}, R"( text-anchor="end")", label.svg);
      numbers += text({number_width / 2 - left, stroke.from.y}, "", std::to_string(*stroke.leg + 1));
    } else {
      names += text({stroke.to.x + gap, stroke.to.y}, R"( text-anchor="start")", label.svg);
      numbers += text({right - number_width / 2, stroke.to.y}, "", std::to_string(*stroke.leg + 1));
    }
  }
  for (const Point& vertex : sketch.vertices) {
    dots += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.4"/>)", vertex.x, vertex.y);
  }
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{0:.0f}" height="{1:.0f}" )"
      R"(viewBox="{2:.0f} {3:.0f} {0:.0f} {1:.0f}" fill="currentColor" text-anchor="middle">)"
      R"(<title>Diagram {4} of {5}</title>)"
      R"(<g fill="none" stroke="currentColor" stroke-width="1.2" stroke-linecap="round">{6}</g>{7})"
      R"(<g font-family="'STIX Two Text','Times New Roman',serif" font-style="italic" font-size="{8}">{9}</g>)"
      R"(<g font-family="sans-serif" font-size="10" opacity=".6">{10}</g></svg>)",
      left + right, sketch.size.y + 2 * vertical_margin, -left, -vertical_margin, number,
      escape(subprocess.name), lines, dots, label_size, names, numbers);
}

}  // namespace feynjit::draw
