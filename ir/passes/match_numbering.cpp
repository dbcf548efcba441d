#include "ir/passes/match_numbering.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "ir/passes/number_flows.h"

namespace feynjit {
namespace {

constexpr std::string_view way_out = "it must come from the same process, model and order of legs";

std::vector<std::vector<int>> helicity_rows(const DiagramGraph& graph) {
  std::vector<const Leg*> legs(graph.legs.size());
  std::vector<std::size_t> sizes(legs.size());
  for (const Leg& leg : graph.legs) {
    legs[leg.position] = &leg;
    sizes[leg.position] = leg.helicities.size();
  }
  std::vector<std::vector<int>> rows;
  for_each_choice(sizes, [&](const std::vector<std::size_t>& choice) {
    std::vector<int>& row = rows.emplace_back();
    for (std::size_t k = 0; k < legs.size(); ++k) row.push_back(legs[k]->helicities[choice[k]]);
  });
  return rows;
}

std::multimap<std::vector<ColourTags>, ColourFlow> flows_by_tags(const DiagramGraph& graph,
                                                                 const Model& model) {
  std::multimap<std::vector<ColourTags>, ColourFlow> sorted;
  for (const ColourFlow& flow : all_flows(graph, model))
    sorted.emplace(colour_tags(flow, graph.legs, model), flow);
  return sorted;
}

void check_count(const Numbering& numbering, std::string_view what, std::size_t given, std::size_t ours) {
  if (given == ours) return;
  throw UserError(numbering.where, "the numbering has {} {}, and the process {}; {}", given, what, ours,
                  way_out);
}

void match_helicities(const Numbering& numbering, const DiagramGraph& graph) {
  const std::vector<std::vector<int>> rows = helicity_rows(graph);
  check_count(numbering, "helicity combinations", numbering.helicities.size(), rows.size());
  std::set<std::vector<int>> unmatched(rows.begin(), rows.end());
  for (std::size_t k = 0; k < rows.size(); ++k) {
    if (unmatched.erase(numbering.helicities[k]) == 1) continue;
    throw UserError(numbering.where, "helicity combination {} ({}) is repeated, or the process lacks it; {}",
                    k + 1, fmt::join(numbering.helicities[k], " "), way_out);
  }
}

std::vector<ColourFlow> match_flows(const Numbering& numbering, const DiagramGraph& graph,
                                    const Model& model) {
  const int incoming = std::popcount(graph.incoming_legs());
  std::map<std::vector<std::pair<int, int>>, ColourFlow> unmatched;
  const auto ours = flows_by_tags(graph, model);
  std::vector<ColourFlow> flows;
  if (std::ranges::equal(ours, numbering.flows, {}, [](const auto& entry) { return entry.first; })) {
    for (const auto& [tags, flow] : ours) flows.push_back(flow);
    return flows;
  }
  for (const auto& [tags, flow] : ours) {
    if (unmatched.emplace(connections(tags, incoming), flow).second) continue;
    throw UserError(numbering.where,
                    "colour tags can't tell the flows of this process apart, as it has several "
                    "epsilon tensors; another numbering than our own is not supported for it");
  }
  check_count(numbering, "colour flows", numbering.flows.size(), unmatched.size());
  for (const std::vector<ColourTags>& tags : numbering.flows) {
    const auto found = unmatched.extract(connections(tags, incoming));
    if (found.empty() || tags.size() != graph.legs.size()) {
      throw UserError(numbering.where, "colour flow {} is repeated, or the process lacks it; {}",
                      flows.size() + 1, way_out);
    }
    flows.push_back(found.mapped());
  }
  return flows;
}

/// Finds our channels by the propagators of a numbering.
class ChannelFinder {
 public:
  ChannelFinder(const DiagramGraph& graph, const DiagramList& list, const Model& model)
      : model_(model), is_collision_(std::popcount(graph.incoming_legs()) == 2) {
    for (int channel = 0; std::cmp_less(channel, list.channels.size()); ++channel) {
      for (const std::size_t diagram : list.channels[channel]) {
        const std::vector<Propagator> lines = list.diagrams[diagram].diagram.propagators(model);
        by_codes_.emplace(std::set(lines.begin(), lines.end()), channel);
      }
      first_lines_.push_back(list.diagrams[list.channels[channel].front()].diagram.propagators(model));
    }
  }

  [[nodiscard]] std::optional<int> find(const Channel& given) const {
    const auto found = by_codes_.find({given.propagators.begin(), given.propagators.end()});
    return found != by_codes_.end() ? std::optional(found->second) : std::nullopt;
  }

  /// Gives each borrowed channel the propagators of one of ours that no other has taken.
  void replace_borrowed_codes(std::vector<Channel>& channels) const {
    std::set<int> taken;
    for (Channel& given : channels) {
      const std::optional<int> found = find(given);
      if (found) taken.insert(*found);
      given.is_borrowed = given.is_borrowed && !found;
    }
    for (const Likeness likeness : {Likeness::masses, Likeness::exchange}) {
      std::multimap<Kind, int> left;
      for (int ours = 0; std::cmp_less(ours, first_lines_.size()); ++ours)
        if (!taken.contains(ours)) left.emplace(kind(first_lines_[ours], likeness), ours);
      for (Channel& given : channels) {
        if (!given.is_borrowed) continue;
        const auto [first, last] = left.equal_range(kind(given.propagators, likeness));
        if (first == last) continue;
        given.propagators = first_lines_[first->second];
        given.is_borrowed = false;
        taken.insert(first->second);
        left.erase(first);
      }
    }
  }

