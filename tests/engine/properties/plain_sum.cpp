#include "tests/engine/properties/plain_sum.h"

#include <algorithm>
#include <bit>
#include <numbers>
#include <optional>
#include <utility>

namespace feynjit::testing::plain {
namespace {

using Tree = PlainSum::Tree;

/// Labels: that of a tree's open index, a spare one, and that of the first leg's colour or state.
constexpr int open = 0, spare = 50, first_leg = 100;

/// What a tree gives for one choice of a term at each vertex.
struct Wave {
  Tensor colour, spin;
  std::vector<int> pairs;  ///< the two ends of each finished fermion line
  int line_start = -1;     ///< the leg at which the open fermion line begins
};

int states(const Field& field) { return field.spin == 3 && field.mass == 0 ? 2 : field.spin; }

int permutation_sign(const std::vector<int>& order) {
  int sign = 1;
  for (std::size_t k = 0; k < order.size(); ++k) {
    for (std::size_t j = 0; j < k; ++j) sign = order[j] > order[k] ? -sign : sign;
  }
  return sign;
}

/// p-slash + m, with the labels `open` and `spare`.
Tensor dirac_numerator(const FourVector& p, double mass) {
  return vector(p)({1}) * constant("Gamma")({1, open, spare}) + mass * unit(4);
}

/// Any basis serves, since the states are summed. Each fermion line starts here, so this is u or v.
Tensor spinors(const FourVector& p, double mass, bool is_incoming, int label) {
  const double sign = is_incoming ? 1 : -1;
  Tensor at_rest{{{spare, 4}, {label, 2}}, std::vector<Complex>(8)};
  at_rest.entries[is_incoming ? 0 : 4] = at_rest.entries[is_incoming ? 3 : 7] =
      1 / std::sqrt(p[0] + std::abs(mass));
  const Tensor waves = dirac_numerator(p, sign * std::abs(mass)) * at_rest;
  return mass < 0 ? constant("Gamma5")({open, spare}) * waves.renamed(open, spare) : waves;
}

Tensor polarisations(const FourVector& p, const Field& field, int label) {
  const double length = std::hypot(p[1], p[2], p[3]);
  const double theta = std::atan2(std::hypot(p[1], p[2]), p[3]), phi = std::atan2(p[2], p[1]);
  std::vector<FourVector> all = {
      {0, std::cos(theta) * std::cos(phi), std::cos(theta) * std::sin(phi), -std::sin(theta)},
      {0, -std::sin(phi), std::cos(phi), 0}};
  if (field.mass != 0) {
    const double scale = p[0] / (length * field.mass);
    all.push_back({length / field.mass, scale * p[1], scale * p[2], scale * p[3]});
  }
  Tensor waves{{{label, states(field)}, {open, 4}}, {}};
  for (const FourVector& state : all)
    std::ranges::copy(vector(state).entries, std::back_inserter(waves.entries));
  return waves;
}

/// `p` flows away from the legs.
Tensor propagated(const Field& field, const FourVector& p, const Tensor& source) {
  const Tensor k = vector(p);
  const Complex factor =
      i / ((k * k).entries[0] - field.mass * field.mass + i * std::abs(field.mass) * field.width);
  if (field.spin == 1) return factor * source;
  Tensor numerator = field.spin == 2 ? dirac_numerator(p, field.mass) : -1. * unit(4)({open, spare});
  if (field.spin == 3 && field.mass != 0)
    numerator = numerator + 1 / (field.mass * field.mass) * k({open}) * k({spare});
  return factor * numerator * source.renamed(open, spare);
}

class Evaluation {
 public:
  Evaluation(const RandomModel& model, std::span<const double> momenta, double alpha_s)
      : model_(model), momenta_(momenta), strong_coupling_(std::sqrt(4 * std::numbers::pi * alpha_s)) {}

