#include "ir/passes/join_exchanges.h"

#include <algorithm>
#include <set>

#include "ir/algebra/memo.h"
#include "ir/passes/probe.h"
#include "ir/passes/prune_currents.h"

namespace feynjit {
namespace {

/// What each line's inverse denominator is multiplied by.
using Residues = std::map<int, Polynomial>;

void add_residues(Residues& sum, const Residues& residues, const Polynomial& factor) {
  for (const auto& [line, residue] : residues) add_product(sum[line], residue, factor);
}

bool has_factor(const Monomial& monomial, Factor::Kind kind, std::optional<int> index = {}) {
  return std::ranges::any_of(monomial.factors, [&](const Factor& factor) {
    return factor.kind == kind && factor.indices[0] == index.value_or(factor.indices[0]);
  });
}

class ExchangeJoiner {
 public:
  explicit ExchangeJoiner(Currents& currents) : currents_(currents), probe_(currents) {}

  /// False if nothing has changed.
  bool run() && {
    std::map<LegSet, std::map<int, Exchange>> by_legs;
    for (int id = 0; std::cmp_less(id, currents_.currents.size()); ++id) {
      if (std::optional<Exchange> exchange = as_exchange(id))
        by_legs[currents_.currents[id].legs].emplace(id, std::move(*exchange));
    }
    std::erase_if(by_legs, [this](const auto& entry) { return !is_worth_joining(entry.second); });
    for (auto& [legs, exchanges] : by_legs) {
      exchanges_ = std::move(exchanges);
      for (std::vector<Amplitude>& group : currents_.groups) {
        for (Amplitude& amplitude : group) join_products(amplitude.products);
      }
      for (std::size_t id = 0; id < currents_.currents.size(); ++id) join_terms(id);
    }
    return !by_legs.empty();
  }

 private:
  /// A current that is a bare one times a scalar.
  struct Exchange {
    int bare = 0;
    Residues residues;
  };
  /// Terms in which the bare current stands for the exchange, and the scalar of each.
  struct Collected {
    struct Key {
      int bare;
      Term term;

      bool operator==(const Key&) const = default;
      [[nodiscard]] std::size_t hash() const { return hash_of(bare, term); }
    };
    Interner<Key> terms;
    std::vector<Residues> residues;

    void add(int bare, Term term, const Residues& more, const Polynomial& factor) {
      const std::size_t index = terms.intern({bare, std::move(term)});
      residues.resize(terms.size());
      add_residues(residues[index], more, factor);
    }
  };

  [[nodiscard]] bool is_chiral_leg(int id) const {
    const Current& leg = currents_.currents[id];
    const auto has = [&leg](int k) { return leg.shape.has(k, false) || leg.shape.has(k, true); };
    return leg.terms.empty() && leg.spin == Spin::spinor && leg.mass.factor.is_zero() &&
           (has(0) || has(1)) != (has(2) || has(3));
  }

  /// Of the metric, if the rest of the numerator vanishes on a conserved current.
  [[nodiscard]] std::optional<Polynomial> transverse_numerator(const Line& line) const {
    Polynomial sum;
    for (const WeightedRule& part : line.numerator) {
      for (const Monomial& monomial : currents_.rules[part.rule].monomials) {
        if (has_factor(monomial, Factor::Kind::momentum, 0)) continue;
        if (!currents_.rules[part.rule].form_factor.empty()) return std::nullopt;
        if (monomial.factors.size() != 1 || !has_factor(monomial, Factor::Kind::metric)) return std::nullopt;
        add_product(sum, currents_.constants.polynomial(part.coefficient), {{{}, monomial.weight}});
      }
    }
    return sum.empty() ? std::nullopt : std::optional(sum);
  }

