#include "service/formats/events/line_reader.h"

#include <algorithm>
#include <limits>

#include "ir/support/files.h"

namespace feynjit {

bool LineReader::refill() {
  buffer_.erase(0, start_);
  start_ = 0;
  const Location next_line{where_.file, where_.line + 1};
  check_line_length(buffer_, next_line);
  if (input_.append_to(buffer_)) return true;
  if (!input_.fault().empty()) throw UserError(next_line, "{}", input_.fault());
  return false;
}

std::optional<std::string_view> LineReader::next() {
  if (start_ == buffer_.size() && !refill()) return std::nullopt;
  if (after_carriage_return_ && buffer_[start_] == '\n') ++start_;
  if (start_ == buffer_.size() && !refill()) return std::nullopt;

  const auto unread = [this] { return std::string_view(buffer_).substr(start_); };
  const auto is_end = [](char c) { return c == '\n' || c == '\r'; };
  std::size_t length = 0;
  do {
    const std::string_view text = unread();
    length = static_cast<std::size_t>(std::ranges::find_if(text.substr(length), is_end) - text.begin());
  } while (length == unread().size() && refill());

  const std::string_view line = unread().substr(0, length);
  after_carriage_return_ = unread().substr(length).starts_with('\r');
  start_ = std::min(start_ + length + 1, buffer_.size());
  if (where_.line < std::numeric_limits<int>::max() - 1) ++where_.line;
  return line;
}

}  // namespace feynjit
