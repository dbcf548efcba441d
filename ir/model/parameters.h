// The numbers of a model at one parameter point.
#pragma once

#include <complex>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model/model.h"
#include "ir/model/series.h"

namespace feynjit {

/// A parameter as `feynjit info` shows it.
struct ParameterInfo {
  std::string name;
  std::complex<double> value;  ///< at the card's alpha_s; NaN if it has none, as for an open width
  std::string block;           ///< in lower case; empty for a dependent parameter
  std::vector<int> codes;
  bool adjustable = false;
  bool automatic = false;  ///< a width that is `Auto`
};

/// What has become of an `Auto` width at one point: a number, or why it has none.
struct ComputedWidth {
  double value = 0;
  std::string fault;
};

/// What a param card is forgiven. By default it must give every input, and nothing that the model would
/// ignore.
struct CardRules {
  /// It tells of a finished run, as an event file's card does, and asks for nothing. So what the restriction
  /// overrules is ignored with a warning, as it was in that run.
  bool is_record = false;
  /// It was written for another model. The inputs that it lacks get this one's defaults, with a warning.
  bool may_lack_inputs = false;
};

/// Couplings and particles that take the numbers of others.
struct Substitution {
  std::map<int, std::pair<int, int>> couplings;  ///< the other coupling, and its sign
  std::map<int, int> particles;

  [[nodiscard]] bool empty() const { return couplings.empty() && particles.empty(); }
};

class Running;

/// A value type. Dependent parameters and couplings are always up to date.
class Parameters {
 public:
  /// The restriction card's values, else the model's own.
  explicit Parameters(std::shared_ptr<const Model> model);

  /// Takes every adjustable input from an SLHA card. On an error nothing changes.
  void read_card(const std::filesystem::path& file, CardRules rules = {});
  /// The same for a card in memory, such as an event file's, which messages call `name`.
  void parse_card(std::string_view text, const std::string& name, CardRules rules = {});
  /// Sets one adjustable input by its name, in any letter case. A width may be given `automatic_width`.
  void set(std::string_view name, double value, const Location& where = {});
  /// Sets several, and computes what depends on them only once. On an error nothing changes.
  void set(std::span<const std::string_view> names, std::span<const double> values,
           const Location& where = {});

  // An `Auto` width is open after each change, until someone who can compute it fills it in.

  /// Their parameters.
  [[nodiscard]] std::vector<int> open_widths() const;
  void fill_widths(const std::map<int, ComputedWidth>& widths);
  void reopen_widths();
  [[nodiscard]] bool is_automatic(int parameter) const { return automatic_.contains(parameter); }

  // These throw UserError for a value that the model's running.py would make depend on a scale.

  /// The real pole mass, with its sign.
  [[nodiscard]] double mass(int particle) const;
  /// The width as propagators use it: a Majorana fermion's has the sign of its mass.
  [[nodiscard]] double width(int particle) const;
  /// The number in one of Coupling::parts.
  [[nodiscard]] std::complex<double> coupling(int coupling, int part) const;
  /// The card's alpha_s, for events that bring none. Zero if the model has no such input.
  [[nodiscard]] double alpha_s() const;
  /// A formula of parameters, such as a factor in a Lorentz structure. Throws UserError if it depends on
  /// alpha_s at these values.
  [[nodiscard]] std::complex<double> evaluate(const Expression& formula, const Location& where) const;

  /// Whether the width is not known to be zero. It never throws.
  [[nodiscard]] bool has_width(int particle) const;
  /// A copy that gives other masses, widths and couplings. Formulas keep their values.
  [[nodiscard]] Parameters substituted(Substitution substitution) const;
  /// The same in place. It replaces any earlier substitution.
  void substitute(Substitution substitution) { substitution_ = std::move(substitution); }

  /// Every parameter, in the order of the model's table.
  [[nodiscard]] std::vector<ParameterInfo> list() const;
  [[nodiscard]] const Model& model() const { return *model_; }

 private:
  void update(std::vector<double> inputs, const Location& where);
  /// The inputs as the user has given them, with `automatic_width` in place of what was computed.
  [[nodiscard]] std::vector<double> given_inputs() const;
  void take_inputs(std::vector<double> given, const Location& where);
  /// These two look only at what has changed since `before`.
  void check_assumptions(const Parameters& before, const Location& where, bool is_record) const;
  void check_widths(const Parameters& before, const std::function<Location(int parameter)>& place_of) const;
  void check_width(int particle, const Location& where) const;
  [[nodiscard]] double real_value(std::optional<int> parameter) const;
  /// Throws UserError unless `value` is finite.
  void check_finite(std::complex<double> value, std::string_view name, const Location& where) const;

  std::shared_ptr<const Model> model_;
  std::vector<double> inputs_;            ///< one for each parameter; only the inputs' mean anything
  std::map<int, std::string> automatic_;  ///< the `Auto` widths, each with its fault
  std::vector<Series> values_, couplings_;
  std::shared_ptr<const Running> running_;  ///< null if nothing runs at these values
  Substitution substitution_;
};

}  // namespace feynjit