  std::optional<Exchange> as_exchange(int id) {
    const Current current = currents_.currents[id];  // a copy, since the list grows
    if (current.spin != Spin::vector || current.shape != any_vector_ || current.line < 0 ||
        std::popcount(current.legs) != 2)
      return std::nullopt;
    const std::optional<Polynomial> numerator = transverse_numerator(currents_.lines[current.line]);
    if (!numerator) return std::nullopt;
    Exchange exchange{.bare = -1};
    for (Term term : current.terms) {
      const auto has_momentum = [](const Monomial& m) { return has_factor(m, Factor::Kind::momentum); };
      if (term.action.strong_power != 0 || !is_chiral_leg(term.operands[0]) ||
          !is_chiral_leg(term.operands[1]) ||
          std::ranges::any_of(currents_.rules[term.action.rule].monomials, has_momentum))
        return std::nullopt;
      add_product(exchange.residues[current.line], take_out_coefficient(term), *numerator);
      const int bare = intern({.legs = current.legs,
                               .spin = Spin::vector,
                               .terms = {term},
                               .sum_shape = any_vector_,
                               .shape = any_vector_});
      if (std::exchange(exchange.bare, bare) >= 0 && exchange.bare != bare) return std::nullopt;
    }
    return exchange;
  }

  /// A lone boson without a width has nothing to gain.
  [[nodiscard]] bool is_worth_joining(const std::map<int, Exchange>& exchanges) const {
    std::set<int> lines;
    for (const auto& [id, exchange] : exchanges) lines.insert(currents_.currents[id].line);
    const auto has_width = [this](const WeightedRule& part) {
      return currents_.constants.parts(part.coefficient).im;
    };
    return lines.size() > 1 || std::ranges::any_of(currents_.lines[*lines.begin()].denominator, has_width);
  }

  /// Leaves the term with the first rule that does the same to its operands, up to a factor.
  Polynomial take_out_coefficient(Term& term) {
    const std::vector<Shape> shapes = currents_.shapes_of(term.operands);
    const auto [rule, ratio] = memoised(equivalents_, {term.action.rule, shapes}, [&] {
      const std::vector<Spin>& spins = currents_.rules[term.action.rule].spins;
      std::vector<ProbeField> fields;
      for (std::size_t k = 0; k < shapes.size(); ++k)
        fields.push_back(probe_.random_field(spins[k], shapes[k]));
      std::vector<const ProbeField*> operands;
      for (const ProbeField& field : fields) operands.push_back(&field);
      const ProbeField own = probe_.apply_rule(term, operands);
      for (Term other{{}, term.operands}; other.action.rule < term.action.rule; ++other.action.rule) {
        if (currents_.rules[other.action.rule].spins != spins) continue;
        if (const auto found = exact_ratio(own, probe_.apply_rule(other, operands)))
          return std::pair(other.action.rule, *found);
      }
      return std::pair(term.action.rule, Number(1));
    });
    term.action.rule = rule;
    const Coefficient coefficient = std::exchange(term.action.coefficient, {});
    return currents_.constants.polynomial({coefficient.constant, coefficient.factor * ratio});
  }

  int intern(const Current& current) {
    const std::size_t index = made_.intern(current);
    if (index == made_numbers_.size()) {
      made_numbers_.push_back(static_cast<int>(currents_.currents.size()));
      currents_.currents.push_back(current);
    }
    return made_numbers_[index];
  }

  /// The bare current with these poles, and an exact factor. None if they cancel.
  std::optional<std::pair<int, Number>> joined(int bare, const Residues& residues) {
    Line sum;
    for (const auto& [line, residue] : residues) {
      const Coefficient coefficient = currents_.constants.add(residue);
      if (coefficient.factor.is_zero()) continue;
      sum.poles.push_back(currents_.lines[line]);
      sum.poles.back().numerator.clear();
      sum.poles.back().residue = coefficient;
    }
    if (sum.poles.empty()) return std::nullopt;
    const Number factor = sum.poles[0].residue.factor;
    for (Line& pole : sum.poles) pole.residue.factor = pole.residue.factor / factor;
    Current current = currents_.currents[bare];
    current.line = currents_.number_of(sum);
    return std::pair(intern(current), factor);
  }

