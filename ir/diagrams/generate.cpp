#include "ir/diagrams/generate.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "ir/diagrams/search_budget.h"

namespace feynjit {
namespace {

/// Bounds a graph's memory. No process with so many could be planned.
constexpr std::size_t max_joins = 2'000'000;
constexpr std::uint64_t steps_of_a_leg = 30, steps_of_a_vertex = 2, steps_of_a_join = 10;

bool holds(const std::vector<int>& list, int value) { return std::ranges::find(list, value) != list.end(); }

bool fits(const Orders& orders, const Orders& limits) {
  return std::ranges::equal(orders, limits, std::less_equal());
}

/// What a leg adds to the cost of a current. A massless fermion adds no states.
int weight_of(const Particle& particle) { return particle.is_fermion() && !particle.mass ? 1 : 2; }

int leg_count(const ChainLeg& leg) {
  return leg.decay ? static_cast<int>(leg.decay->final_state().size()) : 1;
}

}  // namespace

std::vector<int> all_helicities(const Particle& particle) {
  const int highest = highest_helicity(particle.spin);
  if (!particle.mass && highest > 0) return {-highest, highest};
  std::vector<int> helicities;
  for (int helicity = -highest; helicity <= highest; helicity += particle.is_fermion() ? 2 : 1)
    helicities.push_back(helicity);
  return helicities;
}

/// The core of a process, or one decay. Its "atoms" are its own legs, each of which may stand for a whole
/// decay.
class DiagramGenerator::Level {
 public:
  Level(const DiagramGenerator& generator, const Chain& chain, DiagramGraph& graph, SearchBudget& budget)
      : generator_(generator),
        model_(*generator.model_),
        chain_(chain),
        line_(*chain.line),
        graph_(graph),
        budget_(budget),
        limits_(generator.counter_.limits(line_, chain.weighted_limit)),
        limits_of_parts_(generator.counter_.limits_of_parts(limits_)) {
    for (const std::vector<int>& alternative : line_.required_s_channels) {
      std::uint64_t wanted = 0;
      for (const int particle : alternative) wanted |= seen_bit(particle, true);
      wanted_.push_back(wanted);
    }
  }

  void close() {
    add_atoms(chain_.incoming, 0, true);
    add_atoms(chain_.outgoing, static_cast<int>(chain_.incoming.size()), false);
    incoming_ = first_legs(static_cast<int>(chain_.incoming.size()));
    grow([this](LegSet atoms) { return is_light(atoms); });

    Interner<Orders> present;
    for_each_meeting(all_atoms(), [&](const VertexIndex::Entry& entry, const Meeting& meeting) {
      for (const int vertex : entry.closed) {
        const std::optional<Orders> local = local_orders(vertex, meeting);
        if (!local || !is_selected(*local, meeting.seen)) continue;
        const Orders total = total_orders(vertex, meeting);
        if (!generator_.counter_.selects_chain(line_, total)) continue;
        graph_.terms.push_back({join(vertex, Join::open, meeting), present.intern(total)});
      }
    });
    OrderClasses classes = generator_.counter_.classify(line_, present.values());
    for (ClosingTerm& term : graph_.terms) term.order_class = classes.class_of[term.order_class];
    std::erase_if(graph_.terms, [](const ClosingTerm& term) { return term.order_class < 0; });
    graph_.order_classes = classes.count;
    graph_.outputs = std::move(classes.outputs);
  }

 private:
  /// A node, with what this level alone has counted in it.
  struct Branch {
    int node = 0;
    Orders local{};
    std::uint64_t seen = 0;  // required s-channels
  };
  struct Meeting {
    std::vector<int> nodes;
    Orders local{};
    std::uint64_t seen = 0;
  };

  /// The nodes of the decaying particle.
  std::vector<int> decay(const ChainLeg& parent, int first_position) {
    add_atoms(chain_.outgoing, first_position, false);
    grow([this](LegSet atoms) { return atoms != all_atoms(); });
    add_nodes(all_atoms(), [&](int particle, const Orders& local, std::uint64_t& seen) {
      const bool keep = particle == parent.particle && is_selected(local, seen);
      seen = 0;
      return keep;
    });
    std::vector<int> roots;
    for (const Branch& branch : branches_[all_atoms()]) {
      graph_.nodes[branch.node].helicities = parent.helicities;
      roots.push_back(branch.node);
    }
    if (!roots.empty()) graph_.decays.push_back(roots[0]);
    return roots;
  }

