#include "ir/passes/reduce_flows.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "ir/algebra/modular.h"
#include "ir/passes/prune_currents.h"

namespace feynjit {
namespace {

/// The amplitudes with a random number in place of each external state, propagator, constant and Lorentz
/// monomial. Trees that differ keep different products of those, so a linear relation that holds here holds
/// for any kinematics and parameters.
template <std::uint32_t prime>
class FormalAmplitudes {
 public:
  using Residue = Modular<prime>;
  using Row = std::vector<Residue>;

  /// `columns` gives each flow its place in a row.
  FormalAmplitudes(const Currents& currents, const std::vector<int>& columns)
      : currents_(currents), columns_(columns) {
    for (int id = 0; const Current& current : currents.currents) {
      const bool is_external = current.terms.empty();
      own_variables_.push_back(
          variable({is_external ? 0 : 1, is_external ? id : current.line, static_cast<int>(current.legs)}));
      for (const Term& term : current.terms)
        steps_.push_back({vertex_of(term), residue_of(term.action.coefficient.factor)});
      ++id;
    }
    for_each_product([&](const Amplitude&, const Product& product) {
      const auto legs = static_cast<int>(currents.currents[product.pivot].legs);
      steps_.push_back({variable({2, legs, product.strong_power}), residue_of(product.factor)});
    });
  }

  /// At a new random point: a row for each order class and sector.
  std::map<std::pair<int, int>, Row> sample() {
    Row variables(variables_.size()), vertices, values;
    for (Residue& value : variables) value = Residue::random(generator_);
    for (const Vertex& vertex : vertices_) {
      Residue sum;
      for (const auto& [id, weight] : vertex.monomials) sum = sum + weight * variables[id];
      vertices.push_back(sum * variables[vertex.constant]);
    }
    auto step = steps_.begin();
    for (const Current& current : currents_.currents) {
      Residue sum{current.terms.empty() ? 1U : 0U};
      for (const Term& term : current.terms) {
        Residue product = step->factor * vertices[step->source];
        ++step;
        for (const int operand : term.operands) product = product * values[operand];
        sum = sum + product;
      }
      values.push_back(sum * variables[own_variables_[values.size()]]);
    }
    std::map<std::pair<int, int>, Row> rows;
    for_each_product([&](const Amplitude& amplitude, const Product& product) {
      Residue& sum = rows.try_emplace({amplitude.order_class, amplitude.sector}, columns_.size())
                         .first->second[columns_[amplitude.flow]];
      sum = sum + step->factor * variables[step->source] * values[product.pivot] * values[product.rest];
      ++step;
    });
    return rows;
  }

  [[nodiscard]] Residue residue_of(const Number& number) const {
    return Residue::of_real_part(number) + unit_ * Residue::of_real_part(number.imag());
  }

 private:
  struct Vertex {
    int constant = 0;
    std::vector<std::pair<int, Residue>> monomials;
  };
  struct Step {
    int source;  // a term's vertex, or a product's variable
    Residue factor;
  };

  int variable(std::vector<int> key) { return variables_.intern(std::move(key)); }

  void for_each_product(const auto& visit) const {
    for (const std::vector<Amplitude>& group : currents_.groups) {
      for (const Amplitude& amplitude : group) {
        for (const Product& product : amplitude.products) visit(amplitude, product);
      }
    }
  }

  int vertex_of(const Term& term) {
    const WeightedRule& action = term.action;
    std::vector<int> key = {3, action.rule, action.coefficient.constant, action.strong_power};
    for (const int operand : term.operands) key.push_back(static_cast<int>(currents_.currents[operand].legs));
    const int id = vertex_keys_.intern(key);
    if (std::cmp_less(id, vertices_.size())) return id;
    Vertex& vertex =
        vertices_.emplace_back(Vertex{variable({4, action.coefficient.constant, action.strong_power})});
    key[2] = key[3] = 0;
    for (const Monomial& monomial : currents_.rules[action.rule].monomials) {
      const Rule& rule = currents_.rules[action.rule];
      key[1] = structures_.intern({rule.spins, {{monomial.factors, 1}}, rule.form_factor});
      vertex.monomials.emplace_back(variable(key), residue_of(monomial.weight));
    }
    return id;
  }

  const Currents& currents_;
  const std::vector<int>& columns_;
  Residue unit_ = Residue::root_of_minus_one();
  std::mt19937 generator_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): plans must repeat
  Interner<std::vector<int>> variables_, vertex_keys_;
  Interner<Rule> structures_;
  std::vector<Vertex> vertices_;
  std::vector<int> own_variables_;
  std::vector<Step> steps_;
};

/// Rows in echelon form, each by its first column, where it has a 1.
class Echelon {
 public:
  using Residue = Modular<first_prime>;
  using Row = std::vector<Residue>;

  /// False if the row is a combination of those before it.
  bool add(Row row) {
    eliminate(row, rows_.begin());
    const auto first = std::ranges::find_if(row, [](Residue entry) { return !entry.is_zero(); });
    if (first == row.end()) return false;
    const std::size_t column = first - row.begin();
    const Residue scale = first->inverse();
    for (Residue& entry : row) entry = entry * scale;
    rows_.emplace(column, std::move(row));
    return true;
  }

