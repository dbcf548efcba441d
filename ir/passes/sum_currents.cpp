#include "ir/passes/sum_currents.h"

#include <algorithm>
#include <numeric>

#include "ir/algebra/memo.h"
#include "ir/passes/choose_pivots.h"
#include "ir/passes/current_pool.h"
#include "ir/program/apply_rule.h"

namespace feynjit {
namespace {

/// The coefficient of one colour flow in a node, for one choice of its massless fermions' helicities.
struct Part {
  int flow = 0;
  LegSet right_handed = 0;
  ScaledCurrent value;
};

/// A join whose branch `result` is open, or is the pivot.
struct Meeting {
  const Join& join;
  std::size_t result = 0;
  bool has_colour = true;  // else every colour tensor counts as 1
};

/// A colour flow that comes out of a vertex, with the orientation that makes it.
struct Outflow {
  int orientation = 0, flow = 0;
  Number factor;
};

class Summation {
 public:
  Summation(const DiagramGraph& graph, const Model& model, const Parameters& parameters,
            const SummationOptions& options)
      : graph_(graph),
        model_(model),
        options_(options),
        result_{.constants = Constants(parameters, options.widths),
                .legs = options.chosen_legs != nullptr ? *options.chosen_legs : graph.legs},
        book_(model, result_.constants),
        pool_(book_, result_.constants) {
    result_.constants.vary(options.varied);
    for (int leg = 0; std::cmp_less(leg, graph.legs.size()); ++leg) add_leg(leg);
  }

  void add_group(const Group& group) {
    std::vector<std::vector<PivotOption>> options;
    for (const ClosingTerm& term : group.terms) options.push_back(pivot_options(term.join));
    const std::vector<int> pivots = choose_pivots(options);
    Closing closing;
    for (std::size_t k = 0; k < group.terms.size(); ++k) {
      add_to(closing, {group.terms[k].join, static_cast<std::size_t>(pivots[k])}, group.terms[k].order_class);
    }
    std::map<std::array<int, 3>, std::vector<Product>> amplitudes;
    close(closing, [&](int order_class, int flow, int right_handed, const Product& product) {
      amplitudes[{order_class, used_flows_.intern(flow), sectors_.intern(right_handed)}].push_back(product);
    });
    std::vector<Amplitude>& list = result_.groups.emplace_back();
    for (auto& [key, products] : amplitudes) list.push_back({key[0], key[1], key[2], std::move(products)});
  }

  /// The pivot has the most states, which leaves the rest few. It follows from the topology alone.
  void add_channel(const DiagramList& list, const std::vector<std::size_t>& diagrams) {
    Closing closing;
    for (const std::size_t diagram : diagrams) {
      const Join& join = list.diagrams[diagram].join;
      const auto pivot = std::ranges::max_element(join.branches, {}, [this](int node) {
        return std::pair(result_.state_count(graph_.nodes[node].legs), graph_.nodes[node].legs);
      });
      add_to(closing, {join, static_cast<std::size_t>(pivot - join.branches.begin()), false}, 0);
    }
    std::map<int, std::vector<Product>> sectors;
    close(closing, [&](int, int, int right_handed, const Product& product) {
      sectors[right_handed].push_back(product);
    });
    std::vector<std::vector<Product>>& channel = result_.channels.emplace_back();
    for (auto& [right_handed, products] : sectors) channel.push_back(std::move(products));
  }

  Currents finish() && {
    take_out_common_factor();
    result_.sectors = sectors_.values();
    for (const int flow : used_flows_.values()) result_.flows.push_back(flows_[flow]);
    result_.rules = book_.rules();
    result_.lines = book_.lines();
    result_.currents = pool_.take_currents();
    return std::move(result_);
  }

 private:
  /// Closing terms on their way to products.
  struct Closing {
    Interner<std::array<int, 4>> targets;  // class, flow, helicities, pivot
    std::vector<Contribution> contributions;
  };

  void add_to(Closing& closing, const Meeting& meeting, int order_class) {
    contribute(meeting, closing.contributions, [&](int flow, LegSet right_handed, int pivot) {
      return closing.targets.intern({order_class, flow, static_cast<int>(right_handed), pivot});
    });
  }

