#include "service/tools/ranks/ranks.h"

#include <algorithm>

#include "ir/support/error.h"
#include "ir/support/read_log.h"
#include "service/tools/ranks/post.h"

namespace feynjit::ranks {
namespace {

using PackedPieces = Pieces<std::string, std::string>;

/// An empty task is the last.
void work_until_told(Post& post, const PackedPieces& pieces, const std::stop_token& stop = {}) {
  for (std::string task; !(task = post.receive(0, Topic::task)).empty() && !stop.stop_requested();) {
    std::string result;
    pieces.work(task, result);
    post.send(0, Topic::result, std::move(result));
  }
}

/// The first rank's own share, on a thread, so that the others never wait for it to deal.
std::jthread work_beside(Post& post, const PackedPieces& pieces) {
  return std::jthread([&post, &pieces](const std::stop_token& stop) {
    const std::stop_callback wake(stop, [&post] { post.send(0, Topic::task, {}); });
    try {
      work_until_told(post, pieces, stop);
    } catch (...) {
      post.send_failure(0, Topic::result, std::current_exception());
    }
  });
}

class Dealer {
 public:
  Dealer(Post& post, const PackedPieces& pieces) : post_(post), pieces_(pieces), ranks_(post.size()) {}

  void run() {
    // One task to work on, and one that travels meanwhile.
    constexpr std::size_t tasks_of_a_rank = 2;
    std::exception_ptr unreadable;
    for (;; ++dealt_) {
      std::string task;
      try {
        if (!pieces_.next(task, next_size())) break;
      } catch (...) {
        unreadable = std::current_exception();  // an earlier task may yet fail
        break;
      }
      if (dealt_ - taken_ == tasks_of_a_rank * ranks_) take();
      post_.send(static_cast<int>(dealt_ % ranks_), Topic::task, std::move(task));
    }
    while (taken_ < dealt_) take();
    if (unreadable) std::rethrow_exception(unreadable);
  }

 private:
  /// Nobody knows how many events will come. Tasks begin small, so that a few slow events reach all ranks,
  /// and grow with each round, so that the last is at most a ninth of a rank's work.
  std::size_t next_size() {
    constexpr std::size_t range = 64, growth = 8;
    if (dealt_ % ranks_ != 0) return size_;
    const std::size_t most = pieces_.most_events, least = std::max<std::size_t>(1, most / range);
    size_ = std::clamp(events_of_a_rank_ / growth / least * least, least, most);
    events_of_a_rank_ += size_;
    return size_;
  }

  void take() { pieces_.take(post_.receive(static_cast<int>(taken_++ % ranks_), Topic::result)); }

  Post& post_;
  const PackedPieces& pieces_;
  std::size_t ranks_, dealt_ = 0, taken_ = 0, size_ = 0, events_of_a_rank_ = 0;
};

/// The hashes of a file's name and of its text.
struct Reading {
  std::uint64_t name = 0, text = 0;
};

}  // namespace

int Ranks::rank() const { return post_ != nullptr ? post_->rank() : 0; }
int Ranks::size() const { return post_ != nullptr ? post_->size() : 1; }

std::string Ranks::broadcast(const std::string& bytes) const {
  if (!is_first()) return post_->receive(0, Topic::task);
  for (int other = 1; other < size(); ++other) post_->send(other, Topic::task, bytes);
  return bytes;
}

std::vector<std::string> Ranks::gather_bytes(std::string bytes) const {
  if (!is_first()) {
    post_->send(0, Topic::result, std::move(bytes));
    return {};
  }
  std::vector<std::string> all = {std::move(bytes)};
  for (int other = 1; other < size(); ++other) all.push_back(post_->receive(other, Topic::result));
  return all;
}

void Ranks::wait_for_all() const {
  if (post_ == nullptr) return;
  std::ignore = gather_bytes({});
  std::ignore = broadcast({});
}

void Ranks::require_same_files() const {
  if (post_ == nullptr) return;
  const std::map<std::string, std::uint64_t> log = read_log();
  std::vector<Reading> own;
  for (const auto& [file, text] : log) own.push_back({std::hash<std::string>()(file), text});
  const std::vector<Reading> first = from_first([&own] { return own; });
  const auto has_text = [](const std::vector<Reading>& readings, std::uint64_t text) {
    return std::ranges::find(readings, text, &Reading::text) != readings.end();
  };
  for (const auto& [file, text] : log) {
    // A model may lie in another folder on each node, so a name that the first rank lacks is no fault.
    const auto namesake = std::ranges::find(first, std::hash<std::string>()(file), &Reading::name);
    if (namesake != first.end() ? namesake->text != text : !has_text(first, text))
      throw UserError({file}, "this file is not the same as rank 0 has");
  }
  if (!std::ranges::all_of(first, [&](const Reading& reading) { return has_text(own, reading.text); }))
    throw UserError({}, "rank 0 has read a model's file or a card that this rank lacks");
}

void Ranks::share_bytes(const PackedPieces& pieces) const {
  require_same_files();
  wait_for_all();
  if (is_first()) {
    const std::jthread worker = work_beside(*post_, pieces);
    Dealer(*post_, pieces).run();
    std::ignore = broadcast({});
  } else {
    work_until_told(*post_, pieces);
  }
  // A rank that was dealt nothing may have failed too.
  std::ignore = gather_bytes({});
}

}  // namespace feynjit::ranks
