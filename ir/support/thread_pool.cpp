#include "ir/support/thread_pool.h"

#include <algorithm>
#include <utility>

namespace feynjit {

ThreadPool::~ThreadPool() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  started_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void ThreadPool::for_each(std::size_t items, const Work& work) {
  if (items < 2 || size_ == 1) {
    for (std::size_t item = 0; item < items; ++item) work(item, 0);
    return;
  }
  std::unique_lock lock(mutex_);
  while (threads_.size() + 1 < std::min<std::size_t>(items, size_)) {
    threads_.emplace_back(&ThreadPool::serve, this, static_cast<int>(threads_.size()) + 1, round_);
  }
  work_ = &work;
  items_ = items;
  next_item_ = 0;
  busy_ = threads_.size();
  ++round_;
  lock.unlock();
  started_.notify_all();
  take_items(0);
  lock.lock();
  finished_.wait(lock, [this] { return busy_ == 0; });
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void ThreadPool::serve(int thread, std::size_t round) {
  std::unique_lock lock(mutex_);
  while (true) {
    started_.wait(lock, [&] { return stopping_ || round_ != round; });
    if (stopping_) return;
    round = round_;
    lock.unlock();
    take_items(thread);
    lock.lock();
    if (--busy_ == 0) finished_.notify_one();
  }
}

void ThreadPool::take_items(int thread) {
  for (std::size_t item = next_item_++; item < items_; item = next_item_++) {
    try {
      (*work_)(item, thread);
    } catch (...) {
      next_item_ = items_;
      const std::lock_guard lock(mutex_);
      if (failure_ && failed_item_ < item) return;
      failure_ = std::current_exception();
      failed_item_ = item;
    }
  }
}

}  // namespace feynjit
