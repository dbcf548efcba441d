#include "ir/passes/find_mirror.h"

#include <algorithm>
#include <set>

#include "ir/passes/probe.h"
#include "ir/program/apply_rule.h"

namespace feynjit {
namespace {

/// A field for each current. An empty one is zero.
using Fields = std::vector<ProbeField>;

ProbeField conjugated(ProbeField field) {
  for (ProbeNumber& entry : field) entry = entry.conjugate();
  return field;
}

/// It turns the spinor of each helicity into that of the other, up to a sign, and keeps a real polarisation.
ProbeField mirrored(const ProbeField& field, Spin spin) {
  ProbeField image = conjugated(field);
  for (std::size_t k = 0; is_fermion(spin) && k < image.size(); ++k)
    image[k] = (k % 2 == 0 ? field[k ^ 3] : -field[k ^ 3]).conjugate();
  return image;
}

bool is_zero(const ProbeField& field) { return std::ranges::all_of(field, &ProbeNumber::is_zero); }

class MirrorSearch {
 public:
  explicit MirrorSearch(const Currents& currents) : currents_(currents), probe_(currents) {
    for (int id = 0; std::cmp_less(id, currents.currents.size()); ++id) {
      if (is_exchange(currents.currents[id])) exchanges_.push_back(id);
    }
    for (int leg = 0; std::cmp_less(leg, currents.legs.size()); ++leg)
      chiral_legs_ |= contains(currents.fermions, leg) && currents.states[leg] == 1 ? only(leg) : 0;
  }

  std::optional<Mirror> run() && {
    Mirror mirror;
    for (const LegSet sector : currents_.sectors) {
      const auto image = std::ranges::find(currents_.sectors, sector ^ chiral_legs_);
      if (image == currents_.sectors.end()) return std::nullopt;
      mirror.push_back({static_cast<int>(image - currents_.sectors.begin())});
    }
    if (mirror.empty() || !is_closed_under_the_mirror()) return std::nullopt;
    std::array<Fields, 2> sides = external_fields();
    evaluate(sides[0], no_exchange);
    evaluate(sides[1], no_exchange, exchanges_.empty());
    const std::array plain = {amplitudes(sides[0]), amplitudes(sides[1])};
    if (exchanges_.empty()) return agree_up_to_phases(mirror, plain) ? std::optional(mirror) : std::nullopt;
    return std::ranges::all_of(plain[0], is_zero) && match_exchanges(mirror, sides) ? std::optional(mirror)
                                                                                    : std::nullopt;
  }

 private:
  static constexpr int no_exchange = -1;

  [[nodiscard]] bool is_exchange(const Current& current) const {
    return current.line >= 0 && !currents_.lines[current.line].poles.empty();
  }

  /// The sum must run over the mirror image of each state, and be linear in the exchanges.
  [[nodiscard]] bool is_closed_under_the_mirror() const {
    const auto is_symmetric = [](const Leg& leg) {
      return std::ranges::all_of(leg.helicities,
                                 [&](int h) { return std::ranges::count(leg.helicities, -h) > 0; });
    };
    const auto has_the_legs_of_the_first = [this](int id) {
      return currents_.currents[id].legs == currents_.currents[exchanges_[0]].legs;
    };
    return std::ranges::all_of(currents_.legs, is_symmetric) &&
           std::ranges::all_of(currents_.lines, [](const Line& line) { return line.helicities.empty(); }) &&
           std::ranges::all_of(exchanges_, has_the_legs_of_the_first);
  }

  /// Random ones, and their mirror images.
  std::array<Fields, 2> external_fields() {
    std::array sides = {Fields(currents_.currents.size()), Fields(currents_.currents.size())};
    std::map<std::pair<LegSet, int>, ProbeField> images;
    const auto helicity = [this](const Current& leg) {
      return (leg.legs & chiral_legs_) != 0 ? leg.external.helicities[0] : 0;
    };
    for (std::size_t id = 0; id < sides[0].size(); ++id) {
      const Current& leg = currents_.currents[id];
      if (!leg.terms.empty()) continue;
      sides[0][id] = probe_.random_field(leg.spin, leg.shape);
      images[{leg.legs, -helicity(leg)}] = mirrored(sides[0][id], leg.spin);
    }
    for (std::size_t id = 0; id < sides[0].size(); ++id) {
      const Current& leg = currents_.currents[id];
      if (leg.terms.empty()) sides[1][id] = images[{leg.legs, helicity(leg)}];
    }
    return sides;
  }

