#include "ir/algebra/colour.h"

#include <algorithm>
#include <string_view>

namespace feynjit {
namespace {

SlotEnds no_ends() {
  SlotEnds ends{};
  ends.fill(-1);
  return ends;
}

bool is_sextet(int representation) { return std::abs(representation) == 6; }

std::int64_t power_of_colours(int exponent) {
  std::int64_t power = 1;
  for (int k = 0; k < exponent; ++k) power *= colours;
  return power;
}

/// The flow of a wiring without conjugate epsilons, and the sign that sorting their indices gives.
std::pair<ColourFlow, int> read_flow(const Wiring& wiring, const SlotEnds& ends) {
  std::array<std::uint8_t, Wiring::capacity> slot_at{};
  for (int slot = 0; slot < ColourFlow::slots; ++slot) {
    if (ends[slot] >= 0) slot_at[ends[slot]] = slot;
  }
  ColourFlow flow;
  for (int slot = 0; slot < ColourFlow::slots; ++slot) {
    if (ends[slot] >= 0) flow.partner[slot] = slot_at[wiring.partner(ends[slot])];
  }
  int sign = 1;
  std::vector<std::array<int, 3>> triples;
  for (const Wiring::Epsilon& epsilon : wiring.epsilons()) {
    std::array<int, 3>& slots = triples.emplace_back();
    for (int k = 0; k < 3; ++k) slots[k] = slot_at[wiring.partner(epsilon.ends[k])];
    sign *= sorting_sign(slots);
    std::ranges::sort(slots);
    flow.bar = epsilon.bar;
  }
  std::ranges::sort(triples);
  for (std::size_t k = 0; k < triples.size(); ++k) {
    for (const int slot : triples[k]) flow.partner[slot] = ColourFlow::first_epsilon + k;
  }
  return {flow, sign};
}

/// A generator has no trace, and a sextet's indices are symmetric.
bool vanishes(const ColourFlow& flow, Representations legs) {
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    const std::size_t first = flow.partner[2 * leg], second = flow.partner[2 * leg + 1];
    if (legs[leg] == 8 && first == 2 * leg + 1) return true;
    if (is_sextet(legs[leg]) && first != ColourFlow::unused && first == second) return true;
  }
  return false;
}

/// Of the flows that differ by the order of some sextets' indices, the least.
std::pair<ColourFlow, int> canonical_flow(const Wiring& wiring, SlotEnds ends, Representations legs,
                                          std::size_t from_leg = 0) {
  for (std::size_t leg = from_leg; leg < legs.size(); ++leg) {
    if (!is_sextet(legs[leg]) || ends[2 * leg] < 0) continue;
    const auto plain = canonical_flow(wiring, ends, legs, leg + 1);
    std::swap(ends[2 * leg], ends[2 * leg + 1]);
    return std::min(plain, canonical_flow(wiring, ends, legs, leg + 1));
  }
  return read_flow(wiring, ends);
}

struct Overlap {
  Representations legs;
  SlotEnds a, b;

  /// Sums over the colours of the legs from `leg` on.
  [[nodiscard]] std::int64_t sum(Wiring wiring, std::size_t leg) const {
    std::int64_t total = 0, weight = 1;
    for (; leg < legs.size(); ++leg) {
      const std::size_t first = 2 * leg, second = first + 1;
      if (slot_count(legs[leg]) == 2) {
        // The term of the Fierz identity, or of the symmetriser, that doesn't join equal slots.
        Wiring other = wiring;
        const bool octet = legs[leg] == 8;
        other.glue(a[first], octet ? a[second] : b[second]);
        other.glue(b[first], octet ? b[second] : a[second]);
        total += (octet ? -weight : weight) * sum(other, leg + 1);
        if (octet) weight *= colours;
        wiring.glue(a[second], b[second]);
      }
      if (legs[leg] != 1) wiring.glue(a[first], b[first]);
    }
    wiring.expand_epsilons(
        [&](const Wiring& closed, int sign) { total += sign * weight * power_of_colours(closed.loops()); });
    return total;
  }
};

std::string leg_name(int slot) { return slot >= open_slot ? "*" : std::to_string(slot / 2 + 1); }

}  // namespace

std::size_t ColourFlow::hash() const {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-reinterpret-cast): bytes as characters
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(partner.data()), partner.size()});
}

void add_term(ColourSumOfFlows& sum, const ColourTerm& term) {
  const auto same = std::ranges::find(sum, term.flow, &ColourTerm::flow);
  if (same == sum.end()) {
    sum.push_back(term);
  } else if (same->factor = same->factor + term.factor; same->factor.is_zero()) {
    sum.erase(same);
  }
}

SlotEnds add_flow(Wiring& wiring, const ColourFlow& flow, bool conjugate) {
  SlotEnds ends = no_ends();
  std::array<int, Wiring::max_epsilons> next_epsilon_end{};
  for (int slot = 0; slot < ColourFlow::slots; ++slot) {
    const int partner = flow.partner[slot];
    if (partner == ColourFlow::unused) continue;
    ends[slot] = wiring.add_ends(1);
    if (partner >= ColourFlow::first_epsilon) {
      int& end = next_epsilon_end[partner - ColourFlow::first_epsilon];
      if (end == 0) end = wiring.add_epsilon(flow.bar != conjugate);
      wiring.connect(ends[slot], end++);
    } else if (partner < slot) {
      wiring.connect(ends[slot], ends[partner]);
    }
  }
  return ends;
}

