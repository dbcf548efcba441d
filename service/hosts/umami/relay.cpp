// A UMAMI library that passes each call on to `feynjit generate`, which has started this process and left it
// a socket for each thread in FEYNJIT_RELAY. The other end is service/python/feynjit/_generate/relay.py.
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <span>
#include <sstream>
#include <vector>

#include <unistd.h>

#include "service/hosts/umami/umami.h"

namespace feynjit::umami {
namespace {

struct RelayedChannel {
  std::uint64_t number = 0, legs = 0;
};

/// madspace hangs after a failed call, and a closed socket means that the run is over.
[[noreturn]] void abandon_run() { std::_Exit(EXIT_FAILURE); }

class BorrowedSocket {
 public:
  BorrowedSocket() {
    const std::scoped_lock lock(mutex());
    if (idle().empty()) abandon_run();
    socket_ = idle().back();
    idle().pop_back();
  }
  BorrowedSocket(const BorrowedSocket&) = delete;
  BorrowedSocket& operator=(const BorrowedSocket&) = delete;
  ~BorrowedSocket() {
    const std::scoped_lock lock(mutex());
    idle().push_back(socket_);
  }

  template <class Item>
  void send(std::span<Item> items) const {
    transfer(std::as_bytes(items), ::write);
  }
  template <class Item>
  void receive(std::span<Item> items) const {
    transfer(std::as_writable_bytes(items), ::read);
  }

 private:
  static std::mutex& mutex() {
    static std::mutex instance;
    return instance;
  }
  static std::vector<int>& idle() {
    static std::vector<int> sockets = [] {
      const char* const list = std::getenv("FEYNJIT_RELAY");  // NOLINT(concurrency-mt-unsafe)
      std::istringstream words(list != nullptr ? list : "");
      std::vector<int> found;
      for (int socket = 0; words >> socket;) found.push_back(socket);
      return found;
    }();
    return sockets;
  }

  template <class Byte, class Call>
  void transfer(std::span<Byte> bytes, Call call) const {
    while (!bytes.empty()) {
      const ssize_t done = call(socket_, bytes.data(), bytes.size());
      if (done > 0) {
        bytes = bytes.subspan(static_cast<std::size_t>(done));
      } else if (done == 0 || errno != EINTR) {
        abandon_run();
      }
    }
  }

  int socket_ = -1;
};

template <std::size_t size>
Status give_flags(const std::array<bool, size>& table, const bool** flags, int* count) {
  *flags = table.data();
  *count = size;
  return Status::success;
}

constexpr std::array relayed_inputs = {true, true, true, true, true, true};
constexpr std::array needed_inputs = {true, false, false, false, false, true};
constexpr std::array relayed_outputs = {true, true, true, true, true};

}  // namespace

Status umami_get_meta(Meta key, void* result) {
  if (key != Meta::device) return Status::unsupported_meta;
  *static_cast<Device*>(result) = Device::cpu;
  return Status::success;
}

Status umami_supported_inputs(const bool** flags, int* count) {
  return give_flags(relayed_inputs, flags, count);
}
Status umami_required_inputs(const bool** flags, int* count) {
  return give_flags(needed_inputs, flags, count);
}
Status umami_supported_outputs(const bool** flags, int* count) {
  return give_flags(relayed_outputs, flags, count);
}

/// In place of a param card comes the channel's number, and that of its legs.
Status umami_initialize(void** handle, const char* param_card) {
  RelayedChannel channel;
  if (!(std::istringstream(param_card) >> channel.number >> channel.legs)) return Status::error;
  *handle = new RelayedChannel(channel);
  return Status::success;
}

Status umami_free(void* handle) {
  delete static_cast<RelayedChannel*>(handle);
  return Status::success;
}

/// Sends the channel, the count, the momenta and a random number, and gets a value and a diagram back.
Status umami_matrix_element(void* handle, std::size_t count, std::size_t stride, std::size_t offset,
                            std::size_t input_count, const Input* input_keys, const void* const* inputs,
                            std::size_t output_count, const Output* output_keys, void* const* outputs) {
  if (count == 0) return Status::success;
  const auto input = [&](Input key) {
    const auto place =
        static_cast<std::size_t>(std::find(input_keys, input_keys + input_count, key) - input_keys);
    if (place == input_count) abandon_run();
    return static_cast<const double*>(inputs[place]) + offset;
  };
  const RelayedChannel& channel = *static_cast<const RelayedChannel*>(handle);
  std::vector<double> rows;
  rows.reserve((4 * channel.legs + 1) * count);
  for (std::size_t row = 0; row <= 4 * channel.legs; ++row) {
    const double* const first =
        row < 4 * channel.legs ? input(Input::momenta) + row * stride : input(Input::random_diagram);
    rows.insert(rows.end(), first, first + count);
  }
  const std::array<std::uint64_t, 2> head = {channel.number, count};
  std::vector<double> values(count);
  std::vector<std::int32_t> diagrams(count);
  const BorrowedSocket socket;
  socket.send(std::span<const std::uint64_t>(head));
  socket.send(std::span(rows));
  socket.receive(std::span(values));
  socket.receive(std::span(diagrams));

  for (std::size_t k = 0; k < output_count; ++k) {
    if (output_keys[k] == Output::value) {
      std::ranges::copy(values, static_cast<double*>(outputs[k]) + offset);
    } else if (output_keys[k] == Output::shares) {
      std::fill_n(static_cast<double*>(outputs[k]) + offset, count, 1.0);
    } else if (output_keys[k] == Output::diagram) {
      std::ranges::copy(diagrams, static_cast<std::int32_t*>(outputs[k]) + offset);
    } else {
      std::fill_n(static_cast<std::int32_t*>(outputs[k]) + offset, count, 0);
    }
  }
  return Status::success;
}

}  // namespace feynjit::umami
