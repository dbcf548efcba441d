// Addresses, and sockets that never block.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace feynjit::http {

struct Address {
  std::string host;  ///< a name or a number, without brackets
  std::uint16_t port = 0;
  std::string path;  ///< of a Unix socket, in place of the two

  /// From http://HOST:PORT or unix:PATH. Throws UserError, which does not repeat what could be a password.
  static Address parse(std::string_view url);
  [[nodiscard]] std::string url() const;
  /// The value of a Host field.
  [[nodiscard]] std::string authority() const;
};

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

/// Throws SystemError.
Descriptor connect_to(const Address& address);

/// Whether only this machine can reach it. Throws UserError if the host has no address.
bool is_local(const Address& address);

class ListeningSocket {
 public:
  /// Port 0 takes a free one. A Unix socket is for its owner alone, and replaces only a dead one.
  explicit ListeningSocket(Address address);
  ListeningSocket(const ListeningSocket&) = delete;
  ListeningSocket& operator=(const ListeningSocket&) = delete;
  ~ListeningSocket() { close(); }

  [[nodiscard]] const Address& address() const { return address_; }
  [[nodiscard]] int descriptor() const { return socket_.get(); }
  /// Its number is negative if there was none to take.
  [[nodiscard]] Descriptor accept() const;
  void close();

 private:
  Address address_;
  Descriptor socket_;
};

}  // namespace feynjit::http