  /// Fills in the currents that are still empty. One exchange has the scalar 1, and the others are zero.
  void evaluate(Fields& fields, int exchange, bool conjugates_denominators = false) {
    std::vector<const ProbeField*> operands;
    for (int id = 0; std::cmp_less(id, fields.size()); ++id) {
      const Current& current = currents_.currents[id];
      if (!fields[id].empty() || (is_exchange(current) && id != exchange)) continue;
      ProbeField& sum = fields[id];
      for (const Term& term : current.terms) {
        operands.clear();
        for (const int operand : term.operands) operands.push_back(&fields[operand]);
        if (std::ranges::any_of(operands, &ProbeField::empty)) continue;
        const ProbeField part = probe_.apply_rule(term, operands);
        const ProbeNumber weight = probe_.weight(term.action.coefficient, term.action.strong_power);
        sum.resize(part.size());
        for (std::size_t k = 0; k < sum.size(); ++k) sum[k] = sum[k] + weight * part[k];
      }
      if (!sum.empty() && current.line >= 0 && id != exchange)
        sum = probe_.propagate(current, sum, conjugates_denominators);
    }
  }

  /// By sector, and in that by order class and flow.
  Fields amplitudes(const Fields& fields) {
    Fields sums(currents_.sectors.size());
    for (const std::vector<Amplitude>& group : currents_.groups) {
      for (const Amplitude& amplitude : group) {
        const std::size_t row = amplitude.order_class * currents_.flows.size() + amplitude.flow;
        for (ProbeField& sector : sums) sector.resize(std::max(sector.size(), row + 1));
        ProbeNumber& sum = sums[amplitude.sector][row];
        for (const Product& product : amplitude.products) sum = sum + value_of(product, fields);
      }
    }
    return sums;
  }

  ProbeNumber value_of(const Product& product, const Fields& fields) {
    const ProbeField &pivot = fields[product.pivot], &rest = fields[product.rest];
    ProbeNumber sum;
    for (int k = 0; !rest.empty() && std::cmp_less(k, pivot.size()); ++k) {
      const auto [partner, sign] = closing_partner(currents_.currents[product.pivot].spin, k);
      sum = sum + (sign < 0 ? -pivot[k] : pivot[k]) * rest[partner];
    }
    return sum * probe_.weight({Constants::one, product.factor}, product.strong_power);
  }

  static bool agree_up_to_phases(const Mirror& mirror, const std::array<Fields, 2>& sides) {
    for (std::size_t sector = 0; sector < mirror.size(); ++sector) {
      const auto phase = exact_ratio(sides[1][mirror[sector].image], conjugated(sides[0][sector]));
      if (!phase || !phase->is_unit()) return false;
    }
    return true;
  }

  /// What each exchange adds must mirror what just one other does.
  bool match_exchanges(Mirror& mirror, const std::array<Fields, 2>& without) {
    // By side and sector: the exchanges that add something, and what.
    std::array<std::vector<std::map<int, ProbeField>>, 2> parts;
    for (int side = 0; side < 2; ++side) {
      parts[side].resize(mirror.size());
      for (const int exchange : exchanges_) {
        Fields fields = without[side];
        evaluate(fields, exchange);
        for (int sector = 0; ProbeField & part : amplitudes(fields)) {
          if (!is_zero(part)) parts[side][sector][exchange] = std::move(part);
          ++sector;
        }
      }
    }
    for (std::size_t sector = 0; sector < mirror.size(); ++sector) {
      std::map<int, ProbeField>& images = parts[1][mirror[sector].image];
      for (const auto& [own, part] : parts[0][sector]) {
        std::optional<Number> factor;
        const auto image = std::ranges::find_if(images, [&, unit = conjugated(part)](const auto& candidate) {
          return (factor = exact_ratio(candidate.second, unit)).has_value();
        });
        if (!factor) return false;
        mirror[sector].exchanges.push_back({own, image->first, *factor});
        images.erase(image);
      }
      if (!images.empty() || mirror[sector].exchanges.empty()) return false;
    }
    return true;
  }

  const Currents& currents_;
  Probe probe_;
  std::vector<int> exchanges_;
  LegSet chiral_legs_ = 0;
};

}  // namespace

std::optional<Mirror> find_mirror(const Currents& currents) { return MirrorSearch(currents).run(); }

}  // namespace feynjit
