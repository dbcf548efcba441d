#include "service/tools/tune/search.h"

#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include <spdlog/spdlog.h>

#include "service/engine/plan.h"

namespace feynjit::tune {
namespace {

/// A smaller gain is taken for noise. One that was measured only once needs more.
constexpr double least_gain = 1.02, least_unconfirmed_gain = 1.15;
constexpr std::size_t most_leaders = 3;
constexpr int most_rounds = 5;
constexpr std::uint64_t group_step = 4;

double quantile(std::vector<double> numbers, double share) {
  std::ranges::sort(numbers);
  return numbers[static_cast<std::size_t>(share * static_cast<double>(numbers.size() - 1))];
}

/// The usual size is added to each event's own, since an interference can pass through zero.
bool agree(const std::vector<double>& values, const std::vector<double>& expected, Precision precision) {
  const double tolerance = precision == Precision::fp32 ? 1e-2 : precision == Precision::mixed ? 1e-3 : 1e-9;
  std::vector<double> sizes = {0};
  for (const double value : expected) {
    if (std::isfinite(value)) sizes.push_back(std::abs(value));
  }
  const double usual = quantile(sizes, 0.5);
  return std::ranges::equal(values, expected, [&](double value, double reference) {
    return !std::isfinite(reference) ||
           std::abs(value - reference) <= tolerance * (std::abs(reference) + usual);
  });
}

bool is_same_kernel(const Trial& a, const Trial& b) {
  const auto traits = [](const Trial& trial) {
    const Summary& summary = trial.summary;
    return std::tie(summary.groups, summary.fusion, summary.unrolled, summary.shape, summary.launches,
                    summary.operations, trial.kernel.colour_sum, trial.kernel.graphs);
  };
  return traits(a) == traits(b);
}

/// A compiler's time grows faster than the length of straight-line code.
double seconds_to_unroll(std::uint64_t operations) {
  const double thousands = static_cast<double>(operations) / 1000;
  return 0.1 * thousands * (1 + thousands / 50);
}

Standpoint standpoint_of(const Trial& trial, const Schedule& pinned) {
  const auto state = [](bool is_on) { return is_on ? Switch::on : Switch::off; };
  const Summary& summary = trial.summary;
  return {trial.schedule,
          {trial.largest_group(), summary.fusion, state(summary.unrolled), trial.kernel.colour_sum,
           state(trial.kernel.graphs), summary.shape},
          pinned,
          summary.launches};
}

class Search {
 public:
  Search(Testbed& testbed, const SearchOptions& options) : testbed_(testbed), options_(options) {}

  Tuning run() && {
    add({});
    if (options_.pinned != Schedule()) {
      start_ = add(options_.pinned).value_or(SIZE_MAX);
      if (start_ == SIZE_MAX) throw SystemError("the given schedule does not give the values of `auto`");
    }
    best_ = start_;
    const double for_final = 3 * (most_leaders + 1) * seconds_to_repeat(start_);
    const double end = options_.seconds - std::min(for_final, options_.seconds / 4);

    deadline_ = end;
    if (options_.pinned == Schedule()) attempt(options_.known, usual_seconds(start_));
    deadline_ = 0.6 * end;  // leaves time for the curves
    descend(best_);
    explore_until(end);
    // Without a leader there is no final comparison to keep time for.
    if (!tuning_.is_complete && best_ == start_) explore_until(options_.seconds);
    tuning_.winner = confirm_leaders();
    if (tuning_.winner == 0) trials()[0].schedule = options_.pinned;
    return std::move(tuning_);
  }

 private:
  std::vector<Trial>& trials() { return tuning_.trials; }

  /// Takes up what was left out before.
  void explore_until(double deadline) {
    deadline_ = deadline;
    tuning_.is_complete = true;
    sweep_groups(best_);
    descend(best_);
    descend_in_other_form();
    descend(start_);  // an early lead of split fusion hides the slices, which it lacks
  }

  double seconds_to_repeat(std::size_t trial) { return trials()[trial].seconds - trials()[trial].compiling; }

  /// Of a trial much like this one, whose own kernel may have come from the cache.
  double usual_seconds(std::size_t like) {
    const Summary& model = trials()[like].summary;
    double compiling = 0;
    for (const Trial& trial : trials()) {
      if (trial.summary.unrolled == model.unrolled && trial.summary.groups.size() <= model.groups.size())
        compiling = std::max(compiling, trial.compiling);
    }
    return compiling + seconds_to_repeat(like);
  }

