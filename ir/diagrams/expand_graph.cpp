#include "ir/diagrams/expand_graph.h"

#include <algorithm>
#include <utility>

#include "ir/algebra/memo.h"

namespace feynjit {
namespace {

/// The worst that some diagrams hold. It is found before any node is split, since products of a high degree
/// would be very many.
struct HighestProduct {
  bool is_present = false;  // else all the diagrams vanish
  InputProduct product;
  const NotPolynomial* fault = nullptr;

  void take_in(const HighestProduct& summand) {
    if (!summand.is_present) return;
    if (summand.product.size() > product.size()) product = summand.product;
    if (fault == nullptr) fault = summand.fault;
    is_present = true;
  }
  void multiply(const HighestProduct& factor) {
    product = times(product, factor.product);
    if (fault == nullptr) fault = factor.fault;
    is_present = is_present && factor.is_present;
  }
};

class GraphExpander {
 public:
  GraphExpander(const DiagramGraph& graph, const ExpandedModel& model, const Parameters& parameters,
                std::span<const std::string> inputs, const ProcessLine& line)
      : whole_(graph), model_(model), parameters_(parameters), inputs_(inputs), line_(line) {
    graph_.legs = graph.legs;
    graph_.decays = graph.decays;
    // The old nodes keep their numbers, for the legs and the decays.
    graph_.nodes = graph.nodes;
    for (Node& node : graph_.nodes) node.joins.clear();
  }

  ExpandedGraph run() && {
    refuse_what_is_no_polynomial();
    std::map<Class, std::vector<Join>> joins;
    for (const ClosingTerm& term : whole_.terms) {
      for (auto& [product, join] : split(term.join))
        joins[{term.order_class, product}].push_back(std::move(join));
    }
    std::vector<Class> classes;
    for (auto& [key, members] : joins) {
      for (Join& join : members) graph_.terms.push_back({std::move(join), static_cast<int>(classes.size())});
      classes.push_back(key);
    }
    list_outputs(classes);
    for (const auto& [vertex, is_zero] : zeros_) {
      if (is_zero) result_.zero_vertices.push_back(vertex);
    }
    return std::move(result_);
  }

 private:
  using Class = std::pair<int, InputProduct>;  // the old class comes first

  static const NotPolynomial* fault_of(const std::map<int, NotPolynomial>& faults, int particle) {
    const auto found = faults.find(particle);
    return found == faults.end() ? nullptr : &found->second;
  }

  bool is_zero(int piece) {
    return memoised(zeros_, piece, [&] { return is_zero_vertex(piece, parameters_); });
  }

  const HighestProduct& highest(int id) {
    return memoised(highest_, id, [&] {
      const Node& node = whole_.nodes[id];
      HighestProduct sum{.is_present = node.joins.empty()};
      for (const Join& join : node.joins) sum.take_in(highest(join));
      sum.multiply(
          {true, {}, fault_of(node.joins.empty() ? model_.of_legs : model_.of_lines, node.particle)});
      return sum;
    });
  }

  HighestProduct highest(const Join& join) {
    HighestProduct all{.is_present = true}, of_vertex;
    for (const int branch : join.branches) {
      if (branch != Join::open) all.multiply(highest(branch));
    }
    if (!all.is_present) return all;
    const ExpandedModel::Pieces& pieces = model_.pieces.at(join.vertex);
    if (pieces.fault) of_vertex = {true, {}, &*pieces.fault};
    for (const auto& [product, piece] : pieces.vertices) of_vertex.take_in({!is_zero(piece), product});
    all.multiply(of_vertex);
    return all;
  }

  void refuse_what_is_no_polynomial() {
    std::vector<HighestProduct> classes(whole_.order_classes);
    for (const ClosingTerm& term : whole_.terms) classes[term.order_class].take_in(highest(term.join));
    for (const SquaredOrder& output : whole_.outputs) {
      for (const auto& [first, second] : output.products) {
        HighestProduct square = classes[first];
        square.multiply(classes[second]);
        if (!square.is_present) continue;
        if (square.fault != nullptr) {
          throw UserError(line_.where, "'{}' is no quadratic polynomial in {}: {}", line_.text,
                          inputs_[square.fault->input], square.fault->cause);
        }
        if (square.product.size() > highest_degree) {
          throw UserError(
              line_.where,
              "'{}' is no quadratic polynomial in {}: it has a term in {}; limit the coupling order "
              "that counts the coefficients, as with NP<=1 or NP^2<=2",
              line_.text, inputs_[square.product[0]], name_of(square.product, inputs_));
        }
        multiplied_.emplace(first, second);
      }
    }
  }

