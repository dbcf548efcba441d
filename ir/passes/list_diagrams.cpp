#include "ir/passes/list_diagrams.h"

#include <algorithm>
#include <utility>

#include "ir/algebra/hash.h"

namespace feynjit {
namespace {

constexpr std::uint64_t most_listed = 1'000'000;

std::vector<std::vector<std::size_t>> find_channels(const std::vector<DiagramList::Entry>& diagrams,
                                                    const Model& model) {
  std::vector<std::size_t> largest_vertices;
  for (const DiagramList::Entry& entry : diagrams) {
    std::size_t& largest = largest_vertices.emplace_back(0);
    for (const Diagram::Junction& junction : entry.diagram.junctions) {
      largest = std::max(largest, model.vertices[junction.vertex].particles.size());
    }
  }
  const std::size_t allowed = std::ranges::min(largest_vertices);
  Interner<std::vector<int>> kinds;
  std::vector<std::vector<std::size_t>> channels;
  for (std::size_t number = 0; number < diagrams.size(); ++number) {
    if (largest_vertices[number] != allowed) continue;
    std::vector<int> kind;
    for (const Diagram::Line& line : diagrams[number].diagram.lines) {
      const Particle& particle = model.particles[line.particle];
      kind.insert(kind.end(), {static_cast<int>(line.legs), std::abs(particle.colour),
                               particle.mass.value_or(-1), particle.width.value_or(-1)});
    }
    const int channel = kinds.intern(std::move(kind));
    channels.resize(kinds.size());
    channels[channel].push_back(number);
  }
  return channels;
}

}  // namespace

DiagramList list_single_diagrams(DiagramGraph& graph, const std::vector<Group>& groups, const Model& model) {
  if (graph.diagrams() > most_listed) {
    throw UserError({}, "the process has {} diagrams, and at most {} can be numbered", graph.diagrams(),
                    most_listed);
  }
  std::vector<Group> singles = single_diagrams(graph, groups);

  DiagramList list;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (std::uint64_t k = 0; k < groups[group].diagrams; ++k) {
      Join& join = singles[list.diagrams.size()].terms[0].join;
      list.diagrams.push_back({single_diagram(graph, model, join), std::move(join), group});
    }
  }
  std::ranges::stable_sort(list.diagrams, {}, &DiagramList::Entry::diagram);
  list.channels = find_channels(list.diagrams, model);
  return list;
}

std::string to_text(const DiagramList& list) {
  std::string text = fmt::format("{} channels are weighed\n", list.channels.size());
  for (const std::vector<std::size_t>& channel : list.channels) {
    text += "  diagrams";
    for (const std::size_t diagram : channel) text += fmt::format(" {}", diagram + 1);
    text += '\n';
  }
  return text;
}

}  // namespace feynjit
