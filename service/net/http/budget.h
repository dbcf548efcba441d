// Memory that many threads draw on.
#pragma once

#include <atomic>
#include <cstddef>

namespace feynjit::http {

class Budget {
 public:
  explicit Budget(std::size_t bytes) : total_(bytes) {}

  [[nodiscard]] std::size_t used() const { return used_; }

  /// A part of the budget, which goes back when this ends.
  class Share {
   public:
    explicit Share(Budget& budget) : budget_(budget) {}
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share() { budget_.used_ -= bytes_; }

    [[nodiscard]] bool try_to_grow(std::size_t bytes) {
      std::size_t used = budget_.used_;
      do {
        if (bytes > budget_.total_ - used) return false;
      } while (!budget_.used_.compare_exchange_weak(used, used + bytes));
      bytes_ += bytes;
      return true;
    }

   private:
    Budget& budget_;
    std::size_t bytes_ = 0;
  };

 private:
  std::size_t total_;
  std::atomic<std::size_t> used_ = 0;
};

}  // namespace feynjit::http
