#include "service/tools/ranks/post.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <climits>
#include <utility>

#include <unistd.h>

#include "ir/support/error.h"

namespace feynjit::ranks {
namespace {

using namespace std::chrono_literals;

/// Added to a letter's topic.
constexpr int user_error = 256, system_error = 512;

Topic topic_of(const Letter& letter) { return static_cast<Topic>(letter.topic % user_error); }

}  // namespace

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  return gethostname(name.data(), HOST_NAME_MAX) == 0 ? name.data() : "an unknown host";
}

Post::Post(Transport& transport) : transport_(transport), rank_(transport.rank()), size_(transport.size()) {}

void Post::start() {
  // An exception that leaves the thread ends this rank by a signal, and the launcher then ends the job.
  carrier_ = std::jthread([this](const std::stop_token& stop) { carry(stop); });
}

void Post::send(int to, Topic topic, std::string bytes) {
  if (bytes.size() > INT_MAX)
    throw SystemError("{} bytes are too many for one message between ranks", bytes.size());
  enqueue({to, static_cast<int>(topic), std::move(bytes)});
}

void Post::send_failure(int to, Topic topic, const std::exception_ptr& failure) {
  const auto report = [&](int kind, std::string_view cause) {
    enqueue(
        {to, static_cast<int>(topic) + kind, fmt::format("{} (rank {} on {})", cause, rank_, host_name())});
  };
  try {
    std::rethrow_exception(failure);
  } catch (const UserError& error) {
    report(user_error, error.what());
  } catch (const std::bad_alloc&) {
    report(system_error, "out of memory");
  } catch (const std::exception& error) {
    report(system_error, error.what());
  }
}

void Post::enqueue(Letter letter) {
  const std::scoped_lock lock(mutex_);
  outgoing_.push_back(std::move(letter));
  has_outgoing_.notify_one();
}

std::string Post::receive(int from, Topic topic) {
  std::unique_lock lock(mutex_);
  std::deque<Letter>& box = arrived_[{from, topic}];
  has_arrival_.wait(lock, [&box] { return !box.empty(); });
  Letter letter = std::move(box.front());
  box.pop_front();
  if (letter.topic >= system_error) throw SystemError("{}", letter.bytes);
  if (letter.topic >= user_error) throw UserError({}, "{}", letter.bytes);
  return std::move(letter.bytes);
}

bool Post::deliver_arrivals() {
  bool has_delivered = false;
  while (std::optional<Letter> letter = transport_.poll()) {
    has_delivered = true;
    if (const auto handler = handlers_.find(topic_of(*letter)); handler != handlers_.end()) {
      handler->second(letter->rank, letter->bytes);
      continue;
    }
    const std::scoped_lock lock(mutex_);
    arrived_[{letter->rank, topic_of(*letter)}].push_back(std::move(*letter));
    has_arrival_.notify_all();
  }
  return has_delivered;
}

void Post::carry(const std::stop_token& stop) {
  constexpr std::chrono::microseconds shortest_pause = 10us, longest_pause = 2ms;
  std::chrono::microseconds pause = shortest_pause;
  for (bool is_last_round = false; !is_last_round;) {
    is_last_round = stop.stop_requested();
    std::vector<Letter> letters;
    {
      std::unique_lock lock(mutex_);
      has_outgoing_.wait_for(lock, pause, [this] { return !outgoing_.empty(); });
      letters.swap(outgoing_);
    }
    for (Letter& letter : letters) transport_.send(std::move(letter));
    const bool is_active = deliver_arrivals() || transport_.is_busy();
    pause = is_active ? shortest_pause : std::min(2 * pause, longest_pause);
  }
}

}  // namespace feynjit::ranks
