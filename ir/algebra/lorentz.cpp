#include "ir/algebra/lorentz.h"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "ir/algebra/legs.h"

namespace feynjit {
namespace {

using FactorKind = Factor::Kind;

struct Description {
  std::string_view name;
  int vector_rank, spinor_rank;
};

// In the order of Factor::Kind.
constexpr std::array<Description, 10> descriptions = {{{"Metric", 2, 0},
                                                       {"Epsilon", 4, 0},
                                                       {"Gamma", 1, 2},
                                                       {"Sigma", 2, 2},
                                                       {"Gamma5", 0, 2},
                                                       {"ProjM", 0, 2},
                                                       {"ProjP", 0, 2},
                                                       {"Identity", 0, 2},
                                                       {"C", 0, 2},
                                                       {"P", 1, 0}}};

const Description& describe(FactorKind kind) { return descriptions[static_cast<std::size_t>(kind)]; }

/// An index as the formula writes it, and whether it is a vector's. The two kinds may share a number.
using WrittenIndex = std::pair<int, bool>;

class Translator {
 public:
  explicit Translator(const Location& where) : where_(where) {}

  void bind(WrittenIndex written, int index) { indices_[written] = {index, 1}; }
  void bind_leg(int written, int place) { legs_[written] = place; }
  int fresh_index() { return next_summed_++; }
  void add(FactorKind kind, std::initializer_list<int> indices, int leg = 0) {
    Factor& factor = factors_.emplace_back(Factor{.kind = kind, .leg = static_cast<std::int16_t>(leg)});
    std::ranges::copy(indices, factor.indices.begin());
  }

  Monomial translate(const TensorProduct& product) {
    for (const NamedTensor& tensor : product.tensors) {
      if (!is_mass_factor(tensor)) add(tensor);
    }
    for (const auto& [written, use] : indices_) {
      if (use.count != 2)
        fail(fmt::format("its index {} doesn't fit the spins, or is not used twice", written.first));
    }
    return {canonical_factors(), product.factor};
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw UserError(where_, "this Lorentz structure is not supported: {}", cause);
  }

 private:
  struct Use {
    int index = 0, count = 0;
  };

  int index(int written, bool is_vector) {
    const auto [entry, fresh] = indices_.try_emplace({written, is_vector});
    if (fresh) entry->second.index = fresh_index();
    ++entry->second.count;
    return entry->second.index;
  }

  [[nodiscard]] int leg(int written) const {
    const auto found = legs_.find(written);
    if (found == legs_.end()) fail(fmt::format("there is no particle {} to take a momentum from", written));
    return found->second;
  }

  void add(const NamedTensor& tensor) {
    const std::vector<int>& written = tensor.indices;
    if (tensor.name == "P" && written.size() == 2)
      return add(FactorKind::momentum, {index(written[0], true)}, leg(written[1]));
    if (tensor.name == "PSlash" && written.size() == 3) {
      const int summed = fresh_index();
      add(FactorKind::momentum, {summed}, leg(written[2]));
      return add(FactorKind::gamma, {summed, index(written[0], false), index(written[1], false)});
    }
    const auto* const known = std::ranges::find(
        descriptions, tensor.name == "IdentityL" ? "Metric" : tensor.name, &Description::name);
    Factor factor{.kind = static_cast<FactorKind>(known - descriptions.begin())};
    if (known == descriptions.end() || factor.kind == FactorKind::momentum ||
        std::cmp_not_equal(written.size(), factor.rank())) {
      fail(fmt::format("{} can't have {} arguments", tensor.name, written.size()));
    }
    for (int k = 0; k < factor.rank(); ++k) {
      factor.indices[k] = static_cast<std::int16_t>(index(written[k], k < factor.vector_rank()));
      if (std::ranges::count(factor.indices, factor.indices[k]) > 1) fail(tensor.name + " repeats an index");
    }
    factors_.push_back(factor);
  }

  /// Sorts the factors and renumbers the summed indices, so that most equal products compare equal.
  std::vector<Factor> canonical_factors() {
    for (Factor& factor : factors_) {
      if (factor.kind == FactorKind::metric && factor.indices[0] > factor.indices[1]) {
        std::swap(factor.indices[0], factor.indices[1]);
      }
    }
    std::ranges::stable_sort(factors_, {}, [](Factor factor) {
      for (std::int16_t& index : factor.indices) index = std::min<std::int16_t>(index, Factor::first_summed);
      return factor;
    });
    std::map<int, std::int16_t> renumbered;
    for (Factor& factor : factors_) {
      for (std::int16_t& index : factor.indices) {
        if (index < Factor::first_summed) continue;
        index = renumbered.try_emplace(index, Factor::first_summed + renumbered.size()).first->second;
      }
    }
    return factors_;
  }

