#include "service/formats/events/line_reader.h"

#include <algorithm>
#include <cerrno>
#include <limits>
#include <system_error>

#include "ir/support/files.h"

namespace feynjit {
namespace {

constexpr std::size_t block_size = std::size_t{1} << 16U;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

int leave_open(std::FILE* /*file*/) { return 0; }

std::string last_system_error() { return std::generic_category().message(errno); }

}  // namespace

LineReader::LineReader(const std::filesystem::path& file)
    : where_{.file = "<stdin>"}, file_(stdin, leave_open) {
  if (file == "-") return;
  where_.file = file.string();
  file_ = {std::fopen(file.c_str(), "rb"), std::fclose};
  if (!file_) throw UserError(where_, "cannot open the file: {}", last_system_error());
}

bool LineReader::refill() {
  buffer_.erase(0, start_);
  start_ = 0;
  const std::size_t kept = buffer_.size();
  check_line_length(buffer_, {where_.file, where_.line + 1});
  buffer_.resize(kept + block_size);
  buffer_.resize(kept + std::fread(&buffer_[kept], 1, block_size, file_.get()));
  if (std::ferror(file_.get()) != 0) {
    throw UserError({where_.file}, "cannot read the file: {}", last_system_error());
  }
  return buffer_.size() > kept;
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

  std::string_view line = unread().substr(0, length);
  after_carriage_return_ = unread().substr(length).starts_with('\r');
  start_ = std::min(start_ + length + 1, buffer_.size());
  if (where_.line < std::numeric_limits<int>::max() - 1) ++where_.line;
  if (line.find('\0') != std::string_view::npos) {
    throw UserError(where_, "this is not plain text; unpack the file, or save it as UTF-8");
  }
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  return line;
}

}  // namespace feynjit
