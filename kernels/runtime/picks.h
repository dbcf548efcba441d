// From one event's weights to its channel's share, its helicity and its colour flow. The host includes this
// too.
#pragma once

#include "kernels/runtime/job.h"
#include "kernels/runtime/portability.h"

namespace feynjit::runtime {

constexpr int no_number = -1;

/// In two chains, since each addition waits for the one before.
template <class Weight>
FJ_INLINE double total_of(int count, Weight weight) {
  double even = count % 2 == 1 ? weight(count - 1) : 0, odd = 0;
  for (int k = 1; k < count; k += 2) {
    even += weight(k - 1);
    odd += weight(k);
  }
  return even + odd;
}

/// The first entry at which the running sum exceeds `random` times the total, else the last that has a
/// weight.
template <class Weight>
FJ_INLINE int pick(int count, double total, double random, Weight weight) {
  if (!(total > 0 && total * 0 == 0)) return no_number;
  const double threshold = random * total;
  double sum = 0;
  int picked = 0;
  // No branch depends on the event.
  for (int k = 0; k < count; ++k) {
    sum += weight(k);
    picked += sum <= threshold || random == 1 ? 1 : 0;
  }
  while (picked > 0 && (picked == count || weight(picked) == 0)) --picked;
  return picked;
}

FJ_INLINE bool is_channel(const Job& job, int diagram) {
  return diagram == no_number || (diagram >= 0 && diagram < job.diagrams && job.channel_cells[diagram] >= 0);
}

/// What an event brings beside its momenta, with numbers that count from 0.
struct Wishes {
  int channel, colour_channel, helicity;
  double random_helicity, random_colour, random_diagram;

  FJ_INLINE Wishes(const Job& job, Count event) {
    const auto number = [&](const int* array) {
      return array != nullptr ? static_cast<int>(static_cast<unsigned>(array[event]) - job.first_number)
                              : no_number;
    };
    const auto random = [event](const double* array) { return array != nullptr ? array[event] : 0.5; };
    channel = number(job.channel);
    colour_channel = number(job.colour_channel);
    helicity = number(job.helicity);
    random_helicity = random(job.random_helicity);
    random_colour = random(job.random_colour);
    random_diagram = random(job.random_diagram);
  }

  [[nodiscard]] FJ_INLINE unsigned char status(const Job& job) const {
    const auto is_random = [](double r) { return r >= 0 && r <= 1; };
    if (!is_channel(job, channel) || !is_channel(job, colour_channel)) return status_bad_channel;
    if (!is_random(random_helicity) || !is_random(random_colour) || !is_random(random_diagram))
      return status_bad_random_number;
    return job.at_helicity.data == nullptr || (helicity >= 0 && helicity < job.helicities)
               ? status_ok
               : status_bad_helicity;
  }
};

template <class T>
FJ_INLINE void put(const Rows<T>& rows, Count event, Count entry, T value) {
  if (rows.data != nullptr) rows.data[event * rows.event_stride + entry * rows.entry_stride] = value;
}

/// Writes all results of an event but its amplitudes. `cell(k)` reads its stored cell k, and `factor` makes
/// values of the helicities' weights.
template <class Cell>
FJ_INLINE void write_event(const Job& job, Count event, double factor, bool has_bad_input, Cell cell) {
  const Wishes wishes(job, event);
  const unsigned char fault = has_bad_input ? status_bad_input : wishes.status(job);
  const bool is_good = fault == status_ok;
  if (!is_good) factor = FJ_NAN;
  const auto part = [&](int h) { return cell(job.helicity_weights_at + h); };
  const auto size_of_part = [&](int h) { return part(h) < 0 ? -part(h) : part(h); };
  const double value = factor * total_of(job.helicities, part);
  const double size = is_good ? total_of(job.helicities, size_of_part) : 0;
  const bool vanishes = !(size * factor > 0);
  const auto put_number = [&](const Rows<int>& rows, int k) { put(rows, event, 0, k + job.first_number); };
  put(job.values, event, 0, value);
  put<unsigned char>(job.status, event, 0, is_good && value * 0 != 0 ? status_not_finite : fault);
  if (job.at_helicity.data != nullptr)
    put(job.at_helicity, event, 0, is_good ? factor * part(wishes.helicity) : factor);
  for (int h = 0; job.helicity_values.data != nullptr && h < job.helicities; ++h)
    put(job.helicity_values, event, h, factor * part(h));
  if (job.picked_helicity.data != nullptr) {
    put_number(job.picked_helicity,
               vanishes ? no_number : pick(job.helicities, size, wishes.random_helicity, size_of_part));
  }

  int channel = is_good ? wishes.channel : no_number;
  double share = 1;
  if (job.channels > 0) {
    const auto square = [&](int d) { return job.channel_cells[d] >= 0 ? cell(job.channel_cells[d]) : 0.0; };
    // Rounding can leave a vanishing square just below zero.
    const auto weight = [&](int d) { return square(d) < 0 ? 0.0 : square(d); };
    const double total = is_good ? total_of(job.diagrams, weight) : factor;
    if (job.picked_diagram.data != nullptr && channel == no_number)
      channel = pick(job.diagrams, total, wishes.random_diagram, weight);
    if (channel != no_number && total != 0) share = weight(channel) / total;
    for (int d = 0; job.shares.data != nullptr && d < job.diagrams; ++d)
      put(job.shares, event, d, total != 0 ? weight(d) / total : 0.0);
  }
  put(job.weighted, event, 0, value * share);
  put_number(job.picked_diagram, channel);

  if (wishes.colour_channel != no_number) channel = wishes.colour_channel;
  if (job.picked_colour.data == nullptr) return;
  if (channel == no_number || vanishes) return put_number(job.picked_colour, no_number);
  const int* allowed = job.allowed_flows + job.allowed_starts[channel];
  const int count = job.allowed_starts[channel + 1] - job.allowed_starts[channel];
  const auto of_flow = [&](int f) {
    return job.flow_rows[f] >= 0 ? cell(job.flow_weights_at + job.flow_rows[f] * flow_shares) : 0.0;
  };
  const auto of_allowed = [&](int k) { return of_flow(allowed[k]); };
  const int picked = pick(count, total_of(count, of_allowed), wishes.random_colour, of_allowed);
  put_number(job.picked_colour, picked != no_number ? allowed[picked]
                                                    : pick(job.flows, total_of(job.flows, of_flow),
                                                           wishes.random_colour, of_flow));
}

}  // namespace feynjit::runtime
