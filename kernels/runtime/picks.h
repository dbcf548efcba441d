// From one event's weights to its channel's share, its helicity and its colour flow. The host includes this
// too.
#pragma once

#include "ir/program/rounding.h"
#include "kernels/runtime/team.h"
#include "kernels/runtime/wishes.h"

namespace feynjit::runtime {

/// In several chains, since each addition waits for the one before, and for its load.
template <int size, int spacing, class Weight>
FJ_INLINE double total_of(Team<size, spacing> team, int count, Weight weight) {
  constexpr int chains = FJ_ON_GPU ? 4 : 2;
  double sums[chains] = {};
  int k = team.rank;
  for (; k + (chains - 1) * size < count; k += chains * size) {
    FJ_UNROLL
    for (int chain = 0; chain < chains; ++chain) sums[chain] += weight(k + chain * size);
  }
  for (; k < count; k += size) sums[0] += weight(k);
  FJ_UNROLL
  for (int chain = 1; chain < chains; ++chain) sums[0] += sums[chain];
  return team.total(sums[0]);
}

/// The first entry at which the running sum exceeds `random` times the total, else the last that has a
/// weight.
template <int size, int spacing, class Weight>
FJ_INLINE int pick(Team<size, spacing> team, int count, double total, double random, Weight weight) {
  if (!(total > 0 && total * 0 == 0)) return no_number;
  const double threshold = random * total;
  double sum = 0;
  int picked = 0;
  // No branch depends on the event.
  for (int first = 0; first < count; first += size) {
    const int k = first + team.rank;
    sum += team.running_total(k < count ? weight(k) : 0);
    picked += k < count && (sum <= threshold || random == 1) ? 1 : 0;
    sum = team.of_member(sum, size - 1);
  }
  picked = team.total(picked);
  while (picked > 0 && (picked == count || weight(picked) == 0)) --picked;
  return picked;
}

/// `read(place)`, unless the place is negative. Without a branch, several such loads can be on their way.
template <class Read>
FJ_INLINE double zero_if_absent(int place, Read read) {
  const double number = read(place < 0 ? 0 : place);
  return place < 0 ? 0 : number;
}

/// An event's weights among its stored cells, which `cell(k)` reads.
template <class Cell>
struct StoredWeights {
  const Job& job;
  Cell cell;

