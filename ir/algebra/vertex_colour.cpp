#include "ir/algebra/vertex_colour.h"

#include <algorithm>
#include <map>

#include "ir/algebra/tensor_sum.h"

namespace feynjit {
namespace {

/// One use of an index: its first end, and the size of its representation (3, 6 or 8).
struct Port {
  int end = 0, dimension = 0;
};

/// One term of a product that is being expanded.
struct Network {
  Wiring wiring;
  Number factor;
};

/// Expands one product of tensors. All its networks number their ends alike.
class ColourExpansion {
 public:
  ColourExpansion(const Structure& structure, Representations legs, const TensorProduct& product,
                  bool leading)
      : structure_(structure), legs_(legs), leading_(leading), networks_{{Wiring(), product.factor}} {
    if (!product.scalars.empty())
      fail("has a factor that is not a simple fraction; move it into the coupling");
    if (!product.functions.empty()) fail("is no polynomial of colour tensors");
    std::vector<NamedTensor> tensors = product.tensors;
    // An Identity takes its representation from the tensors beside it.
    std::ranges::stable_partition(tensors, [](const NamedTensor& t) { return t.name != "Identity"; });
    for (const NamedTensor& tensor : tensors) add(tensor);
    for (const auto& [index, ports] : ports_) {
      if (index > 0 && std::cmp_less_equal(index, legs.size())) continue;
      if (ports.size() != 2 || ports[0].dimension != ports[1].dimension) {
        fail(fmt::format("must use its index {} twice, in one representation", index));
      }
      sum_over(ports[0], ports[1]);
    }
  }

  void finish(int open, ColourSumOfFlows& sum) {
    SlotEnds ends{};
    ends.fill(-1);
    for (int leg = 0; std::cmp_less(leg, legs_.size()); ++leg) {
      const std::vector<Port>& ports = ports_[leg + 1];
      const int dimension = std::abs(legs_[leg]);
      if (dimension == 1 && ports.empty()) continue;
      if (ports.size() != 1 || ports[0].dimension != dimension) {
        fail(fmt::format("doesn't fit particle {} of its vertex, whose colour is {}", leg + 1, legs_[leg]));
      }
      const int end = leg == open ? open_port(ports[0]) : ports[0].end;
      for (int k = 0; k < slot_count(dimension); ++k) ends[(leg == open ? open_slot : 2 * leg) + k] = end + k;
    }
    for (const Network& network : networks_) collect(network.wiring, ends, legs_, network.factor, sum);
  }

 private:
  using Wires = std::vector<std::pair<int, int>>;
  struct Alternative {
    Number factor;
    Wires wires;
  };

  [[noreturn]] void fail(std::string_view cause) const {
    throw UserError(structure_.where, "the colour structure '{}' {}", structure_.text, cause);
  }

  int add_ends(int count) {
    int first = 0;
    for (Network& network : networks_) first = network.wiring.add_ends(count);
    return first;
  }

  /// Multiplies by a sum, each of whose terms connects or glues some ends.
  void branch(const std::vector<Alternative>& alternatives, void (Wiring::*join)(int, int)) {
    std::vector<Network> product;
    for (const Network& network : networks_) {
      for (const Alternative& alternative : alternatives) {
        Network& term = product.emplace_back(Network{network.wiring, network.factor * alternative.factor});
        for (const auto& [a, b] : alternative.wires) (term.wiring.*join)(a, b);
      }
    }
    networks_ = std::move(product);
  }

  void connect(const std::vector<Alternative>& alternatives) { branch(alternatives, &Wiring::connect); }

  std::vector<int> add_ports(const NamedTensor& tensor, const std::vector<int>& dimensions) {
    if (tensor.indices.size() != dimensions.size()) {
      fail(fmt::format("gives {} the wrong number of indices", tensor.name));
    }
    std::vector<int> ends;
    for (std::size_t k = 0; k < dimensions.size(); ++k) {
      ends.push_back(add_ends(slot_count(dimensions[k])));
      ports_[tensor.indices[k]].push_back({ends.back(), dimensions[k]});
    }
    return ends;
  }

  /// The wires of Tr(T^a T^b ...).
  static Wires trace(const std::vector<int>& octets) {
    Wires wires;
    for (std::size_t k = 0; k < octets.size(); ++k)
      wires.emplace_back(octets[k] + 1, octets[(k + 1) % octets.size()]);
    return wires;
  }

  int identity_dimension(const NamedTensor& tensor) {
    for (const int index : tensor.indices) {
      if (index > 0 && std::cmp_less_equal(index, legs_.size())) return std::abs(legs_[index - 1]);
      if (!ports_[index].empty()) return ports_[index][0].dimension;
    }
    fail("has an Identity of no known representation");
  }

