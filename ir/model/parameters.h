// The numbers of a model at one parameter point.
#pragma once

#include <complex>
#include <filesystem>
#include <memory>
#include <string_view>

#include "ir/model/model.h"

namespace feynjit {

/// A value type. Dependent parameters and couplings are always up to date.
class Parameters {
 public:
  /// The restriction card's values, else the model's own.
  explicit Parameters(std::shared_ptr<const Model> model);

  /// Takes every adjustable input from an SLHA card. On an error nothing changes.
  void read_card(const std::filesystem::path& file);
  /// Sets one adjustable input by its name, in any letter case.
  void set(std::string_view name, double value, const Location& where = {});

  /// The real pole mass, with its sign.
  [[nodiscard]] double mass(int particle) const;
  /// The width as propagators use it: a Majorana fermion's has the sign of its mass.
  [[nodiscard]] double width(int particle) const;
  /// The number in one of Coupling::parts.
  [[nodiscard]] std::complex<double> coupling(int coupling, int part) const;
  /// The card's alpha_s, for events that bring none.
  [[nodiscard]] double alpha_s() const;
  /// A formula of parameters that does not depend on alpha_s, such as a factor in a Lorentz structure.
  [[nodiscard]] std::complex<double> evaluate(const Expression& formula, const Location& where) const;
};

}  // namespace feynjit
