#include "service/net/server/merger.h"

#include <algorithm>
#include <cstring>

namespace feynjit::server {
namespace {

using namespace std::chrono_literals;
using protocol::Array;
using protocol::Batch;

/// Long beside the cost of a call, and short for those who wait.
constexpr auto time_of_a_turn = 50ms, longest_gathering = 2ms;
constexpr std::size_t most_merged_bytes = 8 << 20;

bool have_same_arrays(const Batch& a, const Batch& b) {
  return a.first_number == b.first_number && a.parameter_names == b.parameter_names &&
         std::ranges::equal(a.inputs, b.inputs, {}, &Array::name, &Array::name) &&
         std::ranges::equal(a.outputs, b.outputs, {}, &Array::name, &Array::name);
}

std::size_t bytes_of(const Batch& batch, std::size_t count) {
  return protocol::body_bytes(batch.inputs, count) + protocol::body_bytes(batch.outputs, count);
}

void copy_rows(const std::vector<Array>& from, std::size_t from_event, const std::vector<Array>& to,
               std::size_t to_event, std::size_t count) {
  for (std::size_t k = 0; k < from.size(); ++k)
    std::memcpy(to[k].row(to_event), from[k].row(from_event), count * from[k].row_bytes());
}

}  // namespace

struct Merger::Job {
  const Batch& batch;
  const std::shared_ptr<const Parameters>& parameters;
  const std::function<void()>& between_turns;
  Clock::time_point arrival = Clock::now();
  std::size_t done = 0;
  bool is_finished = false;
  std::exception_ptr failure;
  std::condition_variable wake;
};

void Merger::evaluate(const Batch& batch, const std::shared_ptr<const Parameters>& parameters,
                      const std::function<void()>& between_turns) {
  if (batch.count == 0) return;
  Job job{batch, parameters, between_turns};
  std::unique_lock lock(mutex_);
  queue_.push_back(&job);
  if (queue_.size() >= expected_jobs_) has_arrived_.notify_one();
  while (!job.is_finished) is_running_ ? job.wake.wait(lock) : lead(lock);
  if (!is_running_ && !queue_.empty()) queue_.front()->wake.notify_one();
  lock.unlock();
  if (job.failure) std::rethrow_exception(job.failure);
}

void Merger::gather(std::unique_lock<std::mutex>& lock) {
  std::size_t waiting = 0;
  for (const Job* job : queue_) waiting += job->batch.count - job->done;
  if (waiting < least_turn_)
    has_arrived_.wait_until(lock, gather_until_, [this] { return queue_.size() >= expected_jobs_; });
}

/// The first job, and those that fit in with it. They stay in the queue.
std::vector<Merger::Part> Merger::take_turn() {
  const Job& first = *queue_.front();
  std::vector<Part> parts = {{queue_.front(), std::min(turn_, first.batch.count - first.done)}};
  std::size_t events = parts[0].count;
  const std::size_t room = std::min(turn_, most_merged_bytes / bytes_of(first.batch, 1));
  for (Job* job : queue_) {
    const std::size_t left = job->batch.count - job->done;
    if (job == &first || events + left > room || job->parameters != first.parameters ||
        !have_same_arrays(job->batch, first.batch)) {
      continue;
    }
    parts.push_back({job, left});
    events += left;
  }
  return parts;
}

void Merger::run(const std::vector<Part>& parts) {
  const Job& first = *parts[0].job;
  if (parts.size() == 1)
    return evaluate_(first.parameters, first.batch.events(first.done, parts[0].count),
                     first.batch.results(first.done));
  Batch all = first.batch;
  all.count = 0;
  for (const Part& part : parts) all.count += part.count;
  merged_.assign(bytes_of(all, all.count), 0);
  protocol::lay_out(all.inputs, all.count, merged_.data());
  protocol::lay_out(all.outputs, all.count, merged_.data() + protocol::body_bytes(all.inputs, all.count));
  for (std::size_t place = 0; const auto& [job, count] : parts) {
    copy_rows(job->batch.inputs, job->done, all.inputs, place, count);
    place += count;
  }
  evaluate_(first.parameters, all.events(0, all.count), all.results(0));
  for (std::size_t place = 0; const auto& [job, count] : parts) {
    copy_rows(all.outputs, place, job->batch.outputs, job->done, count);
    place += count;
  }
  metrics_.merged_requests += parts.size();
}

void Merger::finish(Job& job, std::exception_ptr failure) {
  job.failure = std::move(failure);
  job.is_finished = true;
  queue_.erase(std::ranges::find(queue_, &job));
  job.wake.notify_one();
}

void Merger::drop_abandoned(Clock::time_point now) {
  for (auto next = queue_.begin(); next != queue_.end();) {
    Job& job = **next++;
    // Asking costs a system call, which the many short waits are spared.
    if (job.done == 0 && now - job.arrival < time_of_a_turn) continue;
    try {
      job.between_turns();
    } catch (...) {
      finish(job, std::current_exception());
    }
  }
}

void Merger::lead(std::unique_lock<std::mutex>& lock) {
  is_running_ = true;
  if (gathers_) gather(lock);
  std::vector<Part> parts;
  std::exception_ptr failure;
  const Clock::time_point start = Clock::now();
  try {
    parts = take_turn();
    lock.unlock();
    run(parts);
  } catch (...) {
    failure = std::current_exception();
  }
  const Clock::time_point end = Clock::now();
  if (!lock.owns_lock()) lock.lock();
  is_running_ = false;
  expected_jobs_ = queue_.size();
  gather_until_ = end + std::min<Clock::duration>((end - start) / 4, longest_gathering);

  std::size_t events = 0;
  for (const auto& [job, count] : parts) {
    events += count;
    job->done += count;
    if (failure || job->done == job->batch.count) {
      finish(*job, failure);
    } else {
      queue_.splice(queue_.end(), queue_, std::ranges::find(queue_, job));
    }
  }
  drop_abandoned(end);
  if (failure) return;
  if (end - start > 2 * time_of_a_turn) turn_ = std::max(least_turn_, turn_ / 2);
  if (end - start < time_of_a_turn / 2 && 2 * events > turn_) turn_ *= 2;
  metrics_.events += events;
  ++metrics_.batches;
}

}  // namespace feynjit::server