  void add_identity(const NamedTensor& tensor) {
    const int dimension = identity_dimension(tensor);
    if (dimension == 1) return;
    const std::vector<int> e = add_ports(tensor, {dimension, dimension});
    if (dimension == 3) connect({{1, {{e[0], e[1]}}}});
    if (dimension == 6) connect({{1, {{e[0], e[1]}, {e[0] + 1, e[1] + 1}}}});
    if (dimension == 8) connect({{2, trace(e)}});
  }

  void add_chain(const NamedTensor& tensor) {
    std::vector<int> dimensions(std::max<std::size_t>(tensor.indices.size(), 2), 8);
    const std::size_t octets = dimensions.size() - 2;
    dimensions[octets] = dimensions[octets + 1] = 3;
    const std::vector<int> e = add_ports(tensor, dimensions);
    Wires wires;
    int loose = e[octets];
    for (std::size_t k = 0; k < octets; ++k) wires.emplace_back(std::exchange(loose, e[k] + 1), e[k]);
    wires.emplace_back(loose, e[octets + 1]);
    connect({{1, wires}});
  }

  void add_epsilon(const NamedTensor& tensor) {
    const std::vector<int> e = add_ports(tensor, {3, 3, 3});
    int first = 0;
    for (Network& network : networks_) first = network.wiring.add_epsilon(tensor.name == "EpsilonBar");
    connect({{1, {{e[0], first}, {e[1], first + 1}, {e[2], first + 2}}}});
  }

  void add(const NamedTensor& tensor) {
    const std::string& name = tensor.name;
    if (name == "Identity") {
      add_identity(tensor);
    } else if (name == "T") {
      add_chain(tensor);
    } else if (name == "Tr" && !tensor.indices.empty()) {
      connect({{1, trace(add_ports(tensor, std::vector<int>(tensor.indices.size(), 8)))}});
    } else if (name == "f" || name == "d") {
      const std::vector<int> e = add_ports(tensor, {8, 8, 8});
      const Number factor = name == "f" ? Number::i() * -2 : Number(2);
      connect({{factor, trace(e)}, {factor.conjugate(), trace({e[2], e[1], e[0]})}});
    } else if (name == "Epsilon" || name == "EpsilonBar") {
      add_epsilon(tensor);
    } else if (name == "K6" || name == "K6Bar") {
      const std::vector<int> e = add_ports(tensor, {6, 3, 3});
      connect({{1, {{e[0], e[1]}, {e[0] + 1, e[2]}}}});
    } else if (name == "T6") {
      const std::vector<int> e = add_ports(tensor, {8, 6, 6});
      connect({{2, {{e[1], e[0]}, {e[0] + 1, e[2]}, {e[1] + 1, e[2] + 1}}}});
    } else {
      fail(fmt::format("uses '{}', which is not supported", name));
    }
  }

  void sum_over(const Port& first, const Port& second) {
    const int a = first.end, b = second.end;
    const Number half = Number::ratio(1, 2);
    const Alternative crossed{half, {{a, b + 1}, {a + 1, b}}};
    if (first.dimension == 3) branch({{1, {{a, b}}}}, &Wiring::glue);
    if (first.dimension == 6) branch({crossed, {half, {{a, b}, {a + 1, b + 1}}}}, &Wiring::glue);
    if (first.dimension != 8) return;
    if (leading_) return branch({crossed}, &Wiring::glue);
    branch({crossed, {-half / colours, {{a, a + 1}, {b, b + 1}}}}, &Wiring::glue);
  }

  /// Contracts the port with its generator or Clebsch-Gordan tensor, and returns the first plain index.
  int open_port(const Port& port) {
    if (port.dimension == 3) return port.end;
    const int inner = add_ends(2), outer = add_ends(2);
    connect({{1, {{inner, outer}, {inner + 1, outer + 1}}}});
    sum_over(port, {inner, port.dimension});
    return outer;
  }

  const Structure& structure_;
  Representations legs_;
  bool leading_;
  std::vector<Network> networks_;
  std::map<int, std::vector<Port>> ports_;
};

}  // namespace

ColourSumOfFlows vertex_colour(const Structure& structure, Representations legs, int open, bool leading) {
  const auto is_tensor = [](const std::string& name) { return name != "complex" && name != "sqrt"; };
  ColourSumOfFlows sum;
  for (const TensorProduct& product :
       multiply_out(parse_expression(structure.text, structure.where), structure.where, is_tensor)) {
    ColourExpansion(structure, legs, product, leading).finish(open, sum);
  }
  return sum;
}

}  // namespace feynjit