  /// The new nodes whose sum it is.
  const std::map<InputProduct, int>& split(int id) {
    return memoised(nodes_, id, [&] {
      std::map<InputProduct, int> nodes;
      if (whole_.nodes[id].joins.empty()) nodes[{}] = id;
      std::map<InputProduct, std::vector<Join>> joins;
      for (const Join& whole : whole_.nodes[id].joins) {
        for (auto& [product, join] : split(whole)) joins[product].push_back(std::move(join));
      }
      for (auto& [product, members] : joins) {
        Node node = graph_.nodes[id];
        node.diagrams = 0;
        for (const Join& join : members) node.diagrams = saturating_add(node.diagrams, graph_.diagrams(join));
        node.joins = std::move(members);
        nodes[product] = static_cast<int>(graph_.nodes.size());
        graph_.nodes.push_back(std::move(node));
      }
      return nodes;
    });
  }

  std::vector<std::pair<InputProduct, Join>> split(const Join& whole) {
    std::vector<std::pair<InputProduct, Join>> joins;
    if (!highest(whole).is_present) return joins;
    for (const auto& [product, piece] : model_.pieces.at(whole.vertex).vertices) {
      if (!is_zero(piece)) joins.emplace_back(product, Join{piece, whole.branches});
    }
    for (std::size_t leg = 0; leg < whole.branches.size(); ++leg) {
      if (whole.branches[leg] == Join::open) continue;
      std::vector<std::pair<InputProduct, Join>> longer;
      for (const auto& [factor, node] : split(whole.branches[leg])) {
        for (const auto& [product, join] : joins) {
          // Only a class whose partners all vanish can have more.
          if (product.size() + factor.size() > highest_degree) continue;
          longer.emplace_back(times(product, factor), join).second.branches[leg] = node;
        }
      }
      joins = std::move(longer);
    }
    return joins;
  }

  void list_outputs(const std::vector<Class>& classes) {
    std::map<std::size_t, std::pair<InputProduct, std::vector<std::pair<int, int>>>> columns;
    for (int first = 0; first < std::ssize(classes); ++first) {
      for (int second = first; second < std::ssize(classes); ++second) {
        if (!multiplied_.contains({classes[first].first, classes[second].first})) continue;
        const InputProduct product = times(classes[first].second, classes[second].second);
        auto& column = columns[column_of(product, inputs_.size())];
        column.first = product;
        column.second.emplace_back(first, second);
      }
    }
    // A value of zero still has one output, without any amplitudes.
    if (columns.empty()) {
      graph_.terms.clear();
      columns[0].second.emplace_back(0, 0);
    }
    graph_.order_classes = std::max(1, static_cast<int>(classes.size()));
    for (auto& [number, column] : columns) {
      graph_.outputs.push_back({name_of(column.first, inputs_), std::move(column.second)});
      result_.products.push_back(column.first);
    }
  }

  const DiagramGraph& whole_;
  const ExpandedModel& model_;
  const Parameters& parameters_;
  std::span<const std::string> inputs_;
  const ProcessLine& line_;
  ExpandedGraph result_;
  DiagramGraph& graph_ = result_.graph;
  std::map<int, bool> zeros_;
  std::map<int, HighestProduct> highest_;
  std::map<int, std::map<InputProduct, int>> nodes_;
  std::set<std::pair<int, int>> multiplied_;  // the old classes that the value has a product of
};

}  // namespace

ExpandedGraph expand_graph(const DiagramGraph& graph, const ExpandedModel& model,
                           const Parameters& parameters, std::span<const std::string> inputs,
                           const ProcessLine& line) {
  return GraphExpander(graph, model, parameters, inputs, line).run();
}

bool is_zero_vertex(int vertex, const Parameters& parameters) {
  for (const Vertex::Term& term : parameters.model().vertices[vertex].terms) {
    const Coupling& coupling = parameters.model().couplings[term.coupling];
    if (!coupling.refusal.empty()) return false;
    for (int part = 0; part < std::ssize(coupling.parts); ++part) {
      if (parameters.coupling(term.coupling, part) != 0.) return false;
    }
  }
  return true;
}

}  // namespace feynjit