  /// The trial that runs this schedule's kernel, or none if its values are wrong.
  std::optional<std::size_t> add(const Schedule& schedule) {
    testbed_.show(tuning_);
    const double start = testbed_.now();
    Trial trial{.schedule = schedule, .summary = testbed_.plan(schedule)};
    const double planned = testbed_.now();
    trial.kernel = testbed_.compile();
    trial.compiling = testbed_.now() - planned;
    for (std::size_t other = 0; other < trials().size(); ++other) {
      if (is_same_kernel(trial, trials()[other])) return other;
    }
    Measurement measurement = testbed_.measure();
    if (trials().empty()) expected_ = measurement.values;
    if (!agree(measurement.values, expected_, options_.precision)) {
      spdlog::warn("a schedule gave other values than `auto`, and is left out");
      return std::nullopt;
    }
    trial.rate = measurement.rate;
    trial.seconds = testbed_.now() - start;
    trials().push_back(std::move(trial));
    return trials().size() - 1;
  }

  // g++ 12 loses the earlier value of a variable to which a throwing call is assigned, so this returns.
  std::optional<std::size_t> add_unless_refused(const Schedule& schedule) {
    try {
      return add(schedule);
    } catch (const UserError& error) {
      spdlog::debug("a schedule is refused: {}", error.what());
    } catch (const SystemError& error) {
      spdlog::info("a schedule cannot run here: {}", error.what());
    }
    return std::nullopt;
  }

  /// None if the schedule is refused, or would end after the deadline.
  std::optional<std::size_t> attempt(const Schedule& schedule, double expected_seconds) {
    if (schedule == options_.pinned) return start_;
    for (const auto& [earlier, outcome] : attempts_) {
      if (earlier == schedule) return outcome;
    }
    if (testbed_.now() + expected_seconds > deadline_) {
      tuning_.is_complete = false;
      return std::nullopt;
    }
    const std::optional<std::size_t> outcome = add_unless_refused(schedule);
    attempts_.emplace_back(schedule, outcome);
    if (!outcome) ++tuning_.refused;
    if (outcome && is_better(*outcome, best_)) best_ = *outcome;
    return outcome;
  }

  /// Untuned `auto` is no candidate if it lacks a pinned choice.
  bool is_better(std::size_t trial, std::size_t than) {
    return trial >= start_ && trials()[trial].rate > least_gain * trials()[than].rate;
  }

  /// The fastest neighbour along an axis, or `from` itself.
  std::size_t step(std::size_t from, Axis axis) {
    Trial origin = trials()[from];
    if (from == start_) origin.schedule = options_.pinned;
    double seconds = usual_seconds(from);
    if (axis == vary_unrolling && !origin.summary.unrolled) {
      constexpr std::uint64_t beyond_any_gain = 200'000;
      if (origin.summary.operations > beyond_any_gain) return from;
      seconds += seconds_to_unroll(origin.summary.operations);
    }
    std::size_t to = from;
    for (const Schedule& schedule : axis(standpoint_of(origin, options_.pinned))) {
      const std::optional<std::size_t> trial = attempt(schedule, seconds);
      if (trial && is_better(*trial, to)) to = *trial;
    }
    return to;
  }

  void descend(std::size_t from) {
    for (std::size_t before = SIZE_MAX; before != from;) {
      before = from;
      const Dialect dialect = dialect_of(options_.backend);
      const Scheduler* scheduler = schedulers_for(dialect).at(trials()[from].summary.scheduler);
      for (const Axis axis : scheduler->axes(dialect)) {
        for (std::size_t last = SIZE_MAX; last != from;) last = std::exchange(from, step(from, axis));
      }
    }
  }

  /// Tables that lose narrowly to straight-line code may win with another shape, and the other way round.
  void descend_in_other_form() {
    for (const std::size_t trial : by_rate()) {
      if (trials()[trial].summary.unrolled == trials()[best_].summary.unrolled) continue;
      if (trials()[trial].rate > 0.6 * trials()[best_].rate) descend(trial);
      return;
    }
  }

