#include "ir/passes/number_flows.h"

#include <algorithm>

#include "ir/algebra/memo.h"
#include "ir/algebra/vertex_colour.h"

namespace feynjit {

FlowFinder::FlowFinder(const DiagramGraph& graph, const Model& model, bool leading)
    : graph_(graph), model_(model), leading_(leading) {
  for (const Leg& leg : graph.legs) representations_.push_back(model.particles[leg.particle].colour);
}

const std::vector<ColourFlow>& FlowFinder::node_flows(int id) {
  return memoised(node_flows_, id, [&] {
    const Node& node = graph_.nodes[id];
    const int leg = std::countr_zero(node.legs);
    if (node.joins.empty()) return std::vector{external_colour(leg, representations_[leg])};
    std::set<ColourFlow> flows;
    for (const Join& join : node.joins) add_flows(join, flows);
    return std::vector(flows.begin(), flows.end());
  });
}

void FlowFinder::add_flows(const Join& join, std::set<ColourFlow>& flows) {
  const Vertex& vertex = model_.vertices[join.vertex];
  int open = -1;
  std::vector<const std::vector<ColourFlow>*> choices;
  std::vector<std::size_t> sizes;
  for (const int branch : join.branches) {
    if (branch == Join::open) open = static_cast<int>(choices.size());
    choices.push_back(branch == Join::open ? nullptr : &node_flows(branch));
    sizes.push_back(branch == Join::open ? 1 : choices.back()->size());
  }
  std::set<const ColourSumOfFlows*> structures;
  for (const Vertex::Term& term : vertex.terms) {
    structures.insert(&memoised(structures_, {join.vertex, term.colour, open}, [&] {
      std::vector<int> legs;
      for (const int particle : vertex.particles) legs.push_back(model_.particles[particle].colour);
      return vertex_colour(model_.colour[term.colour], legs, open, leading_);
    }));
  }
  std::vector<const ColourFlow*> chosen(choices.size());
  for_each_choice(sizes, [&](const std::vector<std::size_t>& choice) {
    for (std::size_t leg = 0; leg < choices.size(); ++leg) {
      if (choices[leg] != nullptr) chosen[leg] = &(*choices[leg])[choice[leg]];
    }
    for (const ColourSumOfFlows* structure : structures) {
      for (const ColourTerm& term : contract(*structure, chosen, representations_)) flows.insert(term.flow);
    }
  });
}

std::set<ColourFlow> all_flows(const DiagramGraph& graph, const Model& model) {
  FlowFinder finder(graph, model, false);
  std::set<ColourFlow> flows;
  for (const ClosingTerm& term : graph.terms) finder.add_flows(term.join, flows);
  return flows;
}

std::vector<ColourTags> colour_tags(const ColourFlow& flow, const std::vector<Leg>& legs,
                                    const Model& model) {
  constexpr int first_tag = 501;
  std::map<int, int> tags;  // by the lower slot of each wire
  std::vector<ColourTags> row;
  for (int position = 0; std::cmp_less(position, legs.size()); ++position) {
    const int leg = static_cast<int>(std::ranges::find(legs, position, &Leg::position) - legs.begin());
    const auto tag = [&](int slot) {
      const int wire = std::min<int>(2 * leg + slot, flow.partner[2 * leg + slot]);
      return tags.try_emplace(wire, first_tag + tags.size()).first->second;
    };
    const int outgoing = model.particles[legs[leg].particle].colour;
    const int representation = legs[leg].incoming && outgoing != 8 ? -outgoing : outgoing;
    // The row of an outgoing generator meets a triplet, and so is an anticolour.
    const int colour_slot = legs[leg].incoming ? 0 : 1;
    ColourTags& own = row.emplace_back();
    if (representation == 8) own = {tag(colour_slot), tag(1 - colour_slot)};
    if (representation == 3) own = {tag(0), 0};
    if (representation == -3) own = {0, tag(0)};
    if (representation == 6) own = {tag(0), -tag(1)};
    if (representation == -6) own = {-tag(1), tag(0)};
  }
  return row;
}

std::vector<std::pair<int, int>> connections(const std::vector<ColourTags>& tags, int incoming) {
  std::map<int, std::pair<int, int>>
      wires;  // the legs, from 1, that have each tag as outgoing colour and anticolour
  for (int leg = 0; std::cmp_less(leg, tags.size()); ++leg) {
    for (const int tag : {tags[leg].colour, -tags[leg].anticolour}) {
      if (tag == 0) continue;
      auto& [colour, anticolour] = wires[std::abs(tag)];
      int& end = (tag > 0) == (leg >= incoming) ? colour : anticolour;
      // A tag in a slot that is taken matches no flow.
      end = end == 0 ? leg + 1 : -1;
    }
  }
  std::vector<std::pair<int, int>> list;
  for (const auto& [tag, ends] : wires) list.push_back(ends);
  std::ranges::sort(list);
  return list;
}

}  // namespace feynjit
