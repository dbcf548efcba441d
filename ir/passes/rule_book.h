// A model's vertices and propagators as rules with coefficients, each expanded once when first needed.
#pragma once

#include <map>

#include "ir/program/currents.h"

namespace feynjit {

class RuleBook {
 public:
  /// One colour structure of a vertex, with leg k in place `places[k]` of the rule.
  struct Orientation {
    int vertex = 0, colour = 0;
    std::vector<int> places;

    bool operator==(const Orientation&) const = default;
    [[nodiscard]] std::size_t hash() const { return hash_of(vertex, colour, places); }
  };
  /// A sum of orientations that act on the same operands, each with its weight.
  using Mixture = std::vector<std::pair<int, Number>>;

  RuleBook(const Model& model, Constants& constants) : model_(model), constants_(constants) {}

  int orientation(Orientation orientation) { return orientations_.intern(std::move(orientation)); }
  /// `open` is a leg of the vertex, or negative.
  const ColourSumOfFlows& colour(int vertex, int colour, int open);
  /// Monomials that have the same coefficient, up to an exact number, share a rule.
  const std::vector<WeightedRule>& expand(const Mixture& mixture);
  int line(int particle, const std::vector<int>& helicities, bool with_width);
  /// The same line, but zero within Atom::Kind::window of the particle's mass.
  int without_pole(int line, int particle);
  /// The same line, with Line::is_movable.
  int movable(int line);
  /// Zero if there is none. Refuses a boson that the model gives a mass and the param card doesn't.
  Coefficient external_mass(int particle);

  /// Of the rule's result, for a real coefficient.
  Shape result_shape(int rule, const std::vector<Shape>& operands);
  /// For one state of the rule's result.
  std::uint64_t operations(int rule, const std::vector<Shape>& operands);
  Shape propagated_shape(int line, Spin spin, Shape sum);

  [[nodiscard]] const std::vector<Rule>& rules() const { return rules_.values(); }
  [[nodiscard]] const std::vector<Line>& lines() const { return lines_.values(); }

 private:
  /// The coefficient of each monomial, at each power of g_s and with each form factor.
  using Collected = std::map<std::tuple<int, std::vector<Factor>, FormFactor>, Polynomial>;
  struct ScaledMonomial {
    Monomial monomial;
    std::vector<Atom> atoms;
    FormFactor form_factor;
  };

  const std::vector<ScaledMonomial>& monomials(const Orientation& orientation, int lorentz);
  /// The product's scalar factors; none if one is a mass or width that is fixed to zero.
  std::optional<std::vector<Atom>> atoms(const TensorProduct& product,
                                         const std::map<int, int>& particle_of_leg, bool with_width,
                                         const Location& where);
  void collect(const Orientation& orientation, const Number& weight, Collected& collected);
  std::vector<WeightedRule> to_rules(const Collected& collected, const std::vector<Spin>& spins);
  std::vector<WeightedRule> propagator_part(const Expression& formula, int particle, Spin spin,
                                            bool with_width, const Location& where);
  void check_supported(int particle);

  const Model& model_;
  Constants& constants_;
  Interner<Orientation> orientations_;
  Interner<Rule> rules_;
  Interner<Line> lines_;
  std::map<std::tuple<int, int, int>, ColourSumOfFlows> colours_;
  std::map<int, std::vector<TensorProduct>> structures_;
  std::map<std::tuple<int, int, std::vector<int>>, std::vector<ScaledMonomial>> monomials_;
  std::map<Mixture, std::vector<WeightedRule>> expansions_;
  std::map<std::tuple<int, std::vector<int>, bool>, int> line_ids_;
  std::map<std::pair<int, std::vector<Shape>>, Shape> result_shapes_;
  std::map<std::pair<int, std::vector<Shape>>, std::uint64_t> operations_;
  std::map<std::tuple<int, Spin, Shape>, Shape> propagated_shapes_;
};

}  // namespace feynjit