  /// MadEvent has one configuration for diagrams that differ in a colourless t-channel line, such as a photon
  /// or a Z. The diagram that it names stands for the others.
  [[nodiscard]] bool covers_all(const std::set<int>& taken) const {
    std::set<Kind> kinds;
    for (const int ours : taken) kinds.insert(kind(first_lines_[ours], Likeness::exchange));
    return std::ranges::all_of(
        first_lines_, [&](const auto& lines) { return kinds.contains(kind(lines, Likeness::exchange)); });
  }

 private:
  /// Lines are alike if colour, mass and width are. With `exchange`, all colourless t-channel lines are too.
  enum class Likeness : std::uint8_t { masses, exchange };
  using Kind = std::set<std::tuple<LegSet, int, std::optional<int>, std::optional<int>>>;

  [[nodiscard]] Kind kind(const std::vector<Propagator>& lines, Likeness likeness) const {
    Kind kind;
    for (const auto& [legs, pdg] : lines) {
      const auto particle = std::ranges::find(model_.particles, pdg, &Particle::pdg);
      if (particle == model_.particles.end()) return {{legs, 0, {}, {}}};
      if (likeness == Likeness::exchange && particle->colour == 1 && is_collision_ && contains(legs, 1)) {
        kind.emplace(legs, 1, std::nullopt, std::nullopt);
      } else {
        kind.emplace(legs, std::abs(particle->colour), particle->mass, particle->width);
      }
    }
    return kind;
  }

  const Model& model_;
  bool is_collision_;
  std::map<std::set<Propagator>, int> by_codes_;
  std::vector<std::vector<Propagator>> first_lines_;  ///< of each channel's first diagram
};

std::vector<int> match_channels(Numbering& numbering, const DiagramGraph& graph, const DiagramList& list,
                                const Model& model) {
  const ChannelFinder finder(graph, list, model);
  finder.replace_borrowed_codes(numbering.channels);
  std::vector<int> channels(list.diagrams.size(), -1);
  std::set<int> taken;
  for (const Channel& given : numbering.channels) {
    const Location& where = given.where.file.empty() ? numbering.where : given.where;
    const std::optional<int> found = finder.find(given);
    if (!found || !taken.insert(*found).second) {
      throw UserError(where, "diagram {} is repeated, or no channel of the process has its propagators; {}",
                      given.diagram, way_out);
    }
    if (given.diagram < 1 || given.diagram > channels.size() || channels[given.diagram - 1] >= 0) {
      throw UserError(where, "the number {} is used twice, or lies outside 1 to {}", given.diagram,
                      channels.size());
    }
    for (const std::uint32_t flow : given.flows) {
      if (flow >= 1 && flow <= numbering.flows.size()) continue;
      throw UserError(where, "diagram {} allows flow {}, and there are {}", given.diagram, flow,
                      numbering.flows.size());
    }
    channels[given.diagram - 1] = *found;
  }
  if (!finder.covers_all(taken))
    check_count(numbering, "channels", numbering.channels.size(), list.channels.size());
  return channels;
}

/// Generators differ in which of them they allow, but none allows a flow that the channel doesn't feed.
void check_allowed_flows(const MatchedNumbering& matched, const DiagramGraph& graph, const DiagramList& list,
                         const Model& model) {
  FlowFinder finder(graph, model, false);
  for (const Channel& given : matched.numbering.channels) {
    std::set<ColourFlow> fed;
    for (const std::size_t diagram : list.channels[matched.channels[given.diagram - 1]])
      finder.add_flows(list.diagrams[diagram].join, fed);
    for (const std::uint32_t flow : given.flows) {
      if (fed.contains(matched.flows[flow - 1])) continue;
      throw UserError(given.where.file.empty() ? matched.numbering.where : given.where,
                      "diagram {} allows flow {}, to which it adds nothing; {}", given.diagram, flow,
                      way_out);
    }
  }
}

}  // namespace

MatchedNumbering own_helicities(const DiagramGraph& graph) {
  return {.numbering = {.helicities = helicity_rows(graph)}};
}

MatchedNumbering own_numbering(const DiagramGraph& graph, const DiagramList& list, const Model& model) {
  MatchedNumbering own{.numbering = {.helicities = helicity_rows(graph)},
                       .channels = std::vector(list.diagrams.size(), -1)};
  std::map<ColourFlow, std::uint32_t> numbers;
  for (const auto& [tags, flow] : flows_by_tags(graph, model)) {
    own.numbering.flows.push_back(tags);
    own.flows.push_back(flow);
    numbers[flow] = own.flows.size();
  }
  FlowFinder leading(graph, model, true);
  for (const std::vector<std::size_t>& members : list.channels) {
    const DiagramList::Entry& first = list.diagrams[members[0]];
    own.channels[members[0]] = static_cast<int>(own.numbering.channels.size());
    Channel& channel = own.numbering.channels.emplace_back(
        Channel{static_cast<std::uint32_t>(members[0] + 1), first.diagram.propagators(model)});
    std::set<ColourFlow> flows;
    leading.add_flows(first.join, flows);
    for (const ColourFlow& flow : flows) {
      if (const auto number = numbers.find(flow); number != numbers.end())
        channel.flows.push_back(number->second);
    }
    std::ranges::sort(channel.flows);
  }
  return own;
}

MatchedNumbering match_numbering(Numbering numbering, const DiagramGraph& graph, const DiagramList& list,
                                 const Model& model) {
  match_helicities(numbering, graph);
  MatchedNumbering matched{.flows = match_flows(numbering, graph, model),
                           .channels = match_channels(numbering, graph, list, model)};
  matched.numbering = std::move(numbering);
  check_allowed_flows(matched, graph, list, model);
  return matched;
}

}  // namespace feynjit