  /// Calls `visit(class, flow, helicities, product)`.
  void close(Closing& closing, const auto& visit) {
    const LegSet all = first_legs(static_cast<int>(graph_.legs.size()));
    const auto blank = [&](int target) {
      const Current& pivot = pool_[closing.targets[target][3]];
      return Current{.legs = all ^ pivot.legs, .spin = pivot.spin};
    };
    pool_.add_sums(closing.contributions, blank, [&](int target, const ScaledCurrent& rest) {
      const auto [order_class, flow, right_handed, pivot] = closing.targets[target];
      if (!can_close(pool_[pivot], pool_[rest.current].shape)) return;
      visit(order_class, flow, right_handed, Product{pivot, rest.current, rest.factor, rest.strong_power});
    });
  }

  void add_leg(int number) {
    const Leg& leg = result_.legs[number];
    const Particle& particle = model_.particles[leg.particle];
    const Coefficient mass = book_.external_mass(leg.particle);
    const bool is_chosen = options_.chosen_legs != nullptr;
    const bool is_chiral =
        particle.spin == Spin::spinor && mass.factor.is_zero() && !options_.all_helicities && !is_chosen;
    result_.spins.push_back(particle.spin);
    result_.representations.push_back(particle.colour);
    result_.states.push_back(is_chiral || is_chosen ? 1 : static_cast<int>(leg.helicities.size()));
    if (particle.is_fermion()) result_.fermions |= only(number);
    const bool is_shifted = options_.gauge_shifted == leg.particle || options_.gauge_shifted == particle.anti;
    std::vector<Part>& parts = leg_parts_.emplace_back();
    for (const int helicity : leg.helicities) {
      const StateRequest request{
          particle.spin, leg.incoming, is_chiral ? std::vector{helicity} : leg.helicities,
          is_shifted,    is_chosen,    options_.has_movable_states};
      parts.push_back({flows_.intern(external_colour(number, particle.colour)),
                       is_chiral && helicity > 0 ? only(number) : 0,
                       {pool_.add_external(number, request, mass)}});
      if (!is_chiral) break;
    }
  }

  const std::vector<Part>& parts(int id, bool has_colour = true) {
    const Node& node = graph_.nodes[id];
    if (node.joins.empty()) return leg_parts_[std::countr_zero(node.legs)];
    return memoised(parts_, {id, has_colour}, [&] {
      const LegSet beams = node.legs & graph_.incoming_legs();
      const bool in_t_channel = beams != 0 && beams != graph_.incoming_legs();
      int line =
          book_.line(node.particle, node.helicities, !(options_.zero_t_channel_widths && in_t_channel));
      if (options_.has_movable_states && !node.helicities.empty()) line = book_.movable(line);
      if (node.is_off_shell) line = book_.without_pole(line, node.particle);
      Interner<std::array<int, 2>> targets;  // flow, helicities
      std::vector<Contribution> contributions;
      for (const Join& join : node.joins) {
        const std::size_t open = std::ranges::find(join.branches, Join::open) - join.branches.begin();
        contribute({join, open, has_colour}, contributions, [&](int flow, LegSet right_handed, int) {
          return targets.intern({flow, static_cast<int>(right_handed)});
        });
      }
      std::vector<Part> list;
      const auto blank = [&](int) { return Current{.legs = node.legs, .spin = spin(id), .line = line}; };
      pool_.add_sums(contributions, blank, [&](int target, const ScaledCurrent& sum) {
        list.push_back({targets[target][0], static_cast<LegSet>(targets[target][1]), sum});
      });
      return list;
    });
  }

  [[nodiscard]] Spin spin(int node) const { return model_.particles[graph_.nodes[node].particle].spin; }

  /// The place of each leg in the rule. The order is the same for every vertex, so that their terms can
  /// merge.
  [[nodiscard]] std::vector<int> places(const Meeting& meeting) const {
    const std::vector<int>& branches = meeting.join.branches;
    std::vector<std::size_t> order(branches.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t leg) {
      return leg == meeting.result
                 ? std::pair(INT32_MAX, LegSet{0})
                 : std::pair(spin_states(spin(branches[leg])), graph_.nodes[branches[leg]].legs);
    });
    std::vector<int> places(branches.size());
    for (std::size_t place = 0; place < order.size(); ++place) places[order[place]] = static_cast<int>(place);
    return places;
  }

