// A model's vertices, seen as the ways in which each particle turns into others.
#pragma once

#include <array>
#include <span>

#include "ir/model/parameters.h"

namespace feynjit::widths {

/// All the vertices of one particle with the same products.
struct Splitting {
  static constexpr int most_products = 5, most_derivatives = 4;
  struct Term {
    int coupling = 0, derivatives = 0;
  };
  std::vector<int> products;  ///< ascending
  std::vector<Term> terms;
  double multiplicity = 1;  ///< a guess at the sums over colours and spins, with the symmetry factor
};

/// By particle. Vertices with too many legs are left out.
using Splittings = std::vector<std::vector<Splitting>>;
Splittings find_splittings(const Model& model);

/// A splitting whose couplings do not vanish at some point.
struct LiveSplitting {
  std::span<const int> products;
  double multiplicity = 1;
  double threshold = 0;
  /// For each number of derivatives, the largest squared coupling.
  std::array<double, Splitting::most_derivatives + 1> squares{};
  bool is_radiation = false;  ///< it sheds a massless boson, and keeps its mass

  /// The size of the squared vertex at momenta of this size, less what the legs' states give.
  [[nodiscard]] double strength(double momentum) const;
};

/// The masses and the splittings at one parameter point and one alpha_s.
struct Spectrum {
  Spectrum(const Splittings& all, const Parameters& point, double alpha_s);

  [[nodiscard]] bool is_massless_boson(int particle) const {
    return masses[particle] == 0 && !model.particles[particle].is_fermion();
  }

  const Model& model;
  std::vector<double> masses;  ///< without their signs
  /// The same, but infinite for an auxiliary field, which is no product.
  std::vector<double> final_masses;
  std::vector<std::vector<LiveSplitting>> splittings;
};

}  // namespace feynjit::widths
