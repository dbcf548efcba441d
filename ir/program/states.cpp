#include "ir/program/states.h"

#include <algorithm>
#include <utility>

#include "ir/program/apply_rule.h"
#include "ir/program/movable_states.h"
#include "ir/program/records.h"

namespace feynjit {
namespace {

/// The axes of a momentum. At rest its direction is z; along z its azimuth is zero.
class Frame {
 public:
  Frame(Builder& builder, const Momentum& p, Value mass, bool gauge_shifted)
      : builder_(builder),
        gauge_shifted_(gauge_shifted),
        one_(builder.constant(1)),
        energy_(p[0]),
        mass_(mass),
        transverse_squared_(p[1] * p[1] + p[2] * p[2]),
        length_(root(transverse_squared_ + p[3] * p[3])),
        x_(p[1]),
        y_(p[2]),
        z_(select_positive(length_, p[3], one_)),
        norm_(select_positive(length_, length_, one_)) {}

  /// Off shell, this is the spinor of the on-shell momentum with the same direction and E + |p|.
  [[nodiscard]] Field spinor(int helicity, bool incoming) const {
    const int spin = incoming ? helicity : -helicity;
    // Without a mass, one root serves both the size and the direction.
    const Value large = mass_.is_zero() ? one_ : root(energy_ + length_), small = mass_ / large;
    const auto [up, down] = pauli_spinor(spin, mass_.is_zero() ? energy_ + length_ : one_);
    const Value left = spin > 0 ? small : large, right = spin > 0 ? large : small;
    const Number left_sign = incoming ? 1 : -helicity, right_sign = incoming ? 1 : helicity;
    return {left_sign * left * up, left_sign * left * down, right_sign * right * up,
            right_sign * right * down};
  }

  /// In the plane of the momentum and z for 0, and across it for 1.
  [[nodiscard]] Field transverse(int which) const {
    const Value transverse = root(transverse_squared_);
    const auto [cos_phi, sin_phi] = azimuth();
    if (which == 1) return in_gauge(-sin_phi, cos_phi, {});
    const Value inverse_norm = one_ / norm_, cos_theta = z_ * inverse_norm;
    return in_gauge(cos_theta * cos_phi, cos_theta * sin_phi, -(transverse * inverse_norm));
  }

  [[nodiscard]] Field polarisation(int helicity, bool incoming) const {
    if (helicity == 0) {
      const Value inverse_mass = one_ / mass_, scale = energy_ * inverse_mass * (one_ / norm_);
      return vector(length_ * inverse_mass, scale * x_, scale * y_, scale * z_);
    }
    const Field first = transverse(0), second = transverse(1);
    const Value scale = root_of(Number::ratio(1, 2));
    Field field(4);
    for (int mu = 0; mu < 4; ++mu) {
      field[mu] = scale * Complex{-helicity * first[mu].re, incoming ? -second[mu].re : second[mu].re};
    }
    return field;
  }

  /// A vector and a spinor, coupled to spin 3/2. Without a mass, only the helicities 3 and -3 exist.
  [[nodiscard]] Field vector_spinor(int helicity, bool incoming) const {
    // The two spinors' phases differ by the azimuth from those of one rotation, which the vectors have.
    const auto [cos_phi, sin_phi] = azimuth();
    const Complex phase{cos_phi, incoming ? sin_phi : -sin_phi};
    Field field(16);
    for (const int half : {-1, 1}) {
      const int whole = (helicity - half) / 2;
      if (std::abs(whole) > 1) continue;
      const Value weight = root_of(Number::ratio(3 + half * helicity, 6));
      const Field a = spinor(half, incoming), b = polarisation(whole, incoming);
      for (int k = 0; k < 16; ++k)
        field[k] = multiply_add(weight * (half < 0 ? phase * a[k % 4] : a[k % 4]), b[k / 4], field[k]);
    }
    return field;
  }

  /// Two vectors, coupled to spin 2.
  [[nodiscard]] Field tensor(int helicity, bool incoming) const {
    Field field(16);
    for (int first = std::max(-1, helicity - 1); first <= std::min(1, helicity + 1); ++first) {
      const int second = helicity - first, transverse_count = std::abs(first) + std::abs(second);
      const Number weight_squared =
          Number::ratio(4 >> transverse_count, std::array{6, 4, 1}[std::abs(helicity)]);
      const Field a = polarisation(first, incoming), b = polarisation(second, incoming);
      for (int k = 0; k < 16; ++k)
        field[k] = multiply_add(root_of(weight_squared) * a[k % 4], b[k / 4], field[k]);
    }
    return field;
  }

  [[nodiscard]] Value root_of(const Number& number) const {
    return number == 1 ? one_ : root(builder_.constant(number));
  }