void collect(const Wiring& wiring, const SlotEnds& ends, Representations legs, const Number& factor,
             ColourSumOfFlows& sum) {
  wiring.expand_epsilons([&](const Wiring& term, int sign) {
    const auto [flow, order_sign] = canonical_flow(term, ends, legs);
    if (!vanishes(flow, legs))
      add_term(sum, {flow, factor * (sign * order_sign * power_of_colours(term.loops()))});
  });
}

ColourFlow external_colour(int leg, int representation) {
  ColourFlow flow;
  for (int k = 0; k < slot_count(representation); ++k) {
    flow.partner[2 * leg + k] = open_slot + k;
    flow.partner[open_slot + k] = 2 * leg + k;
  }
  return flow;
}

ColourSumOfFlows contract(const ColourSumOfFlows& vertex, std::span<const ColourFlow* const> currents,
                          Representations external) {
  Wiring common;
  SlotEnds result_ends = no_ends(), inputs = no_ends();
  for (std::size_t leg = 0; leg < currents.size(); ++leg) {
    if (currents[leg] == nullptr) continue;
    const SlotEnds ends = add_flow(common, *currents[leg]);
    for (int slot = 0; slot < open_slot; ++slot) result_ends[slot] = std::max(result_ends[slot], ends[slot]);
    inputs[2 * leg] = ends[open_slot];
    inputs[2 * leg + 1] = ends[open_slot + 1];
  }
  ColourSumOfFlows sum;
  for (const ColourTerm& term : vertex) {
    Wiring wiring = common;
    const SlotEnds ends = add_flow(wiring, term.flow);
    for (int slot = 0; slot < open_slot; ++slot) {
      FJ_CHECK((ends[slot] >= 0) == (inputs[slot] >= 0));
      if (ends[slot] >= 0) wiring.glue(ends[slot], inputs[slot]);
    }
    result_ends[open_slot] = ends[open_slot];
    result_ends[open_slot + 1] = ends[open_slot + 1];
    collect(wiring, result_ends, external, term.factor, sum);
  }
  return sum;
}

std::optional<ColourFlow> relabel(const ColourFlow& flow, std::span<const int> new_slot,
                                  Representations legs) {
  Wiring wiring;
  const SlotEnds ends = add_flow(wiring, flow);
  SlotEnds moved = no_ends();
  for (std::size_t slot = 0; slot < new_slot.size(); ++slot) moved[new_slot[slot]] = ends[slot];
  const auto [result, sign] = canonical_flow(wiring, moved, legs);
  if (sign < 0) return std::nullopt;
  return result;
}

std::int64_t overlap(const ColourFlow& a, const ColourFlow& b, Representations legs) {
  Wiring wiring;
  const Overlap overlap{legs, add_flow(wiring, a, true), add_flow(wiring, b)};
  return overlap.sum(wiring, 0);
}

std::int64_t overlap_denominator(Representations legs) {
  std::int64_t denominator = 1;
  for (const int representation : legs) {
    if (slot_count(representation) == 2) denominator *= representation == 8 ? 2 * colours : 2;
  }
  return denominator;
}

std::string to_text(const ColourFlow& flow, Representations legs) {
  const auto is_generator = [&](int slot) { return slot < open_slot && legs[slot / 2] == 8; };
  std::array<bool, ColourFlow::slots> done{};
  // Lists the generators on the wire that enters `slot`, and returns where the wire ends.
  const auto follow = [&](int slot, std::string& generators) {
    for (; is_generator(slot) && !done[slot]; slot = flow.partner[slot ^ 1]) {
      generators += leg_name(slot) + ",";
      done[slot] = done[slot ^ 1] = true;
    }
    return slot;
  };
  std::string text;
  // A chain reads from its triplet end, where it has one.
  for (const bool any_start : {false, true}) {
    for (int slot = 0; slot < ColourFlow::slots; ++slot) {
      const int next = flow.partner[slot];
      if (next == ColourFlow::unused || done[slot] || is_generator(slot)) continue;
      const bool starts = slot < open_slot ? legs[slot / 2] > 0 : is_generator(next) && next % 2 == 0;
      if (!starts && !any_start) continue;
      std::string generators;
      const int end = follow(next, generators);
      done[slot] = true;
      const bool on_epsilon = end >= ColourFlow::first_epsilon;
      if (!on_epsilon) done[end] = true;
      text +=
          fmt::format("T({}{},{})", generators, leg_name(slot),
                      on_epsilon ? fmt::format("eps{}", end - ColourFlow::first_epsilon + 1) : leg_name(end));
    }
  }
  for (int slot = 0; slot < open_slot; slot += 2) {
    if (flow.partner[slot] == ColourFlow::unused || done[slot]) continue;
    std::string generators;
    follow(slot, generators);
    generators.pop_back();
    text += "Tr(" + generators + ")";
  }
  return text.empty() ? "1" : text;
}

}  // namespace feynjit
