#include "ir/passes/fold_mirror.h"

#include <algorithm>

#include "ir/algebra/memo.h"
#include "ir/passes/find_mirror.h"
#include "ir/passes/prune_currents.h"
#include "ir/passes/split_widths.h"

namespace feynjit {
namespace {

/// Makes copies of currents in which exchanges are replaced, or left out.
class Substitution {
 public:
  static constexpr int nothing = -1;

  explicit Substitution(Currents& currents) : currents_(currents) {}

  /// A scalar that stands for `pair[0]` and the conjugate of `pair[1]`, after the rotation that `lead`
  /// decides.
  int turned(const MirroredExchange& lead, const MirroredExchange& pair, Line::Turn turn) {
    Line line{.turn = turn};
    for (const MirroredExchange& each : {lead, pair}) {
      line.poles.push_back(currents_.lines[currents_.currents[each.own].line]);
      Line& image = line.poles.emplace_back(currents_.lines[currents_.currents[each.image].line]);
      image.residue.factor = each.factor;
    }
    Current current = currents_.currents[pair.own];
    current.line = currents_.number_of(line);
    return intern(current);
  }

  /// `copies` begins with the exchanges, and gains the currents that have been seen.
  std::vector<Product> apply(const std::vector<Product>& products, std::map<int, int>& copies) {
    std::vector<Product> kept;
    for (Product product : products) {
      product.pivot = copy(product.pivot, copies);
      product.rest = copy(product.rest, copies);
      if (product.pivot != nothing && product.rest != nothing) kept.push_back(product);
    }
    return kept;
  }

 private:
  int copy(int id, std::map<int, int>& copies) {
    return memoised(copies, id, [&] {
      Current current = currents_.currents[id];
      for (Term& term : current.terms) {
        for (int& operand : term.operands) operand = copy(operand, copies);
      }
      if (current.terms == currents_.currents[id].terms) return id;
      std::erase_if(current.terms,
                    [](const Term& term) { return std::ranges::count(term.operands, nothing) > 0; });
      return current.terms.empty() ? nothing : intern(current);
    });
  }

  int intern(const Current& current) {
    const int index = made_.intern(current);
    if (std::cmp_equal(first_ + index, currents_.currents.size())) currents_.currents.push_back(current);
    return first_ + index;
  }

  Currents& currents_;
  int first_ = static_cast<int>(currents_.currents.size());
  Interner<Current> made_;
};

/// The sectors in which `leg` is left-handed stay. `make(products, sector, is_image)` gives the new products
/// of such a sector's amplitude, or those that take the place of its image's.
void refill_sectors(Currents& currents, const Mirror& mirror, int leg, const auto& make) {
  for (std::vector<Amplitude>& group : currents.groups) {
    std::vector<Amplitude> kept;
    for (const Amplitude& amplitude : group) {
      if (contains(currents.sectors[amplitude.sector], leg)) continue;
      for (const int sector : {amplitude.sector, mirror[amplitude.sector].image}) {
        std::vector<Product> products = make(amplitude.products, sector, sector != amplitude.sector);
        if (!products.empty())
          kept.push_back({amplitude.order_class, amplitude.flow, sector, std::move(products)});
      }
    }
    group = std::move(kept);
  }
  prune_currents(currents);
}

/// |E + i O|^2 + |E - i O|^2 is twice |E|^2 + |O|^2.
Currents with_widths_split(Currents currents, const WidthSplit& split, const Mirror& mirror, int leg) {
  currents.multiplicity *= 2;
  refill_sectors(currents, mirror, leg,
                 [&](const std::vector<Product>& products, int /*sector*/, bool is_image) {
                   return is_image ? split.odd(products) : split.even(products);
                 });
  return currents;
}

Currents with_exchanges_rotated(Currents currents, const Mirror& mirror, int leg) {
  const auto stays = [&](int sector) { return !contains(currents.sectors[sector], leg); };
  // Rotating by the exchange that most sectors have lets them share the most.
  std::map<int, int> uses;
  for (int sector = 0; std::cmp_less(sector, mirror.size()); ++sector) {
    for (const MirroredExchange& exchange : mirror[sector].exchanges)
      uses[exchange.own] += stays(sector) ? 1 : 0;
  }
  Substitution substitution(currents);
  std::vector<std::map<int, int>> copies(mirror.size());
  for (int sector = 0; std::cmp_less(sector, mirror.size()); ++sector) {
    const auto& [image, exchanges] = mirror[sector];
    if (!stays(sector)) continue;
    const MirroredExchange lead =
        std::ranges::max(exchanges, {}, [&](const auto& each) { return uses[each.own]; });
    for (const MirroredExchange& each : exchanges) {
      copies[sector][each.own] = substitution.turned(lead, each, Line::Turn::first);
      copies[image][each.own] =
          each.own == lead.own ? Substitution::nothing : substitution.turned(lead, each, Line::Turn::second);
    }
  }
  refill_sectors(currents, mirror, leg,
                 [&](const std::vector<Product>& products, int sector, bool /*is_image*/) {
                   return substitution.apply(products, copies[sector]);
                 });
  return currents;
}

/// In calls, each of which takes some tens of operations.
double work_in(const Currents& currents) {
  auto calls = static_cast<double>(currents.least_operations()) / 3;
  for (const Current& current : currents.currents)
    calls += static_cast<double>(currents.state_count(current.legs) * (current.terms.size() + 1));
  return calls;
}

/// Without massless fermions, the mirror pairs the states of a massive one.
void keep_half_of_the_states(Currents& currents) {
  const int leg = std::countr_zero(currents.fermions);
  currents.states[leg] /= 2;
  currents.multiplicity *= 2;
  for (Current& current : currents.currents) {
    if (current.legs == only(leg)) current.external.helicities.resize(currents.states[leg]);
  }
}

}  // namespace

void fold_mirror(Currents& currents, bool may_split_lines) {
  if (currents.fermions == 0) return;
  Currents halved = currents;
  const WidthSplit split(halved);
  if (!split.is_linear() || (split.has_widths() && !may_split_lines)) return;
  const std::optional<Mirror> mirror = find_mirror(currents);
  if (!mirror) return;
  const bool has_exchanges = !mirror->front().exchanges.empty();
  const LegSet reversed = currents.sectors[0] ^ currents.sectors[mirror->front().image];
  if (reversed == 0 && !split.has_widths()) return keep_half_of_the_states(currents);
  std::optional<Currents> best;
  double least = work_in(currents);
  for (const int leg : members(reversed)) {
    Currents folded = has_exchanges ? with_exchanges_rotated(currents, *mirror, leg)
                                    : with_widths_split(halved, split, *mirror, leg);
    if (const double work = work_in(folded); work < least) {
      least = work;
      best = std::move(folded);
    }
  }
  if (best) currents = std::move(*best);
}

}  // namespace feynjit