  /// Every current holds its fermions in ascending order, and a rule multiplies them as vertex_monomial says.
  [[nodiscard]] int fermion_sign(const Meeting& meeting) const {
    const std::vector<int>& particles = model_.vertices[meeting.join.vertex].particles;
    std::vector<std::size_t> order;
    for (std::size_t leg = 0; leg < particles.size(); ++leg) {
      if (model_.particles[particles[leg]].is_fermion()) order.push_back(leg);
    }
    for (std::size_t k = 0; k + 1 < order.size(); k += 2) std::swap(order[k], order[k + 1]);
    int sign = 1;
    if (const auto result = std::ranges::find(order, meeting.result); result != order.end()) {
      sign = (result - order.begin()) % 2 == 1 ? -1 : 1;
      std::rotate(order.begin(), result, result + 1);
    }
    for (std::size_t leg = 0; leg < particles.size(); ++leg) {
      if (!model_.particles[particles[leg]].is_fermion()) order.push_back(leg);
    }
    LegSet placed = 0;
    for (const std::size_t leg : order) {
      if (meeting.join.branches[leg] == Join::open) continue;
      const LegSet next = graph_.nodes[meeting.join.branches[leg]].legs & result_.fermions;
      sign *= merge_sign(placed, next);
      placed |= next;
    }
    return sign;
  }

  /// By orientation; null for one without colour.
  using Structures = std::map<int, const ColourSumOfFlows*>;

  /// `flows` has a number for each leg of the vertex, and -1 for an open one.
  std::vector<Outflow> outflows(const Structures& structures, const std::vector<int>& flows) {
    std::vector<Outflow> list;
    std::vector<const ColourFlow*> inflows(flows.size());
    for (const auto& [orientation, structure] : structures) {
      // Each time, since a new flow moves the others.
      for (std::size_t leg = 0; leg < flows.size(); ++leg)
        inflows[leg] = flows[leg] < 0 ? nullptr : &flows_[flows[leg]];
      const ColourSumOfFlows terms = structure != nullptr
                                         ? contract(*structure, inflows, result_.representations)
                                         : ColourSumOfFlows{{{}, 1}};
      for (const ColourTerm& term : terms)
        list.push_back({orientation, flows_.intern(term.flow), term.factor});
    }
    return list;
  }

  /// Whether the vertex makes nothing of these operands, or nothing that closes with the pivot, if any.
  bool vanishes(int orientation, const std::vector<int>& operands, int pivot) {
    std::vector<Shape> shapes;
    shapes.reserve(operands.size());
    for (const int operand : operands) shapes.push_back(pool_[operand].shape);
    Shape rest;
    for (const WeightedRule& action : book_.expand({{orientation, 1}}))
      rest = rest | book_.result_shape(action.rule, shapes);
    return pivot < 0 ? rest.is_zero() : !can_close(pool_[pivot], rest);
  }

  /// Adds a contribution for each choice of the branches' parts and each colour flow that comes of it.
  void contribute(const Meeting& meeting, std::vector<Contribution>& contributions, const auto& target_of) {
    const std::vector<int>& branches = meeting.join.branches;
    const bool is_open = branches[meeting.result] == Join::open;
    std::vector<const std::vector<Part>*> choices;
    std::vector<std::size_t> sizes;
    for (const int branch : branches) {
      choices.push_back(branch == Join::open ? nullptr : &parts(branch, meeting.has_colour));
      sizes.push_back(branch == Join::open ? 1 : choices.back()->size());
    }
    const std::vector<int> place = places(meeting);
    Structures structures;
    for (const Vertex::Term& term : model_.vertices[meeting.join.vertex].terms) {
      structures[book_.orientation({meeting.join.vertex, term.colour, place})] =
          meeting.has_colour ? &book_.colour(meeting.join.vertex, term.colour,
                                             is_open ? static_cast<int>(meeting.result) : -1)
                             : nullptr;
    }
    const int sign = fermion_sign(meeting);
    // Half of the choices at a vertex of massless fermions do, and each would be paid for in every flow.
    const bool may_vanish = structures.size() == 1 && std::ranges::any_of(branches, [this](int branch) {
                              return branch != Join::open && spin(branch) == Spin::spinor;
                            });
    std::vector<int> flows(branches.size(), -1);
    // Parts that differ only in their helicities have the same flows.
    std::map<std::vector<int>, std::vector<Outflow>> known;
    for_each_choice(sizes, [&](const std::vector<std::size_t>& choice) {
      std::vector<int> currents(branches.size());
      Contribution common{.weight = sign};
      LegSet right_handed = 0;
      for (std::size_t leg = 0; leg < branches.size(); ++leg) {
        if (choices[leg] == nullptr) continue;
        const Part& part = (*choices[leg])[choice[leg]];
        flows[leg] = part.flow;
        currents[place[leg]] = part.value.current;
        common.weight = common.weight * part.value.factor;
        common.strong_power += part.value.strong_power;
        right_handed |= part.right_handed;
      }
      const int pivot = currents.back();
      currents.pop_back();
      if (may_vanish && vanishes(structures.begin()->first, currents, is_open ? -1 : pivot)) return;
      common.operands = pool_.operand_list(std::move(currents));
      for (const Outflow& out : memoised(known, flows, [&] { return outflows(structures, flows); })) {
        contributions.push_back({target_of(out.flow, right_handed, pivot), common.operands,
                                 common.strong_power, out.orientation, common.weight * out.factor});
      }
    });
  }

