// Where the vertices of a diagram go. Units are CSS pixels; y runs downwards.
#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "ir/diagrams/listing.h"

namespace feynjit::draw {

struct Point {
  double x = 0, y = 0;

  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(double factor, Point a) { return {factor * a.x, factor * a.y}; }
  [[nodiscard]] double length() const { return std::hypot(x, y); }
};

/// It runs to the right, or straight down if it is a t-channel line.
struct Stroke {
  Point from, to;
  int particle = 0;        ///< what flows along it
  std::optional<int> leg;  ///< its position in the card, if it is external
};

/// It fills the box from the origin to `size`, which is the same for all diagrams of a subprocess.
struct Sketch {
  Point size;
  std::vector<Stroke> strokes;
  std::vector<Point> vertices;
};

/// Incoming legs start on the left edge, and outgoing ones end on the right, in an order that lets no lines
/// cross. The legs are given as particles of the model.
Sketch lay_out(const Diagram& diagram, const std::vector<int>& incoming, const std::vector<int>& outgoing);

}  // namespace feynjit::draw
