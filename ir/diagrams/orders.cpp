#include "ir/diagrams/orders.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <utility>

#include "ir/algebra/hash.h"

namespace feynjit {
namespace {

using Relation = OrderConstraint::Relation;

double weighted_power(const Vertex& vertex, const Model& model) {
  double power = 0;
  for (std::size_t k = 0; k < vertex.orders.size(); ++k)
    power += static_cast<double>(vertex.orders[k]) * model.orders[k].hierarchy;
  return power;
}

}  // namespace

Orders operator+(Orders a, const Orders& b) {
  for (std::size_t k = 0; k < a.size(); ++k) a[k] = static_cast<std::int16_t>(a[k] + b[k]);
  return a;
}

bool searches_orders(const ProcessLine& line, bool is_decay) {
  return line.constraints.empty() && (is_decay || line.incoming.size() > 1);
}

OrderCounter::OrderCounter(const Model& model, const ProcessLine& line, bool split)
    : model_(&model), falls_(model.orders.size()) {
  for (const Vertex& vertex : model.vertices) {
    for (std::size_t k = 0; k < vertex.orders.size(); ++k) {
      if (vertex.orders[k] < 0) falls_[k] = true;
    }
    weighted_falls_ = weighted_falls_ || weighted_power(vertex, model) < 0;
  }
  const auto is_used = [&](int order) {
    return std::ranges::any_of(model.vertices, [order](const Vertex& v) { return v.orders[order] != 0; });
  };
  count_for(line, false);
  if (split) {
    for (const OrderConstraint& constraint : line.constraints) {
      const bool known = std::ranges::count(split_, constraint.order) > 0;
      if (!bans(constraint) && !known) split_.push_back(constraint.order);
    }
  }
  const bool split_all = split && split_.empty();
  for (int order = 0; std::cmp_less(order, model.orders.size()); ++order) {
    if (!(split_all || model.orders[order].cap) || !is_used(order)) continue;
    count(order, line.where);
    if (split_all) split_.emplace_back(order);
  }
}

bool OrderCounter::bans(const OrderConstraint& constraint) const {
  return constraint.order && constraint.value == 0 && constraint.relation != Relation::above &&
         !falls(constraint.order);
}

void OrderCounter::count(Order order, const Location& where) {
  if (std::ranges::count(counted_, order) > 0) return;
  if (counted_.size() == Orders().size()) {
    throw UserError(where,
                    "over {} coupling orders would have to be told apart; constrain fewer, and to split a "
                    "value by orders name the ones to split by (as in NP<=1)",
                    Orders().size());
  }
  counted_.push_back(order);
}

void OrderCounter::count_for(const ProcessLine& line, bool is_decay) {
  if (searches_orders(line, is_decay)) count(std::nullopt, line.where);
  for (const OrderConstraint& constraint : line.constraints) {
    if (!bans(constraint)) count(constraint.order, line.where);
  }
  for (const ProcessLine& decay : line.decays) count_for(decay, true);
}

std::size_t OrderCounter::place(Order order) const {
  const auto found = std::ranges::find(counted_, order);
  FJ_CHECK(found != counted_.end());
  return found - counted_.begin();
}

std::string OrderCounter::name(Order order) const { return order ? model_->orders[*order].name : "WEIGHTED"; }

Orders OrderCounter::of(const Vertex& vertex) const {
  // The product of two diagrams must still fit into Orders.
  constexpr int max_power = 1000;
  Orders orders{};
  for (std::size_t k = 0; k < counted_.size(); ++k) {
    const Order order = counted_[k];
    const double power = order ? vertex.orders[*order] : weighted_power(vertex, *model_);
    if (std::abs(power) > max_power) {
      throw UserError(vertex.where, "the vertex {} has the order {}={}, and {} is the limit", vertex.name,
                      name(counted_[k]), power, max_power);
    }
    orders[k] = static_cast<std::int16_t>(power);
  }
  return orders;
}

bool OrderCounter::allows(const ProcessLine& line, const Vertex& vertex) const {
  return std::ranges::none_of(line.constraints, [&](const OrderConstraint& constraint) {
    return constraint.order && bans(constraint) && vertex.orders[*constraint.order] > 0;
  });
}

Orders OrderCounter::limits(const ProcessLine& line, std::optional<int> weighted_limit) const {
  Orders limits{};
  limits.fill(std::numeric_limits<std::int16_t>::max());
  const auto lower = [&](Order order, int value) {
    std::int16_t& limit = limits[place(order)];
    limit =
        static_cast<std::int16_t>(std::clamp<int>(value, std::numeric_limits<std::int16_t>::min(), limit));
  };
  if (weighted_limit) lower(std::nullopt, *weighted_limit);
  for (const Order order : counted_) {
    if (const auto cap = order ? model_->orders[*order].cap : std::nullopt) lower(order, *cap);
  }
  for (const OrderConstraint& constraint : line.constraints) {
    // A bound on a product is one on each factor, unless it is relative or the other may be negative.
    const bool on_product_only = constraint.squared && (constraint.value < 0 || falls(constraint.order));
    if (constraint.relation != Relation::above && !on_product_only && !bans(constraint)) {
      lower(constraint.order, constraint.value);
    }
  }
  return limits;
}

Orders OrderCounter::limits_of_parts(Orders limits) const {
  for (std::size_t k = 0; k < counted_.size(); ++k) {
    if (falls(counted_[k])) limits[k] = std::numeric_limits<std::int16_t>::max();
  }
  return limits;
}

bool OrderCounter::passes(const std::vector<OrderConstraint>& constraints, const Orders& orders) const {
  return std::ranges::all_of(constraints, [&](const OrderConstraint& constraint) {
    const int power = orders[place(constraint.order)];
    if (constraint.relation == Relation::at_most) return power <= constraint.value;
    return constraint.relation == Relation::exactly ? power == constraint.value : power > constraint.value;
  });
}

bool OrderCounter::selects(const ProcessLine& line, const Orders& orders) const {
  return std::ranges::all_of(line.constraints, [&](const OrderConstraint& c) {
    return c.squared || bans(c) || passes({c}, orders);
  });
}

bool OrderCounter::selects_chain(const ProcessLine& line, const Orders& total) const {
  return std::ranges::all_of(line.chain_constraints,
                             [&](const OrderConstraint& c) { return bans(c) || passes({c}, total); });
}

OrderClasses OrderCounter::classify(const ProcessLine& line, const std::vector<Orders>& present) const {
  std::vector<OrderConstraint> squared, relative;
  for (const OrderConstraint& constraint : line.constraints) {
    if (constraint.squared && !bans(constraint))
      (constraint.value < 0 ? relative : squared).push_back(constraint);
  }
  const auto has_product = [&](const Orders& a) {
    return std::ranges::any_of(present, [&](const Orders& b) { return passes(squared, a + b); });
  };
  // X^2<=-n asks for the n-th lowest power.
  for (OrderConstraint constraint : relative) {
    int lowest = std::numeric_limits<std::int16_t>::max();
    for (const Orders& orders : present) {
      if (has_product(orders)) lowest = std::min<int>(lowest, orders[place(constraint.order)]);
    }
    constraint.value = 2 * lowest + 2 * (-constraint.value - 1);
    squared.push_back(constraint);
  }

  OrderClasses result;
  Interner<Orders> classes;
  for (const Orders& orders : present) {
    Orders telling{};
    for (const OrderConstraint& c : squared) telling[place(c.order)] = orders[place(c.order)];
    for (const Order order : split_) telling[place(order)] = orders[place(order)];
    result.class_of.push_back(has_product(orders) ? classes.intern(telling) : -1);
  }
  result.count = classes.size();

  std::map<std::vector<int>, SquaredOrder> outputs;
  for (int second = 0; second < classes.size(); ++second) {
    for (int first = 0; first <= second; ++first) {
      const Orders product = classes[first] + classes[second];
      if (!passes(squared, product)) continue;
      std::vector<int> powers;
      std::string label;
      for (const Order order : split_) {
        powers.push_back(product[place(order)]);
        label += fmt::format("{}{}^2={}", label.empty() ? "" : " ", name(order), powers.back());
      }
      outputs[powers].name = label;
      outputs[powers].products.emplace_back(first, second);
    }
  }
  for (auto& [powers, output] : outputs) result.outputs.push_back(std::move(output));
  return result;
}

std::string OrderCounter::to_text(const Orders& orders) const {
  std::string text;
  for (std::size_t k = 0; k < counted_.size(); ++k) {
    if (orders[k] != 0) text += fmt::format(" {}={}", name(counted_[k]), orders[k]);
  }
  return text;
}

}  // namespace feynjit