  void add_atoms(const std::vector<ChainLeg>& legs, int position, bool incoming) {
    budget_.spend(steps_of_a_leg * legs.size() + line_.required_s_channels.size(), line_);
    std::vector<std::pair<const ChainLeg*, int>> placed;
    for (const ChainLeg& leg : legs)
      placed.emplace_back(&leg, std::exchange(position, position + leg_count(leg)));
    const auto properties = [this](const auto& entry) {
      const Particle& particle = model_.particles[entry.first->particle];
      return std::tuple(!particle.mass, particle.spin, particle.colour, particle.pdg);
    };
    if (!chain_.keeps_order) std::ranges::stable_sort(placed, {}, properties);
    for (const auto& [leg, first_position] : placed) {
      const std::size_t first_leg = graph_.legs.size();
      atoms_.push_back(leg->decay
                           ? Level(generator_, *leg->decay, graph_, budget_).decay(*leg, first_position)
                           : std::vector{add_leg(*leg, first_position, incoming)});
      int& weight = weights_.emplace_back(0);
      for (std::size_t k = first_leg; k < graph_.legs.size(); ++k) {
        weight += weight_of(model_.particles[graph_.legs[k].particle]);
      }
    }
  }

  int add_leg(const ChainLeg& leg, int position, bool incoming) {
    const Particle& particle = model_.particles[leg.particle];
    const int outgoing = incoming ? particle.anti : leg.particle;
    graph_.nodes.push_back({.legs = only(static_cast<int>(graph_.legs.size())), .particle = outgoing});
    graph_.legs.push_back(
        {outgoing, incoming, leg.helicities.empty() ? all_helicities(particle) : leg.helicities, position});
    return static_cast<int>(graph_.nodes.size()) - 1;
  }

  [[nodiscard]] LegSet all_atoms() const { return first_legs(static_cast<int>(atoms_.size())); }

  /// Of the two sides of any line, exactly one is light.
  [[nodiscard]] bool is_light(LegSet atoms) const {
    int excess = 0;
    for (int atom = 0; std::cmp_less(atom, atoms_.size()); ++atom) {
      excess += contains(atoms, atom) ? weights_[atom] : -weights_[atom];
    }
    return excess < 0 || (excess == 0 && !contains(atoms, 0));
  }

  std::uint64_t seen_bit(int particle, bool required = false) {
    if (required && !holds(required_, particle)) required_.push_back(particle);
    if (required_.size() > 64)
      throw UserError(line_.where, "over 64 required s-channel particles are not supported");
    const auto found = std::ranges::find(required_, particle);
    return found == required_.end() ? 0 : std::uint64_t{1} << (found - required_.begin());
  }

  [[nodiscard]] bool is_selected(const Orders& local, std::uint64_t seen) const {
    const auto has_all = [seen](std::uint64_t wanted) { return (seen & wanted) == wanted; };
    return fits(local, limits_) && generator_.counter_.selects(line_, local) &&
           (wanted_.empty() || std::ranges::any_of(wanted_, has_all));
  }

  /// Makes the nodes of every wanted subset, smallest first.
  void grow(const auto& is_wanted) {
    branches_.resize(all_atoms() + 1);
    for (LegSet atoms = 1; atoms <= all_atoms(); ++atoms) {
      if (std::has_single_bit(atoms)) {
        for (const int node : atoms_[std::countr_zero(atoms)]) branches_[atoms].push_back({.node = node});
      } else if (is_wanted(atoms)) {
        add_nodes(atoms, [&](int particle, const Orders&, std::uint64_t& seen) {
          return passes_filters(atoms, particle, seen);
        });
        mark_off_shell(atoms);
      }
    }
  }

  /// What flows towards the final state; none in a t-channel.
  [[nodiscard]] std::optional<int> in_s_channel(LegSet atoms, int particle) const {
    const LegSet beams = atoms & incoming_;
    if (beams == 0) return particle;
    return beams == incoming_ ? std::optional(model_.particles[particle].anti) : std::nullopt;
  }

  bool passes_filters(LegSet atoms, int particle, std::uint64_t& seen) {
    if (holds(line_.forbidden, particle)) return false;
    const std::optional<int> resonance = in_s_channel(atoms, particle);
    if (!resonance) return true;
    seen |= seen_bit(*resonance);
    return !holds(line_.forbidden_s_channels, *resonance);
  }

  void mark_off_shell(LegSet atoms) {
    for (const Branch& branch : branches_[atoms]) {
      Node& node = graph_.nodes[branch.node];
      const std::optional<int> resonance = in_s_channel(atoms, node.particle);
      node.is_off_shell = resonance && holds(line_.off_shell_s_channels, *resonance);
    }
  }

