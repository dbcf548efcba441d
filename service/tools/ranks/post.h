// Letters between ranks. A thread carries them, so that a rank answers while it computes, and sleeps while
// it waits; MPI's own waiting would take a core.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "service/tools/ranks/transport.h"

namespace feynjit::ranks {

enum class Topic : std::uint8_t { task, result, cache_request, cache_answer, log };

/// Any thread may send and receive.
class Post {
 public:
  using Handler = std::function<void(int rank, const std::string& bytes)>;

  explicit Post(Transport& transport);

  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }

  /// Before `start`. The post's thread then hands it each letter of the topic.
  void set_handler(Topic topic, Handler handler) { handlers_[topic] = std::move(handler); }
  void start();
  /// Hands the last letters to the transport, which is then the caller's again.
  void stop() { carrier_ = {}; }

  /// Returns at once. Throws SystemError beyond 2 GiB.
  void send(int to, Topic topic, std::string bytes);
  /// Waits for the next letter. If a failure was sent in its place, that is thrown.
  std::string receive(int from, Topic topic);
  /// A UserError arrives as one, and anything else as a SystemError. The message names the sender.
  void send_failure(int to, Topic topic, const std::exception_ptr& failure);

 private:
  void enqueue(Letter letter);
  void carry(const std::stop_token& stop);
  bool deliver_arrivals();

  Transport& transport_;
  int rank_, size_;
  std::map<Topic, Handler> handlers_;
  std::mutex mutex_;
  std::condition_variable has_outgoing_, has_arrival_;
  std::vector<Letter> outgoing_;
  std::map<std::pair<int, Topic>, std::deque<Letter>> arrived_;
  std::jthread carrier_;
};

std::string host_name();

}  // namespace feynjit::ranks
