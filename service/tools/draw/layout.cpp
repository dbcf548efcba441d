#include "service/tools/draw/layout.h"

#include <algorithm>

namespace feynjit::draw {
namespace {

constexpr double width_per_leg = 58, least_width = 70, height_per_leg = 48, least_height = 108;
/// How hard a t-channel line pulls its ends together, against a horizontal line of the whole width.
constexpr double t_channel_pull = 1.1;

/// The diagram hangs from the first leg. The path to the second beam is a vertical spine, from which the
/// time-like branches grow to the right.
class Layout {
 public:
  Layout(const Diagram& diagram, const std::vector<int>& incoming, const std::vector<int>& outgoing)
      : diagram_(diagram), beams_(incoming.size()), particles_(incoming) {
    particles_.insert(particles_.end(), outgoing.begin(), outgoing.end());
    const auto slots = static_cast<double>(std::max<std::size_t>(outgoing.size(), 2));
    size_ = {least_width + width_per_leg * slots, least_height + height_per_leg * (slots - 2)};
    nodes_.push_back({.legs = only(0), .at = {0, beams_ == 1 ? size_.y / 2 : 0}});
    add(0, first_legs(particles_.size()) ^ only(0), particles_[0]);
  }

  Sketch sketch() && {
    place_in_columns();
    place_in_rows();
    Sketch sketch{.size = size_};
    for (const Node& node : std::span(nodes_).subspan(1)) {
      Stroke stroke{nodes_[node.parent].at, node.at, node.particle};
      if (node.parent == 0) stroke.leg = 0;
      if (node.children.empty()) stroke.leg = std::countr_zero(node.legs);
      if (node.children.empty() && is_on_spine(node)) std::swap(stroke.from, stroke.to);
      if (!node.children.empty()) sketch.vertices.push_back(node.at);
      sketch.strokes.push_back(stroke);
    }
    return sketch;
  }

 private:
  /// A vertex, or the free end of a leg, with the line to its parent.
  struct Node {
    LegSet legs = 0;
    int particle = 0, parent = 0;
    std::vector<int> children;  ///< from top to bottom
    int depth = 0;              ///< the most time-like lines on a way from here to the right edge
    Point at;
  };

  [[nodiscard]] bool is_on_spine(const Node& node) const {
    return node.parent == 0 || (beams_ == 2 && contains(node.legs, 1));
  }

  /// The largest line below the vertex `within` that leads to a leg.
  [[nodiscard]] Diagram::Line line_towards(int leg, LegSet within) const {
    Diagram::Line found{only(leg), particles_[leg]};
    for (const Diagram::Line& line : diagram_.lines) {
      const bool is_below = (line.legs & within) == line.legs && line.legs != within;
      if (is_below && (line.legs & found.legs) == found.legs) found = line;
    }
    return found;
  }

  void add(int parent, LegSet legs, int particle) {
    const int index = static_cast<int>(nodes_.size());
    nodes_[parent].children.push_back(index);
    nodes_.push_back({legs, particle, parent});
    if (std::has_single_bit(legs)) return;
    std::vector<Diagram::Line> lines;
    for (LegSet rest = legs; rest != 0; rest &= ~lines.back().legs) {
      lines.push_back(line_towards(std::countr_zero(rest), legs));
    }
    // The spine goes on below the branches.
    if (beams_ == 2 && contains(legs, 1)) std::ranges::rotate(lines, lines.begin() + 1);
    for (const Diagram::Line& line : lines) {
      add(index, line.legs, line.particle);
      const Node& child = nodes_[nodes_[index].children.back()];
      nodes_[index].depth = std::max(nodes_[index].depth, child.depth + (is_on_spine(child) ? 0 : 1));
    }
  }

  /// Each branch shares the width that is left evenly among the lines of its longest way.
  void place_in_columns() {
    for (Node& node : std::span(nodes_).subspan(1)) {
      const double start = nodes_[node.parent].at.x;
      if (node.parent == 0 || !is_on_spine(node)) {
        node.at.x = start + (size_.x - start) / (node.depth + 1);
      } else {
        node.at.x = node.children.empty() ? 0 : start;
      }
    }
  }

  /// Spaces the ends of the legs evenly, and relaxes the vertices between them. Each becomes an average of
  /// its neighbours, which keeps the drawing of a tree planar.
  void place_in_rows() {
    const double gaps = static_cast<double>(particles_.size() - beams_) - 1;
    double slot = 0;
    for (Node& node : nodes_) {
      if (!node.children.empty()) continue;
      const double share = gaps == 0 ? 0.5 : slot / gaps;
      node.at.y = is_on_spine(node) ? size_.y : size_.y * share;
      if (!is_on_spine(node)) ++slot;
    }
    constexpr int sweeps = 60;
    for (int sweep = 0; sweep < sweeps; ++sweep) {
      for (Node& node : std::span(nodes_).subspan(1)) {
        if (!node.children.empty()) node.at.y = balanced_height(node);
      }
      // The line that carries all the energy is level.
      if (beams_ == 1) nodes_[0].at.y = nodes_[1].at.y;
      if (beams_ == 2 && nodes_[2].legs == (nodes_[1].legs ^ only(1))) {
        nodes_[1].at.y = nodes_[2].at.y;
      }
    }
  }

  /// At this height the mean slope of the lines that arrive is that of those that leave, as with momenta.
  [[nodiscard]] double balanced_height(const Node& node) const {
    std::vector<int> neighbours = node.children;
    neighbours.push_back(node.parent);
    double sum = 0, weights = 0;
    for (const int neighbour : neighbours) {
      const Point other = nodes_[neighbour].at;
      const double run = other.x - node.at.x;
      const auto on_that_side =
          std::ranges::count_if(neighbours, [&](int k) { return (nodes_[k].at.x - node.at.x) * run > 0; });
      const double weight = run == 0 ? t_channel_pull / size_.x : 1 / (std::abs(run) * on_that_side);
      sum += weight * other.y;
      weights += weight;
    }
    return sum / weights;
  }

  const Diagram& diagram_;
  std::size_t beams_;
  std::vector<int> particles_;
  Point size_;
  std::vector<Node> nodes_;  ///< the first leg's end, then depth first, and so from top to bottom
};

}  // namespace

Sketch lay_out(const Diagram& diagram, const std::vector<int>& incoming, const std::vector<int>& outgoing) {
  return Layout(diagram, incoming, outgoing).sketch();
}

}  // namespace feynjit::draw
