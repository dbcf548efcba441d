// Threads that wait between calls, so that a short batch doesn't pay for starting them.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace feynjit {

/// For one caller at a time, which does its share of the work. No thread starts before there is work for it.
class ThreadPool {
 public:
  /// Gets an item, and the number of the thread, which is below `size()`.
  using Work = std::function<void(std::size_t item, int thread)>;

  explicit ThreadPool(int size) : size_(size) {}
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  [[nodiscard]] int size() const { return size_; }

  /// Deals out the items one by one. After an exception no new item starts, and that of the lowest item is
  /// thrown here.
  void for_each(std::size_t items, const Work& work);

 private:
  void serve(int thread, std::size_t round);
  void take_items(int thread);

  int size_;
  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable started_, finished_;
  const Work* work_ = nullptr;
  std::size_t items_ = 0, round_ = 0, busy_ = 0, failed_item_ = 0;
  std::atomic<std::size_t> next_item_ = 0;
  std::exception_ptr failure_;
  bool stopping_ = false;
};

}  // namespace feynjit
