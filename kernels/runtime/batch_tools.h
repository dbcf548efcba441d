// Small kernels that prepare or mend a batch in a GPU's memory, with a thread for each item. The host
// includes this too, for their arguments.
#pragma once

#include "kernels/runtime/job.h"

namespace feynjit::runtime {

struct SortJob {
  Count items;  ///< events
  const unsigned* keys;
  unsigned key_count;
  Count* tallies;  ///< for each key, and then for all that are too large
  Count* order;    ///< if it is given, each event goes to the place that its tally has reached
};

/// Between an array of the caller's and rows that lie end to end in the sorted order.
struct MoveJob {
  Count items;  ///< entries of all events
  const Count* order;
  char *given, *sorted;
  Count width, event_stride, entry_stride;
  int entry_bytes;
  bool to_sorted;
};

struct Losses {
  Count seen, lost, lost_in_batch;
};

struct LossJob {
  enum class Stage : unsigned char { count, forgive, record };
  Count items;  ///< events; one to record
  Count events;
  Stage stage;
  Losses* losses;
  const EventStatus* status;
  double* values;
  int* diagram;
  Rows<double> shares;
  int first_channel, first_number;  ///< the channel counts from 0
};

/// A generator's rounding may spoil one in so many.
constexpr Count events_for_a_loss = 1000;

#if FJ_ON_GPU

FJ_INLINE Count own_item() { return Count{FJ_BLOCK} * blockDim.x + FJ_THREAD; }

// The order within a key differs from run to run, but no event's results depend on its place.
extern "C" __global__ void sort_events(const SortJob job) {
  const Count event = own_item();
  if (event >= job.items) return;
  const Count place =
      atomicAdd(job.tallies + (job.keys[event] < job.key_count ? job.keys[event] : job.key_count), 1ULL);
  if (job.order != nullptr) job.order[place] = event;
}

template <class Entry>
FJ_INLINE void move_entry(const MoveJob& job, Count item) {
  Entry& given = reinterpret_cast<Entry*>(
      job.given)[job.order[item / job.width] * job.event_stride + item % job.width * job.entry_stride];
  Entry& sorted = reinterpret_cast<Entry*>(job.sorted)[item];
  (job.to_sorted ? sorted : given) = job.to_sorted ? given : sorted;
}

extern "C" __global__ void move_entries(const MoveJob job) {
  const Count item = own_item();
  if (item >= job.items) return;
  if (job.entry_bytes == sizeof(Count)) return move_entry<Count>(job, item);
  if (job.entry_bytes == sizeof(int)) return move_entry<int>(job, item);
  move_entry<char>(job, item);
}

extern "C" __global__ void forgive_losses(const LossJob job) {
  const Count event = own_item();
  if (event >= job.items) return;
  Losses& losses = *job.losses;
  if (job.stage == LossJob::Stage::count) {
    if (job.status[event] == EventStatus::bad_momenta) atomicAdd(&losses.lost_in_batch, 1ULL);
    return;
  }
  const Losses after{losses.seen + job.events, losses.lost + losses.lost_in_batch, 0};
  const bool are_rare = after.lost * events_for_a_loss <= after.seen;
  if (job.stage == LossJob::Stage::record) {
    // A batch that fails is not counted, so that the caller may mend it and go on.
    losses = are_rare ? after : Losses{losses.seen, losses.lost, 0};
  } else if (are_rare && job.status[event] == EventStatus::bad_momenta) {
    job.values[event] = 0;
    if (job.diagram != nullptr) job.diagram[event] = job.first_channel + job.first_number;
    for (Count k = 0; k < job.shares.width; ++k)
      put(job.shares, event, k, k == job.first_channel ? 1.0 : 0.0);
  }
}

#endif

}  // namespace feynjit::runtime
