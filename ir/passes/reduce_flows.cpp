#include "ir/passes/reduce_flows.h"

#include <algorithm>
#include <numeric>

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

  /// `columns` gives each flow its place in a row, or -1 to leave it out.
  FormalAmplitudes(const Currents& currents, const std::vector<int>& columns)
      : currents_(currents), width_(std::ranges::max(columns) + 1) {
    for (int id = 0; const Current& current : currents.currents) {
      const bool is_external = current.terms.empty();
      own_variables_.push_back(
          variable({is_external ? 0 : 1, is_external ? id : current.line, static_cast<int>(current.legs)}));
      for (const Term& term : current.terms) {
        steps_.push_back({vertex_of(term), static_cast<int>(term.operands.size())});
        operands_.insert(operands_.end(), term.operands.begin(), term.operands.end());
      }
      term_counts_.push_back(static_cast<int>(current.terms.size()));
      ++id;
    }
    for (const std::vector<Amplitude>& group : currents.groups) {
      for (const Amplitude& amplitude : group) add_products(amplitude, columns[amplitude.flow]);
    }
  }

  /// At a new random point: a row for each order class and sector.
  std::vector<Row> sample() {
    Row variables(variables_.size()), vertices, values;
    for (Residue& value : variables) value = Residue::random(generator_);
    for (const Vertex& vertex : vertices_) {
      Residue sum;
      for (const auto& [id, weight] : vertex.monomials) sum = sum + weight * variables[id];
      vertices.push_back(sum * variables[vertex.constant]);
    }
    const Step* step = steps_.data();
    const int* operand = operands_.data();
    for (const int terms : term_counts_) {
      std::uint64_t sum = terms == 0 ? 1 : 0;
      for (const Step* end = step + terms; step != end; ++step) {
        Residue product = vertices[step->vertex];
        for (int k = 0; k < step->operands; ++k) product = product * values[*operand++];
        sum += product.residue;
      }
      values.push_back(Residue::of(static_cast<std::int64_t>(sum)) *
                       variables[own_variables_[values.size()]]);
    }
    std::vector<Row> rows(rows_.size(), Row(width_));
    for (const auto& [row, column, variable, pivot, rest, factor] : products_)
      rows[row][column] = rows[row][column] + factor * variables[variable] * values[pivot] * values[rest];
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
    int vertex, operands;
  };
  struct FormalProduct {
    int row, column, variable, pivot, rest;
    Residue factor;
  };

  int variable(std::vector<int> key) { return variables_.intern(std::move(key)); }

  void add_products(const Amplitude& amplitude, int column) {
    if (column < 0) return;
    const int row = rows_.intern({amplitude.order_class, amplitude.sector});
    for (const Product& product : amplitude.products) {
      const auto legs = static_cast<int>(currents_.currents[product.pivot].legs);
      products_.push_back({row, column, variable({2, legs, product.strong_power}), product.pivot,
                           product.rest, residue_of(product.factor)});
    }
  }

  int vertex_of(const Term& term) {
    const WeightedRule& action = term.action;
    std::vector<int> key = {3, action.rule, action.coefficient.constant, action.strong_power};
    for (const int operand : term.operands) key.push_back(static_cast<int>(currents_.currents[operand].legs));
    const Residue factor = residue_of(action.coefficient.factor);
    const int id = vertex_keys_.intern({key, {static_cast<int>(factor.residue)}});
    if (std::cmp_less(id, vertices_.size())) return id;
    Vertex& vertex =
        vertices_.emplace_back(Vertex{variable({4, action.coefficient.constant, action.strong_power})});
    key[2] = key[3] = 0;
    for (const Monomial& monomial : currents_.rules[action.rule].monomials) {
      const Rule& rule = currents_.rules[action.rule];
      key[1] = structures_.intern({rule.spins, {{monomial.factors, 1}}, rule.form_factor});
      vertex.monomials.emplace_back(variable(key), factor * residue_of(monomial.weight));
    }
    return id;
  }

  const Currents& currents_;
  std::size_t width_;
  Residue unit_ = Residue::root_of_minus_one();
  std::mt19937 generator_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): plans must repeat
  Interner<std::vector<int>> variables_;
  Interner<std::array<std::vector<int>, 2>> vertex_keys_;
  Interner<Rule> structures_;
  std::vector<Vertex> vertices_;
  Interner<std::array<int, 2>> rows_;
  // Flat copies of the currents, which hundreds of samples run through.
  std::vector<int> own_variables_, term_counts_, operands_;
  std::vector<Step> steps_;
  std::vector<FormalProduct> products_;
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

