#include "service/net/http/message.h"

#include <algorithm>
#include <charconv>

#include "ir/support/text.h"

namespace feynjit::http {
namespace {

std::string decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char code = 0;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(&text[at + 1], &text[at + 1] + 2, code, 16).ptr == &text[at + 1] + 2;
    plain += is_escape ? static_cast<char>(code) : text[at];
    at += is_escape ? 2 : 0;
  }
  return plain;
}

}  // namespace

void Bytes::resize(std::size_t size) {
  if (size > capacity_) {
    const std::size_t capacity = std::max(size, capacity_ + capacity_ / 2);
    char* const old = data_.release();
    char* const larger = static_cast<char*>(std::realloc(old, capacity));
    data_.reset(larger != nullptr ? larger : old);
    if (larger == nullptr) throw std::bad_alloc();
    capacity_ = capacity;
  }
  size_ = size;
}

void Bytes::append(std::string_view text) {
  resize(size_ + text.size());
  std::ranges::copy(text, data() + size_ - text.size());
}

std::string_view Message::field(std::string_view name) const {
  const auto found = fields.find(name);
  return found != fields.end() ? found->second : std::string_view();
}

std::string Message::content_type() const {
  const std::string_view type = field("content-type");
  return lower_case(trim(type.substr(0, type.find(';'))));
}

std::string_view Request::path() const { return std::string_view(target).substr(0, target.find('?')); }

Fields Request::query() const {
  Fields entries;
  if (path().size() == target.size()) return entries;
  for (const std::string_view entry : split(std::string_view(target).substr(path().size() + 1), '&')) {
    const std::size_t equals = std::min(entry.find('='), entry.size());
    if (!entry.empty())
      entries[decoded(entry.substr(0, equals))] = decoded(entry.substr(std::min(equals + 1, entry.size())));
  }
  return entries;
}

Response::Response(int given_status, std::string_view type, Bytes content) : status(given_status) {
  fields["Content-Type"] = type;
  body = std::move(content);
}

}  // namespace feynjit::http
