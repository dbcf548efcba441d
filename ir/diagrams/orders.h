// Coupling orders: which ones a process must count, and which diagrams and products its constraints keep.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "ir/cards/process_card.h"

namespace feynjit {

/// The powers of the counted orders.
using Orders = std::array<std::int16_t, 16>;

Orders operator+(Orders a, const Orders& b);

/// The products of two classes of diagrams that make one column of the result.
struct SquaredOrder {
  std::string name;
  std::vector<std::pair<int, int>> products;  ///< first <= second; a mixed product counts twice
};

/// Diagrams whose amplitudes may be added before they are squared form a class.
struct OrderClasses {
  std::vector<int> class_of;  ///< for each given vector of orders; -1 if it is in no product
  int count = 0;
  std::vector<SquaredOrder> outputs;
};

/// Counts only the orders that can matter to a line and its decays. Models have up to hundreds, and currents
/// that differ in a counted one cannot be summed.
class OrderCounter {
 public:
  /// With `split`, the result has a column for each power of the orders that the line names, or of all.
  OrderCounter(const Model& model, const ProcessLine& line, bool split);

  [[nodiscard]] Orders of(const Vertex& vertex) const;
  [[nodiscard]] int weighted(const Orders& orders) const { return orders[place(std::nullopt)]; }

  /// False if the line allows none of an order that the vertex has.
  [[nodiscard]] bool allows(const ProcessLine& line, const Vertex& vertex) const;
  /// No diagram may exceed these.
  [[nodiscard]] Orders limits(const ProcessLine& line, std::optional<int> weighted_limit) const;
  /// Those of `limits` that hold for each part of a diagram too.
  [[nodiscard]] Orders limits_of_parts(Orders limits) const;
  /// The line's constraints on whole diagrams.
  [[nodiscard]] bool selects(const ProcessLine& line, const Orders& orders) const;
  /// The same for the orders of a diagram together with its decays.
  [[nodiscard]] bool selects_chain(const ProcessLine& line, const Orders& total) const;
  /// Applies the line's squared constraints to the orders that its diagrams have.
  [[nodiscard]] OrderClasses classify(const ProcessLine& line, const std::vector<Orders>& present) const;

  [[nodiscard]] std::string to_text(const Orders& orders) const;

 private:
  using Order = std::optional<int>;  // none is WEIGHTED

  /// Whether some vertex has a negative power, as models give to a factor of the vacuum expectation value.
  [[nodiscard]] bool falls(Order order) const { return order ? falls_[*order] : weighted_falls_; }
  /// Such an order needs no counting: its vertices are left out.
  [[nodiscard]] bool bans(const OrderConstraint& constraint) const;
  void count(Order order, const Location& where);
  void count_for(const ProcessLine& line, bool is_decay);
  [[nodiscard]] std::size_t place(Order order) const;
  [[nodiscard]] std::string name(Order order) const;
  [[nodiscard]] bool passes(const std::vector<OrderConstraint>& constraints, const Orders& orders) const;

  const Model* model_;
  std::vector<bool> falls_;
  bool weighted_falls_ = false;
  std::vector<Order> counted_, split_;
};

/// Whether MadGraph looks for the lowest weighted order that gives the line a diagram.
bool searches_orders(const ProcessLine& line, bool is_decay);

}  // namespace feynjit
