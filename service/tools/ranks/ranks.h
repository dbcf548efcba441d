// The ranks of a job, and the steps that they take together. Each rank runs the same code, and so must call
// these functions in the same order. The first reads the events and writes the results.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "ir/support/packing.h"

namespace feynjit::ranks {

class Post;

/// A job in pieces. With several ranks, `work` runs on another thread than `next` and `take`.
template <class Task, class Result>
struct Pieces {
  std::size_t most_events = 1;  ///< in one
  /// On the first rank: overwrites the task with at most `limit` events. False if none was left.
  std::function<bool(Task&, std::size_t limit)> next;
  /// On any rank: overwrites the result.
  std::function<void(Task&, Result&)> work;
  /// On the first rank, in the order of the tasks.
  std::function<void(const Result&)> take;
};

class Ranks {
 public:
  /// This program alone. Nothing is then packed or sent.
  Ranks() = default;
  explicit Ranks(Post& post) : post_(&post) {}

  [[nodiscard]] int rank() const;
  [[nodiscard]] int size() const;
  [[nodiscard]] bool is_first() const { return rank() == 0; }

  /// What `make` returns on the first rank, which alone calls it.
  template <class Make>
  auto from_first(const Make& make) const {
    using Value = std::decay_t<decltype(make())>;
    if (post_ == nullptr) return Value(make());
    return unpacked<Value>(broadcast(is_first() ? packed<Value>(make()) : std::string()));
  }

  /// Everyone's value on the first rank, and none elsewhere. If a rank has failed, its error is thrown there.
  template <class Value>
  [[nodiscard]] std::vector<Value> gather(const Value& own) const {
    if (post_ == nullptr) return {own};
    std::vector<Value> values;
    for (const std::string& bytes : gather_bytes(packed(own))) values.push_back(unpacked<Value>(bytes));
    return values;
  }

  /// Returns when all have called it.
  void wait_for_all() const;

  /// Throws UserError on a rank whose read log differs from the first's: a stale copy of a card, a model or a
  /// numbering would give wrong numbers. `share` begins with this.
  void require_same_files() const;

  /// Deals the tasks in turn, so a second run gives each rank the same events. On the first rank it returns
  /// only if all ranks did well, and otherwise throws the error that comes first in the order of the tasks.
  template <class Task, class Result>
  void share(const Pieces<Task, Result>& pieces) const {
    Task task, own_task;
    Result result, own_result;
    if (post_ == nullptr) {
      while (pieces.next(task, pieces.most_events)) {
        pieces.work(task, result);
        pieces.take(result);
      }
      return;
    }
    const auto next = [&](std::string& bytes, std::size_t limit) {
      if (!pieces.next(task, limit)) return false;
      pack_into(bytes, task);
      return true;
    };
    const auto work = [&](std::string_view bytes, std::string& done) {
      unpack_from(bytes, own_task);
      pieces.work(own_task, own_result);
      pack_into(done, own_result);
    };
    const auto take = [&](std::string_view bytes) {
      unpack_from(bytes, result);
      pieces.take(result);
    };
    share_bytes({pieces.most_events, next, work, take});
  }

 private:
  [[nodiscard]] std::string broadcast(const std::string& bytes) const;
  [[nodiscard]] std::vector<std::string> gather_bytes(std::string bytes) const;
  void share_bytes(const Pieces<std::string, std::string>& pieces) const;

  Post* post_ = nullptr;
};

}  // namespace feynjit::ranks
