// A model's tables, after its restriction, in unitary gauge. Entries refer to each other by index.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/model/expression.h"
#include "ir/model/parameter_table.h"
#include "ir/model/spin.h"

namespace feynjit {

/// Particle and antiparticle are separate entries. Ghosts and Goldstone bosons have none.
struct Particle {
  int pdg = 0;
  std::string name;  ///< as process cards spell it
  int anti = 0;      ///< its own index if it is its own antiparticle
  Spin spin = Spin::scalar;
  int colour = 1;  ///< 1, 3, -3, 6, -6 or 8
  double charge = 0;
  std::optional<int> mass, width;  ///< parameters; none where the model or its restriction fixes zero
  std::optional<int> propagator;   ///< none for the standard one
  bool propagates = true;
  Location where;

  [[nodiscard]] bool is_fermion() const { return feynjit::is_fermion(spin); }
};

/// A Lorentz or colour structure. It stays text until a diagram needs it.
struct Structure {
  std::string name, text;
  Location where;
};

struct CustomPropagator {
  std::string name, numerator, denominator;
  Location where;
};

struct CouplingOrder {
  std::string name;
  int hierarchy = 1;
  std::optional<int> cap;  ///< the model's `expansion_order`, where that limits anything
  bool has_loops = false;  ///< the model is made for loop corrections in this order
};

/// A coupling is a sum of parts, each a number times a power of the strong coupling g_s = sqrt(4 pi alpha_s).
/// So the numbers are the same for all events.
struct Coupling {
  struct Part {
    int strong_power = 0;
    std::optional<std::complex<double>> fixed;  ///< its number, if no param card can change that
  };
  std::string name;
  std::vector<Part> parts;
  std::string refusal;  ///< if not empty: why it has no such form. Raised when a diagram needs it
  Location where;
  Expression formula{};
};

/// All terms of a vertex have the same coupling orders.
struct Vertex {
  struct Term {
    int colour = 0, lorentz = 0, coupling = 0;
    int sign = 1;  ///< -1 where the restriction merged the coupling into its opposite
  };
  std::string name;
  std::vector<int> particles;  ///< in the model's order, to which the structures' indices refer
  std::vector<Term> terms;
  std::vector<int> orders;  ///< one power for each of Model::orders
  Location where;
};

/// Something that the restriction found true at its own values, and built into the tables. A param card can
/// make it false.
struct Assumption {
  std::string claim;  ///< in words
  Expression left, right;
};

struct Model {
  std::string name;              ///< as imported, with its restriction
  std::string restriction_file;  ///< empty if it has none
  bool complex_mass_scheme = false;
  std::vector<Particle> particles;
  std::vector<Vertex> vertices;
  std::vector<Coupling> couplings;
  std::vector<Structure> lorentz, colour, form_factors;
  std::vector<CustomPropagator> propagators;
  std::vector<CouplingOrder> orders;
  ParameterTable parameters;
  std::vector<Assumption> assumptions;
  bool case_sensitive = false;  ///< two particles' names differ only in letter case

  /// By name, with MadGraph's rule for letter case.
  [[nodiscard]] std::optional<int> find_particle(std::string_view particle_name) const;
  [[nodiscard]] std::optional<int> find_pdg(int pdg) const;
};

}  // namespace feynjit