  [[nodiscard]] std::vector<Wave> waves(const Tree& tree) const {
    if (tree.interaction == nullptr) return {external(tree)};
    std::vector<Wave> all;
    for (const Term& term : tree.interaction->terms) all.push_back(vertex(tree, term));
    int open_leg = 0;
    for (int leg = 1; leg <= std::ssize(tree.branches); ++leg) {
      if (const auto& branch = tree.branches[leg - 1]) {
        all = attached(all, waves(*branch), leg, model_.fields[branch->field].spin == 2);
      } else {
        open_leg = leg;
      }
    }
    if (open_leg == 0) return all;
    const Field& field = model_.fields[tree.field];
    for (Wave& wave : all) {
      wave.colour = wave.colour.renamed(open_leg, open);
      // A line that leaves by leg 1 has gone through the vertex backwards.
      wave.spin = field.spin == 2 && open_leg == 1 ? constant("C")({open, 1}) * wave.spin
                                                   : wave.spin.renamed(open_leg, open);
      wave.spin = propagated(field, outgoing_momentum(tree.legs, -1), wave.spin);
    }
    return all;
  }

 private:
  [[nodiscard]] FourVector outgoing_momentum(unsigned legs, double factor) const {
    FourVector sum{};
    for (std::size_t k = 0; k < momenta_.size(); ++k) {
      if ((legs >> (k / 4) & 1) != 0) sum[k % 4] += (k < 8 ? -factor : factor) * momenta_[k];
    }
    return sum;
  }

  [[nodiscard]] Wave external(const Tree& tree) const {
    const int leg = std::countr_zero(tree.legs), label = first_leg + leg;
    const Field& field = model_.fields[tree.field];
    const FourVector p = outgoing_momentum(tree.legs, leg < 2 ? -1 : 1);
    Wave wave{.line_start = field.spin == 2 ? leg : -1};
    if (field.colour != 1) wave.colour = unit(std::abs(field.colour))({open, label});
    if (field.spin == 2) wave.spin = spinors(p, field.mass, leg < 2, label);
    if (field.spin == 3) wave.spin = polarisations(p, field, label);
    return wave;
  }

  [[nodiscard]] Wave vertex(const Tree& tree, const Term& term) const {
    Wave wave;
    wave.spin = term.coupling * std::pow(strong_coupling_, term.strong_power) * wave.spin;
    for (const auto& [name, indices] : term.colour) {
      const auto range = [&](int leg) {
        return std::abs(model_.fields[tree.interaction->fields[leg - 1]].colour);
      };
      wave.colour = wave.colour * (name == "Identity" ? unit(range(indices[0])) : constant(name))(indices);
    }
    for (const auto& [name, indices] : term.lorentz) {
      if (name == "P") {
        const auto& branch = tree.branches[indices[1] - 1];
        const FourVector p = branch ? outgoing_momentum(branch->legs, 1) : outgoing_momentum(tree.legs, -1);
        wave.spin = wave.spin * vector(p)(indices);
      } else {
        wave.spin = wave.spin * (name == "Identity" ? unit(4) : constant(name))(indices);
      }
    }
    return wave;
  }

  static std::vector<Wave> attached(const std::vector<Wave>& vertices, const std::vector<Wave>& branches,
                                    int leg, bool is_fermion) {
    std::vector<Wave> all;
    for (const Wave& branch : branches) {
      // Leg 2 takes a row.
      const Tensor spin =
          is_fermion && leg == 2 ? branch.spin * constant("C")({open, 2}) : branch.spin.renamed(open, leg);
      for (Wave wave : vertices) {
        wave.colour = wave.colour * branch.colour.renamed(open, leg);
        wave.spin = wave.spin * spin;
        std::ranges::copy(branch.pairs, std::back_inserter(wave.pairs));
        if (is_fermion && wave.line_start >= 0) {
          wave.pairs.insert(wave.pairs.end(), {branch.line_start, std::exchange(wave.line_start, -1)});
        } else if (is_fermion) {
          wave.line_start = branch.line_start;
        }
        all.push_back(std::move(wave));
      }
    }
    return all;
  }

