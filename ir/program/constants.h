// The numbers that a program takes from the param card, and what it assumes about them.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/algebra/hash.h"
#include "ir/algebra/number.h"
#include "ir/model/parameters.h"
#include "ir/program/precise_complex.h"
#include "ir/program/varied_inputs.h"

namespace feynjit {

struct Complex;
class FormulaWriter;

struct Atom {
  enum class Kind : std::uint8_t {
    coupling,  ///< `id` and `part`
    formula,
    pole_mass,  ///< this and the rest: `id` is a particle
    width,
    window,  ///< half the range of masses around the pole that `$` leaves out
    mass,    ///< this and the next: complex, with the width, if `part` is 1
    inverse_mass_squared,
  };
  Kind kind = Kind::coupling;
  int id = 0, part = 0;

  auto operator<=>(const Atom&) const = default;
};

/// A sum of products of atoms, each with its exact weight.
using Polynomial = std::map<std::vector<Atom>, Number>;

/// Adds a times b.
void add_product(Polynomial& sum, const Polynomial& a, const Polynomial& b);

/// Which parts of a complex number are not zero.
struct Parts {
  bool re = false, im = false;

  static Parts of(std::complex<double> value) { return {value.real() != 0, value.imag() != 0}; }
  [[nodiscard]] bool any() const { return re || im; }
  [[nodiscard]] Parts times(Parts other) const {
    return {(re && other.re) || (im && other.im), (re && other.im) || (im && other.re)};
  }
  auto operator<=>(const Parts&) const = default;
};

/// An exact number times one of Constants.
struct Coefficient {
  int constant = 0;
  Number factor = 1;

  auto operator<=>(const Coefficient&) const = default;
  [[nodiscard]] std::size_t hash() const { return hash_of(constant, factor); }
};

/// What a run, rather than a param card, says of widths.
struct WidthRules {
  double bwcutoff = 0;     ///< Atom::Kind::window, in widths
  double least_share = 0;  ///< of the mass, for a width that is not zero
};

/// Which zeros other parameters must have, of those that a plan was shown.
enum class Zeros : std::uint8_t { at_least, the_same };

/// Passes see a param card only through this class, which remembers every zero that they were shown.
class Constants {
 public:
  static constexpr int one = 0;

  Constants(Parameters parameters, WidthRules widths);
  /// To be unpacked into. Nothing can then be added.
  Constants() = default;

  /// From now on, what depends on these inputs is zero only if it is for all their values.
  void vary(const VariedInputs& inputs);
  /// None if the polynomial does not depend on the writer's variables.
  std::optional<Complex> code(const Polynomial& polynomial, FormulaWriter& writer) const;

  Atom formula(const Expression& expression, const Location& where);
  /// The constant is real if the polynomial is real or imaginary. The factor is zero if the polynomial is.
  Coefficient add(Polynomial polynomial);
  /// The answer is assumed from then on, either way.
  bool is_massless(int particle);

  [[nodiscard]] Polynomial polynomial(const Coefficient& coefficient) const;
  [[nodiscard]] Parts parts(const Coefficient& coefficient) const;
  /// Whether all that was assumed holds for other parameters.
  [[nodiscard]] bool holds_for(const Parameters& parameters, Zeros zeros = Zeros::at_least) const;
  /// The value of each constant. Throws UserError if one is not finite.
  [[nodiscard]] std::vector<PreciseComplex> evaluate(const Parameters& parameters, const Model& model) const;
  [[nodiscard]] std::string to_text(const Coefficient& coefficient) const;
  [[nodiscard]] std::string to_text(const Model& model) const;

 private:
  friend auto fields_of(Constants& constants);

  /// Null if nothing varies.
  [[nodiscard]] std::shared_ptr<FormulaWriter> writer_for(const Parameters& parameters) const;
  Parts parts_of(const Polynomial& polynomial, const Parameters& parameters, FormulaWriter* writer) const;
  static bool lacks_mass(int particle, const Parameters& parameters, FormulaWriter* writer);
  [[nodiscard]] PreciseComplex value(const Polynomial& polynomial, const Parameters& parameters) const;
  [[nodiscard]] PreciseComplex value(const Atom& atom, const Parameters& parameters) const;
  [[nodiscard]] std::string to_text(const Polynomial& polynomial, const Model& model) const;

  std::shared_ptr<const Parameters> planned_;
  WidthRules widths_;
  std::vector<std::pair<Expression, Location>> formulas_;
  std::map<Polynomial, int> ids_;
  std::vector<Polynomial> polynomials_;
  std::vector<Parts> parts_;
  std::map<int, bool> massless_;
  std::shared_ptr<const VariedInputs> varied_;
  std::shared_ptr<FormulaWriter> planned_writer_;
};

}  // namespace feynjit
