#include "service/net/http/message.h"

#include <algorithm>
#include <boost/url/parse_query.hpp>

#include "ir/support/error.h"
#include "ir/support/text.h"

namespace feynjit::http {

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
  const auto parameters = boost::urls::parse_query(std::string_view(target).substr(path().size() + 1));
  if (!parameters) throw UserError({}, "the query has a character that needs a percent sign, or a stray one");
  for (const auto& parameter : *parameters) {
    if (!parameter.key.empty() || parameter.has_value)
      entries[parameter.key.decode()] = parameter.value.decode();
  }
  return entries;
}

Response::Response(int given_status, std::string_view type, Bytes content) : status(given_status) {
  fields["Content-Type"] = type;
  body = std::move(content);
}

}  // namespace feynjit::http