  /// From one group down to single diagrams, since each step costs more than the last.
  void sweep_groups(std::size_t base) {
    const Schedule& pinned = options_.pinned;
    const std::vector<std::uint64_t>& groups = trials()[base].summary.groups;
    const std::uint64_t diagrams = std::accumulate(groups.begin(), groups.end(), std::uint64_t{0});
    std::vector<std::uint64_t> sizes;
    for (std::uint64_t size = 1; 2 * size <= diagrams; size *= group_step) sizes.insert(sizes.begin(), size);
    sizes.insert(sizes.begin(), 0);
    if (pinned.diagrams_per_group != 0) sizes = {pinned.diagrams_per_group};

    struct Curve {
      Schedule schedule;
      double next_seconds = 0;
    };
    std::vector<Curve> curves;
    for (const Fusion fusion : {Fusion::fused, Fusion::split}) {
      if (pinned.fusion != Fusion::automatic && pinned.fusion != fusion) continue;
      const bool needs_tables = fusion == Fusion::split && trials()[base].summary.unrolled;
      Schedule schedule = needs_tables || base == start_ ? pinned : trials()[base].schedule;
      schedule.fusion = fusion;
      curves.push_back({schedule, usual_seconds(base)});
    }
    for (const std::uint64_t size : sizes) {
      for (Curve& curve : curves) {
        curve.schedule.diagrams_per_group = size;
        const std::optional<std::size_t> trial = attempt(curve.schedule, curve.next_seconds);
        if (trial) trials()[*trial].is_on_curve = true;
        curve.next_seconds = trial ? usual_seconds(*trial) + 3 * seconds_to_repeat(*trial) : HUGE_VAL;
      }
      std::erase_if(curves, [](const Curve& curve) { return std::isinf(curve.next_seconds); });
    }
  }

  /// The candidates, the fastest first.
  std::vector<std::size_t> by_rate() {
    std::vector<std::size_t> order(trials().size() - start_);
    std::iota(order.begin(), order.end(), start_);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t trial) { return trials()[trial].rate; });
    return order;
  }

  double measure_again(std::size_t trial) {
    testbed_.plan(trials()[trial].schedule);
    testbed_.compile();
    return testbed_.measure().rate;
  }

  /// Takes turns between the start and the leaders, so that a machine's drift touches both alike.
  std::size_t confirm_leaders() {
    std::vector<std::size_t> leaders = by_rate();
    std::erase_if(leaders, [&](std::size_t trial) { return !is_better(trial, start_); });
    if (leaders.empty()) return start_;
    const auto rounds_that_fit = [&] {
      double seconds = seconds_to_repeat(start_);
      for (const std::size_t leader : leaders) seconds += seconds_to_repeat(leader);
      return (options_.seconds - testbed_.now()) / seconds;
    };
    while (leaders.size() > most_leaders || (leaders.size() > 1 && rounds_that_fit() < 3)) leaders.pop_back();

    std::vector<double> start_rates;
    std::vector<std::vector<double>> gains(leaders.size());
    for (int round = 0; round < most_rounds && rounds_that_fit() >= 1; ++round) {
      testbed_.show(tuning_);
      start_rates.push_back(measure_again(start_));
      for (std::size_t k = 0; k < leaders.size(); ++k)
        gains[k].push_back(measure_again(leaders[k]) / start_rates.back());
    }
    if (start_rates.empty())
      return trials()[leaders[0]].rate > least_unconfirmed_gain * trials()[start_].rate ? leaders[0] : start_;

    // The start keeps its first rate, to which those of the other trials are closer in time.
    trials()[start_].rounds = static_cast<int>(start_rates.size());
    std::size_t winner = start_;
    for (std::size_t k = 0; k < leaders.size(); ++k) {
      Trial& leader = trials()[leaders[k]];
      leader.rate = trials()[start_].rate * quantile(gains[k], 0.5);
      leader.rounds = trials()[start_].rounds;
      if (quantile(gains[k], 0.25) > least_gain && leader.rate > trials()[winner].rate) winner = leaders[k];
    }
    return winner;
  }

  Testbed& testbed_;
  const SearchOptions& options_;
  Tuning tuning_;
  std::vector<std::pair<Schedule, std::optional<std::size_t>>> attempts_;
  std::vector<double> expected_;
  std::size_t start_ = 0, best_ = 0;  // the start is the trial that runs the pinned schedule's kernel
  double deadline_ = 0;
};

}  // namespace

Tuning search(Testbed& testbed, const SearchOptions& options) { return Search(testbed, options).run(); }

}  // namespace feynjit::tune