  /// For one state of the rest, if all the branches' components are there at once.
  double vertex_cost(const Meeting& meeting) {
    constexpr double usual_cost = 32;
    if (options_.vertices_cost_alike) return usual_cost;
    const std::vector<int> place = places(meeting);
    std::vector<Shape> shapes(place.size());
    for (std::size_t leg = 0; leg < place.size(); ++leg) {
      for (const Part& part : parts(meeting.join.branches[leg]))
        shapes[place[leg]] = shapes[place[leg]] | pool_[part.value.current].shape;
    }
    shapes.pop_back();
    const int colour = model_.vertices[meeting.join.vertex].terms.front().colour;
    std::uint64_t operations = 0;
    for (const WeightedRule& action :
         book_.expand({{book_.orientation({meeting.join.vertex, colour, place}), 1}}))
      operations += book_.operations(action.rule, shapes);
    // Vertices spill registers, which products don't.
    constexpr double slowness = 1.5;
    return slowness * static_cast<double>(operations);
  }

  std::vector<PivotOption> pivot_options(const Join& join) {
    const auto is_complex = [this](int node) {
      return std::ranges::any_of(parts(node),
                                 [this](const Part& p) { return pool_[p.value.current].shape.parts().im; });
    };
    double combinations = 1;
    for (const int branch : join.branches) combinations *= static_cast<double>(parts(branch).size());
    const auto complex_branches = std::ranges::count_if(join.branches, is_complex);
    std::vector<PivotOption> options;
    for (const int branch : join.branches) {
      const auto sharing =
          static_cast<double>(parts(branch).size() * result_.state_count(graph_.nodes[branch].legs));
      const double own = is_complex(branch) ? 2 : 1,
                   rest = complex_branches > (is_complex(branch) ? 1 : 0) ? 2 : 1;
      options.push_back({branch, vertex_cost({join, options.size()}) * combinations / std::max(1., sharing),
                         component_count(spin(branch)) * own * rest * combinations});
    }
    return options;
  }

  static bool can_close(const Current& pivot, Shape rest) {
    for (int k = 0; k < component_count(pivot.spin); ++k) {
      const int partner = closing_partner(pivot.spin, k).first;
      if ((pivot.shape.has(k, false) || pivot.shape.has(k, true)) &&
          (rest.has(partner, false) || rest.has(partner, true))) {
        return true;
      }
    }
    return false;
  }

  /// The most frequent factor, up to a unit, and the lowest power of g_s.
  void take_out_common_factor() {
    const auto for_each_product = [this](const auto& visit) {
      for (std::vector<Amplitude>& group : result_.groups) {
        for (Amplitude& amplitude : group) std::ranges::for_each(amplitude.products, visit);
      }
    };
    std::map<Number, std::size_t> counts;
    std::size_t most = 0;
    for_each_product([&](const Product& product) {
      int& lowest = result_.common_strong_power;
      lowest = most == 0 ? product.strong_power : std::min(lowest, product.strong_power);
      if (const std::size_t count = ++counts[product.factor * product.factor.conjugate()]; count > most) {
        most = count;
        result_.common_factor = product.factor;
      }
    });
    for_each_product([&](Product& product) {
      product.factor = product.factor / result_.common_factor;
      product.strong_power -= result_.common_strong_power;
    });
  }

  const DiagramGraph& graph_;
  const Model& model_;
  SummationOptions options_;
  Currents result_;
  RuleBook book_;
  CurrentPool pool_;
  std::vector<std::vector<Part>> leg_parts_;
  std::map<std::pair<int, bool>, std::vector<Part>> parts_;
  Interner<ColourFlow> flows_;
  Interner<int> used_flows_;
  Interner<LegSet> sectors_;
};

}  // namespace

Currents sum_currents(const DiagramGraph& graph, const std::vector<Group>& groups, const Model& model,
                      const Parameters& parameters, const SummationOptions& options) {
  Summation summation(graph, model, parameters, options);
  for (const Group& group : groups) summation.add_group(group);
  if (const DiagramList* list = options.channels) {
    for (const std::vector<std::size_t>& diagrams : list->channels) summation.add_channel(*list, diagrams);
  }
  return std::move(summation).finish();
}

}  // namespace feynjit