  [[nodiscard]] std::size_t rank() const { return rows_.size(); }

  /// Each row then has zeros in the first columns of the others.
  const std::map<std::size_t, Row>& reduced() {
    for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) eliminate(row->second, row.base());
    return rows_;
  }

 private:
  void eliminate(Row& row, std::map<std::size_t, Row>::const_iterator next) const {
    constexpr int products_that_fit = 16;
    std::vector<std::uint64_t> sums(row.size());
    std::ranges::transform(row, sums.begin(), &Residue::residue);
    for (int products = 0; next != rows_.end(); ++next) {
      const std::uint64_t factor =
          (-Residue{static_cast<std::uint32_t>(sums[next->first] % first_prime)}).residue;
      if (factor == 0) continue;
      const Residue* other = next->second.data();
#pragma GCC unroll 8
      for (std::size_t k = next->first; k < sums.size(); ++k) sums[k] += factor * other[k].residue;
      if (++products % products_that_fit != 0) continue;
      for (std::uint64_t& sum : sums) sum %= first_prime;
    }
    for (std::size_t k = 0; k < row.size(); ++k) row[k] = {static_cast<std::uint32_t>(sums[k] % first_prime)};
  }

  std::map<std::size_t, Row> rows_;
};

/// For each column that stays, its weight in each column.
using Relations = std::map<std::size_t, std::vector<std::pair<std::size_t, Number>>>;

/// Whether a quarter of the flows are zero or repeat another, up to a sign.
bool has_many_repeats(const Echelon::Row& row) {
  std::set<std::uint32_t> squares;
  for (const Echelon::Residue entry : row) squares.insert((entry * entry).residue);
  return squares.size() <= row.size() * 3 / 4;
}

std::optional<Relations> find_relations(const Currents& currents, const std::vector<int>& columns) {
  // A basis that is nearly as large isn't worth its denser matrix, and the search is cubic.
  constexpr std::size_t most_rows = 720;
  const std::size_t limit = std::min(most_rows, columns.size() * 5 / 6);
  FormalAmplitudes<first_prime> amplitudes(currents, columns);
  // So many flows shrink to the limit only with relations that show at once, and a vain search takes seconds.
  if (columns.size() > 2 * most_rows &&
      !std::ranges::all_of(amplitudes.sample(), [](const auto& row) { return has_many_repeats(row.second); }))
    return std::nullopt;
  Echelon echelon;
  for (bool grows = true; grows;) {
    grows = false;
    for (auto& [key, row] : amplitudes.sample()) grows = echelon.add(std::move(row)) || grows;
    if (echelon.rank() > limit) return std::nullopt;
  }
  Relations relations;
  for (const auto& [first, row] : echelon.reduced()) {
    for (std::size_t column = first; column < row.size(); ++column) {
      if (row[column].is_zero()) continue;
      const std::optional<Number> weight = row[column].as_fraction();
      if (!weight) return std::nullopt;
      relations[first].emplace_back(column, *weight);
    }
  }
  return relations;
}

/// With another prime, which also shows whether the fractions are the true ones.
bool confirms(const Relations& relations, const Currents& currents, const std::vector<int>& columns) {
  FormalAmplitudes<second_prime> amplitudes(currents, columns);
  for (const auto& [key, row] : amplitudes.sample()) {
    std::vector<Modular<second_prime>> rebuilt(row.size());
    for (const auto& [first, weights] : relations) {
      for (const auto& [column, weight] : weights)
        rebuilt[column] = rebuilt[column] + amplitudes.residue_of(weight) * row[first];
    }
    if (rebuilt != row) return false;
  }
  return true;
}

}  // namespace

void reduce_flows(Currents& currents) {
  // The first flows in this order have the first two legs as neighbours, so swaps of the others keep the
  // basis.
  std::vector<int> order(currents.flows.size()), columns(order.size());
  if (order.size() < 2) return;
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int flow) -> const ColourFlow& { return currents.flows[flow]; });
  for (int column = 0; const int flow : order) columns[flow] = column++;
  const std::optional<Relations> relations = find_relations(currents, columns);
  if (!relations || relations->empty() || !confirms(*relations, currents, columns)) return;

  std::vector<int> new_numbers(order.size(), -1);
  std::vector<ColourFlow> kept;
  for (const auto& [first, weights] : *relations) {
    new_numbers[order[first]] = static_cast<int>(kept.size());
    kept.push_back(currents.flows[order[first]]);
    ColourSumOfFlows& tensor = currents.tensors.emplace_back();
    for (const auto& [column, weight] : weights) tensor.push_back({currents.flows[order[column]], weight});
  }
  currents.flows = std::move(kept);
  for (std::vector<Amplitude>& group : currents.groups) {
    for (Amplitude& amplitude : group) amplitude.flow = new_numbers[amplitude.flow];
    std::erase_if(group, [](const Amplitude& amplitude) { return amplitude.flow < 0; });
  }
  prune_currents(currents);
}

}  // namespace feynjit