  const Location& where_;
  std::map<WrittenIndex, Use> indices_;
  std::map<int, int> legs_;
  std::vector<Factor> factors_;
  int next_summed_ = Factor::first_summed;
};

/// The spinor index at the other end of the chain of matrices that starts at `index`.
int chain_end(const TensorProduct& product, int index) {
  std::vector<std::pair<int, int>> matrices;
  for (const NamedTensor& tensor : product.tensors) {
    const auto* const known = std::ranges::find(descriptions, tensor.name, &Description::name);
    if (tensor.name == "PSlash") {
      matrices.emplace_back(tensor.indices[0], tensor.indices[1]);
    } else if (known != descriptions.end() && known->spinor_rank == 2) {
      matrices.emplace_back(tensor.indices[known->vector_rank], tensor.indices[known->vector_rank + 1]);
    }
  }
  for (;;) {
    const auto next =
        std::ranges::find_if(matrices, [&](auto m) { return m.first == index || m.second == index; });
    if (next == matrices.end()) return index;
    index = next->first == index ? next->second : next->first;
    matrices.erase(next);
  }
}

/// A structure of four or more fermions is written for its own pairing of them, not for (1,2)(3,4).
int pairing_sign(const TensorProduct& product, const std::vector<int>& fermions,
                 const Translator& translator) {
  std::vector<int> order;
  for (std::size_t k = 0; k < fermions.size(); k += 2) {
    const int partner = chain_end(product, fermions[k]);
    if ((std::ranges::find(fermions, partner) - fermions.begin()) % 2 == 0) {
      translator.fail("it pairs two incoming fermions of a vertex with several fermion lines");
    }
    order.insert(order.end(), {fermions[k], partner});
  }
  return sorting_sign(order);
}

}  // namespace

int Factor::rank() const { return describe(kind).vector_rank + describe(kind).spinor_rank; }
int Factor::vector_rank() const { return describe(kind).vector_rank; }

bool is_mass_factor(const NamedTensor& tensor) {
  return tensor.name == "Mass" || tensor.name == "PoleMass" || tensor.name == "OverMass2" ||
         tensor.name == "Width";
}

bool is_lorentz_tensor(const std::string& name) {
  return name == "PSlash" || name == "IdentityL" || is_mass_factor({name, {}}) ||
         std::ranges::count(descriptions, name, &Description::name) > 0;
}

std::vector<TensorProduct> expand_lorentz(const Expression& formula, const Location& where) {
  return multiply_out(formula, where, is_lorentz_tensor);
}

Monomial vertex_monomial(const TensorProduct& product, std::span<const Spin> spins,
                         std::span<const int> places, const Location& where) {
  Translator translator(where);
  std::vector<int> fermions;
  for (int leg = 1; std::cmp_less_equal(leg, spins.size()); ++leg) {
    const Spin spin = spins[leg - 1];
    const int own = 2 * places[leg - 1];
    translator.bind_leg(leg, places[leg - 1]);
    if (spin == Spin::vector) translator.bind({leg, true}, own);
    if (spin == Spin::vector_spinor) translator.bind({leg, true}, own + 1);
    if (spin == Spin::tensor) translator.bind({1000 + leg, true}, own);
    if (spin == Spin::tensor) translator.bind({2000 + leg, true}, own + 1);
    if (!is_fermion(spin)) continue;
    const bool is_row = fermions.size() % 2 == 1,
               is_result = std::cmp_equal(places[leg - 1] + 1, spins.size());
    fermions.push_back(leg);
    // A row operand is a column times C. The result of a column index is a row, which C turns into a column.
    const int index = is_row == is_result ? own : translator.fresh_index();
    if (is_row && !is_result) translator.add(FactorKind::conjugation, {own, index});
    if (!is_row && is_result) translator.add(FactorKind::conjugation, {index, own});
    translator.bind({leg, false}, index);
  }
  if (fermions.size() % 2 != 0) translator.fail("its vertex has an odd number of fermions");
  Monomial monomial = translator.translate(product);
  if (fermions.size() > 2) monomial.weight = monomial.weight * pairing_sign(product, fermions, translator);
  return monomial;
}

Monomial propagator_monomial(const TensorProduct& product, Spin spin, const Location& where) {
  Translator translator(where);
  translator.bind_leg(0, 1);
  if (is_fermion(spin)) {
    translator.bind({1, false}, 2);
    translator.bind({2, false}, 0);
  }
  if (spin == Spin::vector_spinor) {
    translator.bind({1, true}, 3);
    translator.bind({2, true}, 1);
  }
  for (int k = 0; !is_fermion(spin) && k < vector_indices(spin); ++k) {
    translator.bind({50 * k + 1, true}, k);
    translator.bind({50 * k + 2, true}, 2 + k);
  }
  Monomial monomial = translator.translate(product);
  for (const Factor& factor : monomial.factors) {
    if (factor.kind >= FactorKind::sigma && factor.kind != FactorKind::identity &&
        factor.kind != FactorKind::momentum) {
      translator.fail(fmt::format("{} in a propagator", describe(factor.kind).name));
    }
  }
  return monomial;
}

Monomial scalar_monomial(const TensorProduct& product, const std::map<int, int>& place_of_leg,
                         const Location& where) {
  Translator translator(where);
  for (const auto& [leg, place] : place_of_leg) translator.bind_leg(leg, place);
  return translator.translate(product);
}

std::string to_text(const Rule& rule) {
  const auto name = [&](int place) {
    return place == rule.operands() ? "*" : std::string(1, static_cast<char>('a' + place));
  };
  std::vector<std::string> terms;
  for (const Monomial& monomial : rule.monomials) {
    std::string term = monomial.weight.text();
    for (const Factor& factor : monomial.factors) {
      std::vector<std::string> arguments;
      for (const int index : std::span(factor.indices).first(factor.rank())) {
        arguments.push_back(index >= Factor::first_summed ? std::to_string(Factor::first_summed - index - 1)
                                                          : name(index / 2) + (index % 2 == 1 ? "'" : ""));
      }
      if (factor.kind == FactorKind::momentum) arguments.push_back(name(factor.leg));
      term += fmt::format(" {}({})", describe(factor.kind).name, fmt::join(arguments, ","));
    }
    terms.push_back(term);
  }
  if (rule.form_factor.empty()) return fmt::format("{}", fmt::join(terms, " + "));
  return fmt::format("({}) times a form factor of {} steps", fmt::join(terms, " + "),
                     rule.form_factor.size());
}

}  // namespace feynjit
