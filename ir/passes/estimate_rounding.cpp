#include "ir/passes/estimate_rounding.h"

#include <algorithm>
#include <numeric>

#include "ir/passes/rounding_routines.h"

namespace feynjit {
namespace {

/// A GPU's block waits for the longest task of each level, and a call takes it about as long as 16 loads.
constexpr std::size_t longest_run = 4, widest_sum = 16;

RoundingModel model_of(const Program& program, bool interferes) {
  constexpr double single = 0x1p-24, plain = 0x1p-53, twofold = 0x1p-104;
  // Fitted, so that the largest error in a million events stays within a few times its estimate.
  constexpr double step = 2, denominator = 4, colour_sum = 4;
  const Precision precision = program.precision;
  const double wide = precision == Precision::quad ? twofold : plain;
  const bool sums_in_single = has_single(precision);
  return {.noise_weight = program.colour.weight_of_a_flow,
          .of_currents = step * (precision == Precision::fp32 ? single : wide),
          .of_denominators = denominator * wide,
          .of_colour_sum = colour_sum * (sums_in_single ? single : plain),
          .underflow = sums_in_single ? 1e-35 : 0,
          .interferes = interferes};
}

class RoundingEstimate {
 public:
  explicit RoundingEstimate(TaskPool& pool);

  /// In the group of these amplitudes.
  void add(const std::vector<Amplitude>& amplitudes);
  /// In the last group.
  void finish();

 private:
  using Item = tasks::Item;
  using Calls = std::vector<tasks::Call>;

  Item* measure(int id);
  /// Fewer calls with the same sum. They add up those of short runs, which workers can share.
  Calls in_runs(const Calls& calls);
  /// A task that adds them up.
  Item* total(Calls calls, int result = -1);

  TaskPool& pool_;
  const Currents& currents_;
  RoundingRoutines routines_;
  std::vector<Item*> measures_;
  std::map<int, Calls> noises_;  // by order class
  std::map<std::pair<LegSet, int>, tasks::Call> conditions_;
};

RoundingEstimate::RoundingEstimate(TaskPool& pool)
    : pool_(pool),
      currents_(pool.currents()),
      routines_(pool.library(), currents_, pool.program().layout),
      measures_(currents_.currents.size()) {
  pool.program().sum_size = std::max(pool.program().sum_size, RoundingRoutines::sums);
}

tasks::Item* RoundingEstimate::measure(int id) {
  if (measures_[id] != nullptr) return measures_[id];
  const Current& current = currents_.currents[id];
  Item item{.kind = StepKind::currents, .size = RoundingRoutines::size};
  const int states = static_cast<int>(currents_.state_count(current.legs)), in_a_call = std::gcd(states, 8);
  for (int state = 0; state < states; state += in_a_call) {
    item.calls.push_back(
        pool_.call(routines_.squares(current.shape, in_a_call), [&](int) { return pool_.current(id); }));
    item.calls.back().operands[0].offset = pool_.program().layout.offset(current.shape.size(), state);
  }
  for (const Term& term : current.terms) {
    item.calls.push_back(pool_.call(routines_.term(term), [&](std::size_t k) {
      const std::size_t count = term.operands.size();
      if (k < count) return measure(term.operands[k]);
      return k < 2 * count ? pool_.momentum(currents_.currents[term.operands[k - count]].legs)
                           : pool_.strong_power(term.action.strong_power);
    }));
  }
  const auto momentum_or_denominator = [&](int k) {
    return k == 0 ? pool_.momentum(current.legs) : pool_.denominator(current.legs, current.line);
  };
  item.last = pool_.call(routines_.finish(current), momentum_or_denominator);
  const std::pair line(current.legs, current.line);
  if (current.line >= 0 && !conditions_.contains(line))
    conditions_[line] = pool_.call(routines_.condition(current.line), momentum_or_denominator);
  return measures_[id] = pool_.add(std::move(item));
}

void RoundingEstimate::add(const std::vector<Amplitude>& amplitudes) {
  // Many flows have the same product.
  std::map<std::array<int, 4>, Number> weights;
  for (const Amplitude& amplitude : amplitudes) {
    for (const auto& [pivot, rest, factor, strong_power] : amplitude.products) {
      Number& weight = weights[{amplitude.order_class, pivot, rest, strong_power}];
      weight = weight + factor * factor.conjugate();
    }
  }
  std::map<int, Calls> products;
  for (const auto& [key, weight] : weights) {
    const auto [order_class, pivot, rest, strong_power] = key;
    products[order_class].push_back(pool_.call(
        routines_.product({pivot, rest, weight, strong_power}),
        [&](int k) { return k == 2 ? pool_.strong_power(strong_power) : measure(k == 0 ? pivot : rest); }));
  }
  for (const auto& [order_class, calls] : products)
    std::ranges::move(in_runs(calls), std::back_inserter(noises_[order_class]));
}

RoundingEstimate::Calls RoundingEstimate::in_runs(const Calls& calls) {
  std::vector<Item*> runs;
  for (auto first = calls.begin(), last = first; first != calls.end(); first = last) {
    last += std::min<std::ptrdiff_t>(longest_run, calls.end() - first);
    runs.push_back(total({first, last}));
  }
  Calls sums;
  for (std::size_t first = 0, count = 0; first < runs.size(); first += count) {
    count = std::min(widest_sum, runs.size() - first);
    sums.push_back(
        pool_.call(routines_.numbers(static_cast<int>(count)), [&](int k) { return runs[first + k]; }));
  }
  return sums;
}

tasks::Item* RoundingEstimate::total(Calls calls, int result) {
  while (calls.size() > longest_run) calls = in_runs(calls);
  return pool_.add_sum({.calls = std::move(calls), .result = result}, Shape().with_real_parts(1));
}

void RoundingEstimate::finish() {
  Program& program = pool_.program();
  const std::vector<std::pair<int, int>>& pairs = program.colour.class_pairs;
  const auto is_present = [this](const auto& pair) {
    return noises_.contains(pair.first) && noises_.contains(pair.second);
  };
  const std::size_t classes = noises_.size();
  const bool interferes =
      std::cmp_less(std::ranges::count_if(pairs, is_present), classes * (classes + 1) / 2);
  Calls noise, conditions;
  if (interferes) {
    std::map<int, Item*> totals;
    for (auto& [order_class, calls] : noises_) totals[order_class] = total(std::move(calls));
    for (const auto& pair : pairs) {
      if (!is_present(pair)) continue;
      noise.push_back(pool_.call(routines_.geometric_mean(),
                                 [&](int k) { return totals[k == 0 ? pair.first : pair.second]; }));
    }
  } else {
    for (auto& [order_class, calls] : noises_) std::ranges::move(calls, std::back_inserter(noise));
  }
  for (auto& [line, call] : conditions_) conditions.push_back(std::move(call));
  total(std::move(noise), noise_cell);
  total(std::move(conditions), condition_cell);
  FJ_CHECK(pool_.add_result_cells(rounding_cells) == 0);
  program.rounding = model_of(program, interferes);
}

}  // namespace

void estimate_rounding(TaskPool& pool) {
  RoundingEstimate estimate(pool);
  for (int group = 0; const std::vector<Amplitude>& amplitudes : pool.currents().groups) {
    pool.enter_group(group++);
    estimate.add(amplitudes);
  }
  estimate.finish();
}

}  // namespace feynjit