  FJ_INLINE StoredWeights(const Job& own_job, Cell read) : job(own_job), cell(read) {}
  [[nodiscard]] FJ_INLINE double flow(int row) const { return cell(job.flow_weights_at + row); }
  [[nodiscard]] FJ_INLINE double helicity(int number) const { return cell(job.helicity_weights_at + number); }
};

template <class Weights>
FJ_INLINE double flow_weight(const Job& job, int flow, const Weights& weights) {
  return zero_if_absent(job.flow_rows[flow], [&](int row) { return weights.flow(row); });
}

/// The colour flow of an event in this channel: among those that it allows, or else among all.
template <int size, int spacing, class Weights>
FJ_INLINE int pick_colour(const Job& job, int channel, double random, Team<size, spacing> team,
                          const Weights& weights) {
  const int* allowed = job.allowed_flows + job.allowed_starts[channel];
  const int count = job.allowed_starts[channel + 1] - job.allowed_starts[channel];
  const auto of_flow = [&](int f) { return flow_weight(job, f, weights); };
  const auto of_allowed = [&](int k) { return of_flow(allowed[k]); };
  const int picked = pick(team, count, total_of(team, count, of_allowed), random, of_allowed);
  if (picked != no_number) return allowed[picked];
  return pick(team, job.flows, total_of(team, job.flows, of_flow), random, of_flow);
}

/// Whether the event has that from a recursion, with enough digits. If not, the single channels are added up,
/// so that the shares make 1 however poor they are.
template <class Cell>
FJ_INLINE bool has_sum_of_channels(const Job& job, Cell cell) {
  constexpr double most_cancellation = 1e4;
  return job.all_channels_at != 0 &&
         cell(job.all_channels_at + 1) <= most_cancellation * cell(job.all_channels_at);
}

/// What an event makes of its helicities' weights.
struct HelicityTotals {
  double sum, sizes;
  int picked;
};

/// Writes all results of an event but its amplitudes and orders. `weights` are like StoredWeights, and
/// `factor` makes values of the helicities' weights.
template <class K, int size, int spacing, class Weights>
FJ_INLINE void write_event(const Job& job, Count event, double factor, double status_of_input,
                           const HelicityTotals& totals, Team<size, spacing> team, const Weights& weights) {
  const Wishes wishes(job, event);
  const auto cell = [&](Count k) { return weights.cell(k); };
  const double fault = status_of_input != 0 ? status_of_input : as_number(wishes.status(job));
  const bool is_good = fault == 0;
  if (!is_good) factor = FJ_NAN;
  const auto part = [&](int h) { return weights.helicity(h); };
  const double sum = totals.sum, value = factor * sum;
  const bool vanishes = !(totals.sizes * factor > 0);
  for (int h = team.rank; job.out.helicity_values.data != nullptr && h < job.helicities; h += size)
    put(job.out.helicity_values, event, h, factor * part(h));
  const int helicity = vanishes || totals.sizes * 0 != 0 ? no_number : totals.picked;

  int channel = is_good ? wishes.channel : no_number;
  double share = 1;
  if (job.channels > 0) {
    const auto square = [&](int d) { return zero_if_absent(job.channel_cells[d], cell); };
    // Rounding can leave a vanishing square just below zero.
    const auto weight = [&](int d) { return square(d) < 0 ? 0.0 : square(d); };
    double total = factor;
    if (is_good)
      total =
          has_sum_of_channels(job, cell) ? cell(job.all_channels_at) : total_of(team, job.diagrams, weight);
    if (job.out.diagram.data != nullptr && channel == no_number)
      channel = pick(team, job.diagrams, total, wishes.random_diagram, weight);
    if (channel != no_number && total != 0) share = weight(channel) / total;
    for (int d = team.rank; job.out.shares.data != nullptr && d < job.diagrams; d += size)
      put(job.out.shares, event, d, total != 0 ? weight(d) / total : 0.0);
  }

  for (int f = team.rank; job.out.flow_values.data != nullptr && f < job.flows; f += size) {
    const double* unit = job.amplitude_factor;
    put(job.out.flow_values, event, f,
        factor * (unit[0] * unit[0] + unit[1] * unit[1]) * flow_weight(job, f, weights));
  }

  const int colour_channel = wishes.colour_channel != no_number ? wishes.colour_channel : channel;
  const bool has_colour = job.out.colour.data != nullptr && colour_channel != no_number && !vanishes;
  const int colour =
      has_colour ? pick_colour(job, colour_channel, wishes.random_colour, team, weights) : no_number;

  if (team.rank != 0) return;
  put(job.out.values, event, 0, value);
  put(job.out.status, event, 0, status_of(fault, value));
  if constexpr (K::with_errors) {
    put(job.out.errors, event, 0,
        is_good ? relative_error(K::rounding(), sum, cell(noise_cell), cell(condition_cell)) : factor);
  }
  put(job.out.weighted, event, 0, value * share);
  if (job.out.at_helicity.data != nullptr)
    put(job.out.at_helicity, event, 0, is_good ? factor * part(wishes.helicity) : factor);
  put(job.out.helicity, event, 0, helicity + job.first_number);
  if (job.out.sampled_helicity.data != nullptr) write_sampled_helicity(job, event, fault);
  put(job.out.diagram, event, 0, channel + job.first_number);
  put(job.out.colour, event, 0, colour + job.first_number);
}

/// The same for a team that finds the totals itself.
template <class K, int size, int spacing, class Weights>
FJ_INLINE void write_event(const Job& job, Count event, double factor, double status_of_input,
                           Team<size, spacing> team, const Weights& weights) {
  const auto part = [&](int h) { return weights.helicity(h); };
  const auto size_of_part = [&](int h) { return part(h) < 0 ? -part(h) : part(h); };
  HelicityTotals totals{total_of(team, job.helicities, part), total_of(team, job.helicities, size_of_part),
                        no_number};
  if (job.out.helicity.data != nullptr)
    totals.picked =
        pick(team, job.helicities, totals.sizes, Wishes(job, event).random_helicity, size_of_part);
  write_event<K>(job, event, factor, status_of_input, totals, team, weights);
}

}  // namespace feynjit::runtime