/// The columns that are not zero, in classes that are equal up to a sign.
struct Repeats {
  std::vector<std::size_t> firsts;
  std::vector<std::vector<std::pair<std::size_t, int>>> copies;  // of each first one, itself among them
};

Repeats find_repeats(const Currents& currents, const std::vector<int>& columns) {
  // Two points, since among thousands of columns two may agree at one by chance.
  FormalAmplitudes<first_prime> amplitudes(currents, columns);
  std::vector<Echelon::Row> rows = amplitudes.sample();
  std::ranges::move(amplitudes.sample(), std::back_inserter(rows));
  Repeats repeats;
  std::map<std::vector<std::uint32_t>, std::pair<std::size_t, int>> known;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    std::vector<std::uint32_t> entries, opposite;
    for (const Echelon::Row& row : rows) {
      entries.push_back(row[column].residue);
      opposite.push_back((-row[column]).residue);
    }
    if (entries == opposite) continue;
    if (known.try_emplace(entries, repeats.firsts.size(), 1).second) {
      known.try_emplace(opposite, repeats.firsts.size(), -1);
      repeats.firsts.push_back(column);
      repeats.copies.emplace_back();
    }
    const auto [first, sign] = known[entries];
    repeats.copies[first].emplace_back(column, sign);
  }
  return repeats;
}

std::optional<Relations> find_relations(const Currents& currents, const std::vector<int>& columns) {
  // A basis that is nearly as large isn't worth its denser matrix, and the search is cubic.
  constexpr std::size_t most_rows = 720;
  const std::size_t limit = std::min(most_rows, columns.size() * 5 / 6);
  const auto [firsts, copies] = find_repeats(currents, columns);
  // So many flows shrink to the limit only with relations that show at once, and a vain search takes seconds.
  if (columns.size() > 2 * most_rows && firsts.size() > columns.size() * 3 / 4) return std::nullopt;
  std::vector<int> places(columns.size(), -1), fewer;
  for (int place = 0; const std::size_t column : firsts) places[column] = place++;
  fewer.reserve(columns.size());
  for (const int column : columns) fewer.push_back(places[column]);
  FormalAmplitudes<first_prime> amplitudes(currents, fewer);
  Echelon echelon;
  for (bool grows = true; grows;) {
    grows = false;
    for (Echelon::Row& row : amplitudes.sample()) grows = echelon.add(std::move(row)) || grows;
    if (echelon.rank() > limit) return std::nullopt;
  }
  Relations relations;
  for (const auto& [first, row] : echelon.reduced()) {
    auto& weights = relations[firsts[first]];
    for (std::size_t place = first; place < row.size(); ++place) {
      if (row[place].is_zero()) continue;
      const std::optional<Number> weight = row[place].as_fraction();
      if (!weight) return std::nullopt;
      for (const auto& [column, sign] : copies[place]) weights.emplace_back(column, *weight * sign);
    }
    std::ranges::sort(weights);
  }
  return relations;
}

/// With another prime, which also shows whether the fractions are the true ones.
bool confirms(const Relations& relations, const Currents& currents, const std::vector<int>& columns) {
  FormalAmplitudes<second_prime> amplitudes(currents, columns);
  for (const auto& row : amplitudes.sample()) {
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
