#include "ir/program/movable_states.h"

#include <utility>

namespace feynjit {
namespace {

using Triple = std::array<Value, 3>;

Value dot_of_triples(const Triple& a, const Triple& b) {
  Value sum;
  for (int k = 0; k < 3; ++k) sum = sum + a[k] * b[k];
  return sum;
}

/// A Lorentz transformation to first order, less the identity.
struct SmallMove {
  Triple turn, boost;

  /// On the four components from `first` on that are `step` apart.
  void add_of_vector(const Field& field, int first, int step, Field& sum) const {
    const auto at = [&](int axis) { return first + step * (1 + axis % 3); };
    for (int k = 0; k < 3; ++k) {
      sum[first] = sum[first] + boost[k] * field[at(k)];
      sum[at(k)] = sum[at(k)] + boost[k] * field[first];
      sum[at(k)] = sum[at(k)] + turn[(k + 1) % 3] * field[at(k + 2)];
      sum[at(k)] = sum[at(k)] + -turn[(k + 2) % 3] * field[at(k + 1)];
    }
  }

  /// On the left-handed pair at `first`, and the right-handed one after it.
  void add_of_spinor(const Field& field, int first, Field& sum) const {
    for (const int half : {0, 2}) {
      std::array<Complex, 3> weights;
      for (int k = 0; k < 3; ++k)
        weights[k] = Number::ratio(1, 2) * Complex{half == 0 ? -boost[k] : boost[k], -turn[k]};
      const int up = first + half, down = up + 1;
      const Complex of_y = Number::i() * weights[1];
      sum[up] = multiply_add(weights[2], field[up], sum[up]);
      sum[up] = multiply_add(weights[0] + -of_y, field[down], sum[up]);
      sum[down] = multiply_add(weights[0] + of_y, field[up], sum[down]);
      sum[down] = multiply_add(-weights[2], field[down], sum[down]);
    }
  }

  [[nodiscard]] Field applied(const Field& field, Spin spin) const {
    Field sum = field;
    const int size = component_count(spin);
    for (int step = 1; step < size; step *= 4) {
      for (int first = 0; first < size; ++first) {
        if (first / step % 4 != 0) continue;
        if (step == 1 && is_fermion(spin)) {
          add_of_spinor(field, first, sum);
        } else {
          add_of_vector(field, first, step, sum);
        }
      }
    }
    return sum;
  }
};

}  // namespace

std::vector<Field> movable_states(Builder& builder, StateRequest request, const Momentum& p, Value mass) {
  request.is_movable = false;
  // The change is zero, and has the momentum's derivative.
  Triple held, change;
  for (int k = 0; k < 3; ++k) {
    held[k] = hold(p[k + 1]);
    change[k] = p[k + 1] - held[k];
  }
  const Value one = builder.constant(1), along = dot_of_triples(held, change);
  Momentum rest = {p[0], held[0], held[1], held[2]};  // what the move leaves to the states' own formulas
  SmallMove move;
  if (!mass.is_zero() && std::cmp_equal(request.helicities.size(), spin_states(request.spin))) {
    const Value inverse = one / hold(p[0]);
    for (int k = 0; k < 3; ++k) move.boost[k] = inverse * change[k];
    rest[0] = p[0] - inverse * along;
  } else {
    const Value square = dot_of_triples(held, held), inverse = one / select_positive(square, square, one);
    for (int k = 0; k < 3; ++k) {
      const int next = (k + 1) % 3, last = (k + 2) % 3;
      const Value forward = held[next] * change[last];
      move.turn[k] = inverse * (forward - held[last] * change[next]);
      rest[k + 1] = held[k] + inverse * along * held[k];
    }
  }
  std::vector<Field> states = particle_states(builder, request, rest, mass);
  for (Field& state : states) state = move.applied(state, request.spin);
  return states;
}

}  // namespace feynjit