  const RandomModel& model_;
  std::span<const double> momenta_;
  double strong_coupling_;
};

/// Puts the trees on the legs that have their fields, from the last leg on. None if they don't fit.
std::optional<Tree> joined(const Interaction& interaction,
                           const std::vector<std::shared_ptr<const Tree>>& forest) {
  Tree tree{.interaction = &interaction};
  tree.branches.resize(interaction.fields.size());
  for (const auto& branch : forest) {
    auto leg = std::ssize(interaction.fields) - 1;
    while (leg >= 0 && (tree.branches[leg] || interaction.fields[leg] != branch->field)) --leg;
    if (leg < 0) return std::nullopt;
    tree.branches[leg] = branch;
    tree.legs |= branch->legs;
  }
  return tree;
}

double waves_of(const Tree& tree) {
  double count = tree.interaction == nullptr ? 1 : static_cast<double>(tree.interaction->terms.size());
  for (const auto& branch : tree.branches) count *= branch ? waves_of(*branch) : 1;
  return count;
}

}  // namespace

/// Each way to cover the legs with up to three trees, none of which has them all.
void PlainSum::for_each_forest(unsigned legs, Trees& forest, const auto& visit) {
  if (legs == 0) return visit();
  for (unsigned part = legs; part != 0 && forest.size() < 3; part = (part - 1) & legs) {
    if ((part & legs & -legs) == 0 || (part == legs && forest.empty())) continue;
    for (const auto& tree : trees(part)) {
      forest.push_back(tree);
      for_each_forest(legs ^ part, forest, visit);
      forest.pop_back();
    }
  }
}

PlainSum::PlainSum(const RandomModel& model, std::vector<int> legs) : model_(model), legs_(std::move(legs)) {
  for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
    const int field = leg < 2 ? model.fields[legs_[leg]].anti : legs_[leg];
    trees_[1U << leg] = {std::make_shared<Tree>(Tree{1U << leg, field})};
  }
  // Every diagram is a tree of all the other legs that ends in the last.
  const unsigned last = 1U << (legs_.size() - 1);
  for (const auto& tree : trees(last - 1)) {
    if (model.fields[tree->field].anti != legs_.back()) continue;
    Tree& diagram = diagrams_.emplace_back(*tree);
    *std::ranges::find(diagram.branches, nullptr) = trees_[last][0];
  }
}

const PlainSum::Trees& PlainSum::trees(unsigned legs) {
  if (const auto known = trees_.find(legs); known != trees_.end()) return known->second;
  Trees all, forest;
  for_each_forest(legs, forest, [&] {
    for (const Interaction& interaction : model_.interactions) {
      if (interaction.fields.size() != forest.size() + 1) continue;
      std::optional<Tree> tree = joined(interaction, forest);
      if (!tree) continue;
      const auto open_leg = std::ranges::find(tree->branches, nullptr) - tree->branches.begin();
      tree->field = model_.fields[interaction.fields[open_leg]].anti;
      all.push_back(std::make_shared<Tree>(std::move(*tree)));
    }
  });
  return trees_[legs] = std::move(all);
}

double PlainSum::cost() const {
  double entries = 1, waves = 0;
  for (const int leg : legs_) entries *= std::abs(model_.fields[leg].colour) * states(model_.fields[leg]);
  for (const Tree& diagram : diagrams_) waves += waves_of(diagram);
  constexpr double overhead = 2000;
  return (entries + overhead) * waves;
}

double PlainSum::denominator() const {
  double product = 1;
  for (auto leg = legs_.begin(); leg != legs_.end(); ++leg) {
    const Field& field = model_.fields[*leg];
    product *=
        leg < legs_.begin() + 2 ? std::abs(field.colour) * states(field) : std::count(leg, legs_.end(), *leg);
  }
  return product;
}

PlainSum::Result PlainSum::evaluate(std::span<const double> momenta, double alpha_s) const {
  std::vector<Complex> amplitudes;
  std::vector<double> sizes;
  for (const Tree& diagram : diagrams_) {
    for (const Wave& wave : Evaluation(model_, momenta, alpha_s).waves(diagram)) {
      const Tensor spin = static_cast<double>(permutation_sign(wave.pairs)) * wave.spin;
      amplitudes.resize(wave.colour.entries.size() * spin.entries.size());
      sizes.resize(amplitudes.size());
      std::size_t place = 0;
      for (const Complex colour : wave.colour.entries) {
        for (const Complex state : spin.entries) {
          amplitudes[place] += colour * state;
          sizes[place++] += std::sqrt(std::norm(colour) * std::norm(state));
        }
      }
    }
  }
  Result sum;
  for (std::size_t place = 0; place < amplitudes.size(); ++place) {
    sum.value += std::norm(amplitudes[place]);
    sum.without_cancellations += sizes[place] * sizes[place];
  }
  return {sum.value / denominator(), sum.without_cancellations / denominator()};
}

}  // namespace feynjit::testing::plain
