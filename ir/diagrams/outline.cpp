#include "ir/diagrams/outline.h"

#include <algorithm>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include "ir/algebra/hash.h"

namespace feynjit {
namespace {

std::vector<int> numbers_by_text(const std::vector<Structure>& structures) {
  std::map<std::string_view, int> known;
  std::vector<int> numbers;
  for (const Structure& structure : structures)
    numbers.push_back(known.try_emplace(structure.text, numbers.size()).first->second);
  return numbers;
}

int blank_for(std::vector<int>& blanks, int filling) {
  const auto number = static_cast<int>(std::ranges::find(blanks, filling) - blanks.begin());
  if (std::cmp_equal(number, blanks.size())) blanks.push_back(filling);
  return number;
}

}  // namespace

int particle_type(int particle, const Model& model) {
  const Particle& entry = model.particles[particle];
  // Its own formula may name any parameter.
  if (entry.propagator) return -1 - particle;
  const int flags = (entry.anti == particle ? 1 : 0) + (entry.mass ? 2 : 0) + (entry.width ? 4 : 0);
  return (spin_states(entry.spin) * 32 + entry.colour + 16) * 8 + flags;
}

/// Writes what the terms need, each node where it is first met. The structured bindings make sure that no
/// member is forgotten.
class Outliner::Walk {
 public:
  Walk(const Outliner& outliner, const DiagramGraph& graph)
      : outliner_(outliner), model_(outliner.model_), graph_(graph), numbers_(graph.nodes.size(), -1) {
    for (const Node& node : graph.nodes) {
      std::size_t sum = hash_of(node.legs, particle_type(node.particle, model_));
      for (const Join& join : node.joins) sum += shape_of(join);
      shapes_.push_back(sum);
    }
  }

  Outline run() && {
    const auto& [legs, nodes, terms, decays, order_classes, outputs] = graph_;
    put(legs.size(), terms.size(), order_classes, outputs.size());
    for (const auto& [particle, incoming, helicities, position] : legs) {
      put_particle(particle);
      put(incoming, position);
      put_list(helicities);
    }
    for (const auto& [name, products] : outputs) {
      put_list(name);
      put(products.size());
      for (const auto& [first, second] : products) put(first, second);
    }
    for (const ClosingTerm* term : by_shape(terms, &ClosingTerm::join)) {
      const auto& [join, order_class] = *term;
      put(order_class);
      put_join(join);
    }
    return std::move(outline_);
  }

 private:
  void put(auto... numbers) { (outline_.structure.push_back(static_cast<int>(numbers)), ...); }

  void put_list(const auto& list) {
    put(list.size());
    for (const auto number : list) put(number);
  }

  [[nodiscard]] std::size_t shape_of(const Join& join) const {
    std::size_t shape = 0;
    for (const Vertex::Term& term : model_.vertices[join.vertex].terms)
      shape = hash_of(shape, outliner_.colours_[term.colour], outliner_.lorentz_[term.lorentz]);
    for (const int branch : join.branches) shape = mix(shape, branch == Join::open ? 1 : shapes_[branch]);
    return shape;
  }

  /// The order of a sum is that of the model's vertices, which differs between flavours.
  template <class Summand>
  std::vector<const Summand*> by_shape(const std::vector<Summand>& sum, auto join_of) const {
    std::vector<std::pair<std::size_t, const Summand*>> shaped;
    for (const Summand& summand : sum) shaped.emplace_back(shape_of(std::invoke(join_of, summand)), &summand);
    std::ranges::sort(shaped);
    std::vector<const Summand*> sorted;
    for (const auto& entry : shaped) sorted.push_back(entry.second);
    return sorted;
  }

  void put_particle(int particle) {
    const Particle& entry = model_.particles[particle];
    put(particle_type(particle, model_));
    if (entry.mass || entry.width) put(blank_for(outline_.particles, std::min(particle, entry.anti)));
  }

  void put_coupling(int id, int sign) {
    const Coupling& coupling = model_.couplings[id];
    const auto is_fixed = [](const Coupling::Part& part) { return part.fixed.has_value(); };
    // A plan may hold the number itself.
    if (!coupling.refusal.empty() || std::ranges::any_of(coupling.parts, is_fixed)) return put(-1 - id, sign);
    const int blank = blank_for(outline_.couplings, id);
    outline_.signs.resize(outline_.couplings.size(), sign);
    put(blank, sign * outline_.signs[blank], coupling.parts.size());
    for (const Coupling::Part& part : coupling.parts) put(part.strong_power);
  }

  void put_join(const Join& join) {
    const auto& [vertex, branches] = join;
    const std::vector<Vertex::Term>& terms = model_.vertices[vertex].terms;
    put(terms.size(), branches.size());
    for (const auto& [colour, lorentz, coupling, sign] : terms) {
      put(outliner_.colours_[colour], outliner_.lorentz_[lorentz]);
      put_coupling(coupling, sign);
    }
    for (const int branch : branches) {
      if (branch == Join::open) {
        put(Join::open);
      } else {
        put_node(branch);
      }
    }
  }

  void put_node(int id) {
    if (numbers_[id] >= 0) return put(numbers_[id]);
    numbers_[id] = met_++;
    // The orders have done their work in the classes of the terms.
    const auto& [legs, particle, orders, helicities, joins, diagrams, is_off_shell] = graph_.nodes[id];
    put(numbers_[id], legs, is_off_shell, joins.size());
    put_particle(particle);
    put_list(helicities);
    for (const Join* join : by_shape(joins, std::identity())) put_join(*join);
  }

  const Outliner& outliner_;
  const Model& model_;
  const DiagramGraph& graph_;
  std::vector<std::size_t> shapes_;  // of each node: a hash that ignores the blanks
  std::vector<int> numbers_;
  int met_ = 0;
  Outline outline_;
};

Outliner::Outliner(const Model& model)
    : model_(model), colours_(numbers_by_text(model.colour)), lorentz_(numbers_by_text(model.lorentz)) {}

Outline Outliner::outline(const DiagramGraph& graph) const { return Walk(*this, graph).run(); }

Substitution Outline::substitution_to(const Outline& other, const Model& model) const {
  Substitution substitution;
  for (std::size_t blank = 0; blank < couplings.size(); ++blank) {
    const std::pair theirs(other.couplings[blank], signs[blank] * other.signs[blank]);
    if (theirs != std::pair(couplings[blank], 1)) substitution.couplings[couplings[blank]] = theirs;
  }
  for (std::size_t blank = 0; blank < particles.size(); ++blank) {
    const Particle &ours = model.particles[particles[blank]],
                   &theirs = model.particles[other.particles[blank]];
    if (ours.mass == theirs.mass && ours.width == theirs.width) continue;
    substitution.particles[particles[blank]] = substitution.particles[ours.anti] = other.particles[blank];
  }
  return substitution;
}

std::string Outline::zeros(const Parameters& parameters) const {
  std::string digits;
  const auto add = [&digits](double first, double second) {
    digits += static_cast<char>('0' + (first != 0 ? 1 : 0) + (second != 0 ? 2 : 0));
  };
  for (const int coupling : couplings) {
    for (int part = 0; std::cmp_less(part, parameters.model().couplings[coupling].parts.size()); ++part) {
      const std::complex<double> value = parameters.coupling(coupling, part);
      add(value.real(), value.imag());
    }
  }
  for (const int particle : particles) add(parameters.mass(particle), parameters.has_width(particle) ? 1 : 0);
  return digits;
}

}  // namespace feynjit
