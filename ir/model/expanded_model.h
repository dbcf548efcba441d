// A model whose vertices are split by the products of some inputs that their couplings hold.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "ir/model/formula_expander.h"
#include "ir/model/parameters.h"

namespace feynjit {

struct ExpandedModel {
  /// A vertex is the sum of its pieces, each times its product.
  struct Pieces {
    std::map<InputProduct, int> vertices;  ///< of the expanded model
    std::optional<NotPolynomial> fault;    ///< its cause is a whole clause, here and below
  };

  /// It has the same particles, and only the pieces as vertices. The chosen inputs are fixed to zero.
  std::shared_ptr<const Model> model;
  std::map<int, Pieces> pieces;  ///< by the original's vertex
  /// By particle: its mass depends on the inputs; its mass, its width or its propagator does.
  std::map<int, NotPolynomial> of_legs, of_lines;

  std::vector<int> automatic_widths;  ///< which nothing may hold

  /// With the other inputs of the original's parameters.
  [[nodiscard]] Parameters at(const Parameters& original) const;
};

/// The parameters that are `Auto`.
std::vector<int> automatic_widths_of(const Parameters& parameters);

ExpandedModel expand_model(const Parameters& parameters, std::span<const int> inputs,
                           const std::set<int>& vertices);

}  // namespace feynjit