  void add_nodes(LegSet atoms, const auto& keeps) {
    std::map<std::tuple<int, Orders, Orders, std::uint64_t>, int> known;
    std::vector<Branch> made;
    for_each_meeting(atoms, [&](const VertexIndex::Entry& entry, const Meeting& meeting) {
      for (const auto& [vertex, open] : entry.opened) {
        const int particle = model_.particles[model_.vertices[vertex].particles[open]].anti;
        const std::optional<Orders> local = local_orders(vertex, meeting);
        std::uint64_t seen = meeting.seen;
        if (!local || !keeps(particle, *local, seen)) continue;
        const Orders total = total_orders(vertex, meeting);
        const auto [place, fresh] = known.try_emplace({particle, *local, total, seen}, graph_.nodes.size());
        if (fresh) {
          made.push_back({place->second, *local, seen});
          graph_.nodes.push_back({.particle = particle, .orders = total, .diagrams = 0});
          for (const int branch : meeting.nodes) graph_.nodes.back().legs |= graph_.nodes[branch].legs;
        }
        Node& node = graph_.nodes[place->second];
        node.joins.push_back(join(vertex, open, meeting));
        node.diagrams = saturating_add(node.diagrams, graph_.diagrams(node.joins.back()));
      }
    });
    branches_[atoms] = std::move(made);
  }

  /// Visits each way to cover the atoms with nodes whose particles some vertex has.
  void for_each_meeting(LegSet atoms, const auto& visit) {
    Meeting meeting;
    extend_meeting(atoms, 0, meeting, visit);
  }

  void extend_meeting(LegSet left, VertexIndex::Key particles, Meeting& meeting, const auto& visit) {
    const LegSet lowest = left & -left, others = left ^ lowest;
    const Orders local = meeting.local;
    const std::uint64_t seen = meeting.seen;
    LegSet more = 0;
    do {
      budget_.spend(1 + branches_[lowest | more].size(), line_);
      for (const Branch& branch : branches_[lowest | more]) {
        const VertexIndex::Key key = particles + VertexIndex::key(graph_.nodes[branch.node].particle);
        const VertexIndex::Entry* entry = generator_.index_->find(key);
        if (entry == nullptr) continue;
        meeting.nodes.push_back(branch.node);
        meeting.local = local + branch.local;
        meeting.seen = seen | branch.seen;
        if (more == others) {
          visit(*entry, meeting);
        } else if (entry->extends) {
          extend_meeting(others ^ more, key, meeting, visit);
        }
        meeting.nodes.pop_back();
      }
      more = (more - others) & others;
    } while (more != 0);
  }

  /// None if the vertex would break a limit.
  std::optional<Orders> local_orders(int vertex, const Meeting& meeting) {
    budget_.spend(steps_of_a_vertex + line_.constraints.size() / 8, line_);
    const Orders orders = meeting.local + generator_.vertex_orders_[vertex];
    if (!fits(orders, limits_of_parts_) || !generator_.counter_.allows(line_, model_.vertices[vertex]))
      return std::nullopt;
    return orders;
  }

  [[nodiscard]] Orders total_orders(int vertex, const Meeting& meeting) const {
    Orders orders = generator_.vertex_orders_[vertex];
    for (const int node : meeting.nodes) orders = orders + graph_.nodes[node].orders;
    return orders;
  }

  /// A vertex is symmetric in its identical particles, so any one assignment to them serves.
  Join join(int vertex, int open, const Meeting& meeting) {
    budget_.spend(steps_of_a_join, line_);
    if (++joins_ > max_joins) {
      throw UserError(line_.where,
                      "'{:.200}' is too large: the graph of its diagrams has over {} vertices, which is the "
                      "limit; take fewer legs, or limit the coupling orders",
                      line_.text, max_joins);
    }
    const std::vector<int>& particles = model_.vertices[vertex].particles;
    Join join{vertex, std::vector<int>(particles.size(), Join::open)};
    for (const int node : meeting.nodes) {
      int leg = 0;
      while (leg == open || particles.at(leg) != graph_.nodes[node].particle ||
             join.branches[leg] != Join::open)
        ++leg;
      join.branches[leg] = node;
    }
    return join;
  }

  const DiagramGenerator& generator_;
  const Model& model_;
  const Chain& chain_;
  const ProcessLine& line_;
  DiagramGraph& graph_;
  SearchBudget& budget_;

  std::size_t joins_ = 0;
  Orders limits_, limits_of_parts_;
  std::vector<int> required_;
  std::vector<std::uint64_t> wanted_;
  std::vector<std::vector<int>> atoms_;
  std::vector<int> weights_;
  LegSet incoming_ = 0;
  std::vector<std::vector<Branch>> branches_;  // by subset of atoms
};

DiagramGenerator::DiagramGenerator(const Model& model, const VertexIndex& index, OrderCounter counter)
    : model_(&model), index_(&index), counter_(std::move(counter)) {
  for (const Vertex& vertex : model.vertices) vertex_orders_.push_back(counter_.of(vertex));
}

DiagramGraph DiagramGenerator::generate(const Chain& chain, SearchBudget& budget) const {
  FJ_CHECK(chain.incoming.size() + chain.final_state().size() <= max_legs);
  DiagramGraph graph;
  Level(*this, chain, graph, budget).close();
  return graph;
}

DiagramGraph DiagramGenerator::generate(const Chain& chain) const {
  SearchBudget budget;
  return generate(chain, budget);
}

}  // namespace feynjit