  void join_terms(std::size_t id) {
    const auto is_exchange = [this](int operand) { return exchanges_.contains(operand); };
    std::vector<Term> terms;
    Collected collected;
    for (Term term : currents_.currents[id].terms) {
      const auto operand = std::ranges::find_if(term.operands, is_exchange);
      if (operand == term.operands.end()) {
        terms.push_back(std::move(term));
        continue;
      }
      const Exchange& exchange = exchanges_.at(std::exchange(*operand, exchanges_.at(*operand).bare));
      const Polynomial coefficient = take_out_coefficient(term);
      collected.add(exchange.bare, std::move(term), exchange.residues, coefficient);
    }
    if (collected.residues.empty()) return;
    for (int k = 0; k < collected.terms.size(); ++k) {
      auto [bare, term] = collected.terms[k];
      const auto exchange = joined(bare, collected.residues[k]);
      if (!exchange) continue;
      std::ranges::replace(term.operands, bare, exchange->first);
      term.action.coefficient.factor = exchange->second;
      terms.push_back(std::move(term));
    }
    // A current without terms would pass for an external one.
    if (!terms.empty()) currents_.currents[id].terms = std::move(terms);
  }

  /// The couplings on the far side of an exchange that is a pivot lie in the terms of the rest.
  void join_products(std::vector<Product>& products) {
    std::vector<Product> others;
    Collected collected;
    Shape shape;
    for (const Product& product : products) {
      if (!exchanges_.contains(product.pivot)) {
        others.push_back(product);
        continue;
      }
      const Exchange& exchange = exchanges_.at(product.pivot);
      shape = shape | currents_.currents[product.rest].shape;
      for (Term term : currents_.currents[product.rest].terms) {
        term.action.coefficient.factor = term.action.coefficient.factor * product.factor;
        term.action.strong_power += product.strong_power;
        const Polynomial coefficient = take_out_coefficient(term);
        collected.add(exchange.bare, std::move(term), exchange.residues, coefficient);
      }
    }
    std::map<int, std::vector<Term>> rests;  // by pivot
    for (int k = 0; k < collected.terms.size(); ++k) {
      auto [bare, term] = collected.terms[k];
      const auto exchange = joined(bare, collected.residues[k]);
      if (!exchange) continue;
      term.action.coefficient.factor = exchange->second;
      rests[exchange->first].push_back(std::move(term));
    }
    if (others.size() + rests.size() > products.size() + 1) return;
    for (auto& [pivot, terms] : rests) {
      const Number factor = terms[0].action.coefficient.factor;
      const int power = std::ranges::min(terms, {}, [](const Term& t) {
                          return t.action.strong_power;
                        }).action.strong_power;
      for (Term& term : terms) {
        term.action.coefficient.factor = term.action.coefficient.factor / factor;
        term.action.strong_power -= power;
      }
      const LegSet legs =
          first_legs(static_cast<int>(currents_.legs.size())) ^ currents_.currents[pivot].legs;
      const Shape any = shape.times({true, true});
      others.push_back({pivot,
                        intern({.legs = legs,
                                .spin = Spin::vector,
                                .terms = std::move(terms),
                                .sum_shape = any,
                                .shape = any}),
                        factor, power});
    }
    products = std::move(others);
  }

  const Shape any_vector_ = Shape().with_real_parts(4).times({true, true});
  Currents& currents_;
  Probe probe_;
  std::map<int, Exchange> exchanges_;  // of the pair of legs at hand, by current
  std::map<std::pair<int, std::vector<Shape>>, std::pair<int, Number>> equivalents_;
  Interner<Current> made_;
  std::vector<int> made_numbers_;
};

}  // namespace

void join_exchanges(Currents& currents) {
  if (ExchangeJoiner(currents).run()) prune_currents(currents);
}

}  // namespace feynjit