 private:
  static Field vector(Value t, Value x, Value y, Value z) { return {{t, {}}, {x, {}}, {y, {}}, {z, {}}}; }

  /// Its cosine and its sine.
  [[nodiscard]] std::pair<Value, Value> azimuth() const {
    const Value inverse = one_ / select_positive(transverse_squared_, root(transverse_squared_), one_);
    return {select_positive(transverse_squared_, x_ * inverse, one_), y_ * inverse};
  }

  [[nodiscard]] Field in_gauge(Value x, Value y, Value z) const {
    if (!gauge_shifted_) return vector({}, x, y, z);
    return vector(one_, x + x_ / norm_, y + y_ / norm_, z + z_ / norm_);
  }

  /// The eigenvector of sigma.p for this spin along p, with this squared norm.
  [[nodiscard]] std::pair<Complex, Complex> pauli_spinor(int spin, Value square) const {
    // Near the -z axis |p| + z would cancel, and is the transverse square over |p| - z.
    const Value away = norm_ + select_positive(z_, z_, -z_);
    const Value off_axis = select_positive(transverse_squared_, transverse_squared_, one_);
    const Value scale = root(square / (2 * (norm_ * away) * select_positive(z_, one_, off_axis)));
    const Value across = select_positive(z_, scale, scale * away);
    const Value x = select_positive(z_, x_, select_positive(transverse_squared_, x_, one_));
    const Complex up{scale * select_positive(z_, away, transverse_squared_), {}},
        down{x * across, y_ * across};
    if (spin > 0) return {up, down};
    return {-down.conjugate(), up};
  }

  Builder& builder_;
  bool gauge_shifted_;
  Value one_, energy_, mass_, transverse_squared_, length_, x_, y_, z_, norm_;
};

Field state(const Frame& frame, const StateRequest& request, int helicity) {
  if (request.spin == Spin::scalar) return {{frame.root_of(1), {}}};
  if (request.spin == Spin::spinor) return frame.spinor(helicity, request.incoming);
  if (request.spin == Spin::vector_spinor) return frame.vector_spinor(helicity, request.incoming);
  const bool paired =
      !request.is_chosen && helicity != 0 && std::ranges::count(request.helicities, -helicity) > 0;
  if (request.spin == Spin::vector) {
    return paired ? frame.transverse(helicity > 0 ? 1 : 0) : frame.polarisation(helicity, request.incoming);
  }
  Field field = frame.tensor(paired ? std::abs(helicity) : helicity, request.incoming);
  for (Complex& component : field) {
    if (helicity == 0) component.im = {};
    if (paired) component = {frame.root_of(2) * (helicity > 0 ? component.im : component.re), {}};
  }
  return field;
}

}  // namespace

std::vector<Field> particle_states(Builder& builder, const StateRequest& request, const Momentum& p,
                                   Value mass) {
  if (request.is_movable && request.spin != Spin::scalar) return movable_states(builder, request, p, mass);
  const Frame frame(builder, p, mass, request.gauge_shifted);
  std::vector<Field> fields;
  for (const int helicity : request.helicities) fields.push_back(state(frame, request, helicity));
  if (!request.is_chosen) return fields;
  const Value number = builder.load({Source::Kind::input, 0, input_state}, true);
  Field chosen = fields[0];
  for (int later = 1; std::cmp_less(later, fields.size()); ++later) {
    const Value is_later = number - builder.constant(later);
    for (std::size_t k = 0; k < chosen.size(); ++k) {
      chosen[k] = {select_positive(is_later, fields[later][k].re, chosen[k].re),
                   select_positive(is_later, fields[later][k].im, chosen[k].im)};
    }
  }
  return {chosen};
}

Field project_on_states(Builder& builder, const StateRequest& request, const Momentum& p, Value mass,
                        const Field& field) {
  const Value size = root(p[0] * p[0] - p[1] * p[1] - p[2] * p[2] - p[3] * p[3]);
  const Value virtuality = select_positive(-mass, -size, size);
  Field sum(field.size());
  for (const Field& wave : particle_states(builder, request, p, virtuality)) {
    Complex overlap;
    for (int k = 0; k < static_cast<int>(field.size()); ++k) {
      // The numerator of a fermion is minus v times its Dirac adjoint.
      const Complex dual = is_fermion(request.spin) ? (k < 4 ? -1 : 1) * wave[k ^ 2]
                                                    : closing_partner(request.spin, k).second * wave[k];
      overlap = multiply_add(dual.conjugate(), field[k], overlap);
    }
    for (std::size_t k = 0; k < field.size(); ++k) sum[k] = multiply_add(overlap, wave[k], sum[k]);
  }
  return sum;
}

}  // namespace feynjit
