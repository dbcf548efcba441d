#include "service/tools/reweight/matcher.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "ir/diagrams/subprocesses.h"

namespace feynjit::reweight {
namespace {

using lhe::Entry;
using Leg = Matcher::Leg;
using Places = std::set<int>;
/// The codes of the resonances that an event records, by their outgoing descendants.
using Resonances = std::multimap<Places, int>;

bool is_polarised(const ProcessLine& line) {
  const auto selects = [](const LegChoice& leg) { return !leg.helicities.empty(); };
  return std::ranges::any_of(line.incoming, selects) || std::ranges::any_of(line.outgoing, selects) ||
         std::ranges::any_of(line.decays, [](const ProcessLine& decay) { return is_polarised(decay); });
}

std::vector<Leg> outgoing_legs(const Chain& chain, const Model& model) {
  std::vector<Leg> legs;
  for (const ChainLeg& leg : chain.outgoing) {
    legs.push_back({model.particles[leg.particle].pdg, leg.helicities,
                    leg.decay ? outgoing_legs(*leg.decay, model) : std::vector<Leg>()});
  }
  return legs;
}

/// The same for any order of the incoming particles, and of the outgoing ones.
std::vector<int> content_of(std::vector<int> codes, std::size_t incoming) {
  const auto outgoing = codes.begin() + static_cast<std::ptrdiff_t>(incoming);
  std::sort(codes.begin(), outgoing);
  std::sort(outgoing, codes.end());
  codes.push_back(static_cast<int>(incoming));
  return codes;
}

Resonances resonances_of(const lhe::Event& event, const std::vector<int>& externals) {
  std::map<int, Places> descendants;
  for (int place = 0; place < std::ssize(externals); ++place) {
    int mother = event.entries[externals[place]].mother;
    // The insertion fails if mothers form a loop.
    while (mother > 0 && event.entries[mother - 1].status == Entry::resonance &&
           descendants[mother].insert(place).second) {
      mother = event.entries[mother - 1].mother;
    }
  }
  Resonances resonances;
  for (const auto& [mother, places] : descendants) resonances.emplace(places, event.entries[mother - 1].pdg);
  return resonances;
}

/// What comes of giving some legs their particles.
struct Reading {
  std::string form;  ///< equal for labellings that differ by a symmetry of the legs
  Places places;
  int doubt = 0;  ///< 2 for each decay that the event doesn't record, 1 if it does with another parent
};

Reading read_legs(const std::vector<Leg>& legs, const int*& next_place, const Resonances& resonances) {
  Reading all;
  std::multiset<std::string> forms;
  for (const Leg& leg : legs) {
    Reading part;
    if (leg.products.empty()) {
      part = {std::to_string(*next_place), {*next_place}};
      ++next_place;
    } else {
      part = read_legs(leg.products, next_place, resonances);
      const auto [first, last] = resonances.equal_range(part.places);
      if (first == last) ++part.doubt;
      if (std::none_of(first, last, [&](const auto& found) { return found.second == leg.pdg; })) ++part.doubt;
    }
    forms.insert(fmt::format("{}{{{}}}({})", leg.pdg, fmt::join(leg.helicities, ","), part.form));
    all.places.merge(part.places);
    all.doubt += part.doubt;
  }
  all.form = fmt::format("{}", fmt::join(forms, ""));
  return all;
}

/// Every way to complete `places` so that each leg gets a particle with its code. The first keeps the order.
void for_each_labelling(const std::vector<int>& wanted, const std::vector<int>& given,
                        std::vector<int>& places, const std::function<void()>& visit) {
  if (places.size() == wanted.size()) return visit();
  for (int place = 0; place < std::ssize(given); ++place) {
    if (given[place] != wanted[places.size()] || std::ranges::count(places, place) > 0) continue;
    places.push_back(place);
    for_each_labelling(wanted, given, places, visit);
    places.pop_back();
  }
}

}  // namespace

bool is_polarised(const ProcessCard& card) {
  return std::ranges::any_of(card.lines, [](const ProcessLine& line) { return is_polarised(line); });
}

Matcher::Matcher(const ProcessCard& card, const Process& process, const Method& method) : method_(method) {
  const Model& model = process.model();
  // A Process lists only final states. Expanding the card anew takes a while, so it is done only if needed.
  std::optional<SubprocessList> chains;
  if (is_polarised(card) ||
      std::ranges::any_of(card.lines, [](const ProcessLine& line) { return !line.decays.empty(); })) {
    chains.emplace(card, false);
  }
  for (std::size_t index = 0; index < process.subprocesses().size(); ++index) {
    const SubprocessInfo& info = process.subprocesses()[index];
    Pattern pattern{index, info.tag};
    for (const int particle : info.incoming) pattern.codes.push_back(model.particles[particle].pdg);
    for (const int particle : info.outgoing) {
      pattern.codes.push_back(model.particles[particle].pdg);
      pattern.outgoing.push_back({pattern.codes.back()});
    }
    if (chains) pattern.outgoing = outgoing_legs(chains->all().at(index).chain, model);
    by_content_.emplace(content_of(pattern.codes, info.incoming.size()), pattern);
  }
}

const Matching& Matcher::match(const lhe::Event& event) {
  shape_.assign(1, event.process);
  for (const Entry& entry : event.entries)
    shape_.insert(shape_.end(), {entry.pdg, entry.status, entry.mother});
  auto known = by_shape_.find(shape_);
  if (known == by_shape_.end()) known = by_shape_.emplace(shape_, search(event)).first;
  return known->second;
}

Matching Matcher::search(const lhe::Event& event) const {
  Matching result;
  std::vector<int> codes;
  for (const int status : {Entry::incoming, Entry::outgoing}) {
    result.incoming = codes.size();
    for (int index = 0; index < std::ssize(event.entries); ++index) {
      if (event.entries[index].status != status) continue;
      result.externals.push_back(index);
      codes.push_back(event.entries[index].pdg);
    }
  }
  const Resonances resonances = resonances_of(event, result.externals);

  std::optional<std::tuple<bool, bool, int, bool>> best;
  std::map<std::pair<std::size_t, std::string>, Match> distinct;
  const auto [first, last] = by_content_.equal_range(content_of(codes, result.incoming));
  for (auto candidate = first; candidate != last; ++candidate) {
    const Pattern& pattern = candidate->second;
    const bool is_other_line = method_.by_process_number && pattern.tag != event.process;
    const bool swaps_beams = pattern.codes[0] != codes[0];
    std::vector<int> places(result.incoming);
    std::iota(places.begin(), places.end(), 0);
    if (swaps_beams) std::ranges::reverse(places);
    std::optional<std::string> form_in_order;
    for_each_labelling(pattern.codes, codes, places, [&] {
      const int* next_place = &places[result.incoming];
      const Reading reading = read_legs(pattern.outgoing, next_place, resonances);
      if (!form_in_order) form_in_order = reading.form;
      const bool is_out_of_order = method_.keeps_order && reading.form != form_in_order;
      const std::tuple rank(is_other_line, swaps_beams, reading.doubt, is_out_of_order);
      if (best && rank > *best) return;
      if (rank != best) distinct.clear();
      best = rank;
      const auto [entry, is_new] =
          distinct.try_emplace({pattern.subprocess, reading.form}, Match{pattern.subprocess, places});
      if (!is_new) ++entry->second.labellings;
    });
  }
  for (const auto& [key, match] : distinct) {
    if (!method_.takes_first_subprocess || match.subprocess == distinct.begin()->second.subprocess)
      result.matches.push_back(match);
  }
  return result;
}

std::string describe(const lhe::Event& event, const Model& model) {
  const auto names = [&](int status) {
    std::vector<std::string> words;
    for (const Entry& entry : event.entries) {
      const auto particle = model.find_pdg(entry.pdg);
      if (entry.status == status)
        words.push_back(particle ? model.particles[*particle].name : std::to_string(entry.pdg));
    }
    return fmt::format("{}", fmt::join(words, " "));
  };
  return names(Entry::incoming) + " > " + names(Entry::outgoing);
}

}  // namespace feynjit::reweight
