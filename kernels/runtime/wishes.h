// What an event asks for beside its value: a channel, a helicity, picks. The host includes this too.
#pragma once

#include "kernels/runtime/job.h"

namespace feynjit::runtime {

constexpr int no_number = -1;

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
    channel = number(job.in.channel);
    colour_channel = number(job.in.colour_channel);
    helicity = number(job.in.helicity);
    random_helicity = random(job.in.random_helicity);
    random_colour = random(job.in.random_colour);
    random_diagram = random(job.in.random_diagram);
  }

  [[nodiscard]] FJ_INLINE EventStatus status(const Job& job) const {
    const auto is_random = [](double r) { return r >= 0 && r <= 1; };
    if (!is_channel(job, channel) || !is_channel(job, colour_channel)) return EventStatus::bad_channel;
    if (!is_random(random_helicity) || !is_random(random_colour) || !is_random(random_diagram))
      return EventStatus::bad_random_number;
    const bool reads_helicity =
        job.out.at_helicity.data != nullptr || job.helicity_from == HelicityFrom::input;
    return !reads_helicity || (helicity >= 0 && helicity < job.combinations) ? EventStatus::ok
                                                                             : EventStatus::bad_helicity;
  }
};

/// What a kernel for one helicity makes of an event's wishes.
struct OneHelicity {
  EventStatus status;
  int number = no_number;  ///< none if the status is bad, or there is nothing to draw

  FJ_INLINE OneHelicity(const Job& job, Count event) {
    const Wishes wishes(job, event);
    status = wishes.status(job);
    if (status != EventStatus::ok) return;
    if (job.helicity_from == HelicityFrom::input) {
      number = wishes.helicity;
    } else if (job.live_count > 0) {
      const int drawn = static_cast<int>(wishes.random_helicity * job.live_count);
      number = job.live_combinations[drawn < job.live_count ? drawn : job.live_count - 1];
    }
  }

  /// A leg's `input_state`.
  [[nodiscard]] FJ_INLINE double state(const Job& job, int legs, int leg) const {
    return number != no_number ? job.leg_states[number * legs + leg] : 0;
  }

  /// The inverse of a combination's chance.
  static FJ_INLINE double weight(const Job& job) {
    return job.helicity_from == HelicityFrom::draw ? job.live_count : 1;
  }
};

FJ_INLINE void write_sampled_helicity(const Job& job, Count event, double status) {
  put(job.out.sampled_helicity, event, 0,
      (status == 0 ? OneHelicity(job, event).number : no_number) + job.first_number);
}

}  // namespace feynjit::runtime
