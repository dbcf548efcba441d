// HTTP requests and responses.
#pragma once

#include <cstdlib>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace feynjit::http {

/// A body. It is aligned for any number, and growing it touches no memory.
class Bytes {
 public:
  Bytes() = default;
  explicit Bytes(std::string_view text) { append(text); }

  [[nodiscard]] char* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view text() const { return {data(), size_}; }

  void resize(std::size_t size);
  void append(std::string_view text);

 private:
  struct Free {
    void operator()(char* memory) const { std::free(memory); }
  };
  std::unique_ptr<char, Free> data_;
  std::size_t size_ = 0, capacity_ = 0;
};

using Fields = std::map<std::string, std::string, std::less<>>;

struct Message {
  Fields fields;  ///< those that were read have names in lower case, and repeated ones are joined by commas
  Bytes body;

  /// Empty if it is absent.
  [[nodiscard]] std::string_view field(std::string_view name) const;
  /// In lower case, and without its parameters.
  [[nodiscard]] std::string content_type() const;
};

struct Request : Message {
  std::string method, target;

  [[nodiscard]] std::string_view path() const;
  /// Throws UserError if it is malformed.
  [[nodiscard]] Fields query() const;
};

struct Response : Message {
  Response() = default;
  Response(int given_status, std::string_view type, Bytes content);

  int status = 204;
};

}  // namespace feynjit::http
