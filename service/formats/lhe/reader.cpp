#include "service/formats/lhe/reader.h"

#include <algorithm>
#include <limits>

#include "ir/support/text.h"

namespace feynjit::lhe {
namespace {

constexpr std::string_view root = "leshouchesevents";
constexpr std::size_t mebibyte = std::size_t{1} << 20U;
/// For the header, and for one event with the text before it.
constexpr std::size_t longest_stretch = 128 * mebibyte;
constexpr std::size_t full_chunk = 64 * mebibyte;
constexpr std::size_t most_header_tags = 1'000'000;

bool has_root(std::string_view start) {
  std::size_t position = 0;
  while (const auto tag = next_tag(start, position)) {
    if (tag->opens(root)) return true;
  }
  return false;
}

}  // namespace

bool is_event_file(const std::filesystem::path& file) {
  const std::filesystem::path name = lower_case(file.filename().string());
  if ((name.extension() == ".gz" ? name.stem() : name).extension() == ".lhe") return true;
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error)) return false;
  std::string start;
  InputFile(file).append_to(start);
  return has_root(start);
}

Reader::Reader(const std::filesystem::path& file) : input_(file), header_{input_.name()} {
  input_.append_to(buffer_);
  if (!has_root(buffer_)) {
    if (!input_.fault().empty()) throw UserError({header_.file}, "{}", input_.fault());
    throw UserError({header_.file, 1}, "this is not a Les Houches event file: {}",
                    buffer_.empty() ? "it is empty" : "it does not begin with <LesHouchesEvents>");
  }
  newline_ = Header{.text = buffer_}.line_end().back();
  read_header();
}

void Reader::read_header() {
  bool is_in_banner = false;
  for (std::size_t tags = 1; const auto tag = find_tag(); ++tags) {
    if (tags > most_header_tags)
      fail(tag->begin, fmt::format("the header is longer than the limit of {} tags", most_header_tags));
    if (tag->is("header")) is_in_banner = !tag->is_closing && !tag->is_empty;
    if (tag->opens("init")) is_in_banner = false;
    if (!is_in_banner && (tag->is("event") || tag->is("eventgroup") || tag->closes(root)))
      return cut(tag->begin, header_.text);
  }
  fail(buffer_.size(), "the file is truncated");
}

std::optional<Tag> Reader::find_tag() {
  for (;;) {
    if (const auto tag = next_tag(buffer_, position_)) return tag;
    if (buffer_.size() - last_event_end_ > longest_stretch)
      fail(position_, fmt::format("no event ends within {} MiB", longest_stretch / mebibyte));
    // An unfinished tag or comment is searched from its start again, so it must double in between.
    const std::size_t size = buffer_.size();
    const std::size_t wanted = std::min(2 * size - position_, last_event_end_ + longest_stretch);
    while (input_.append_to(buffer_) && buffer_.size() <= wanted) {
    }
    if (buffer_.size() > size) continue;
    if (!input_.fault().empty()) fail(buffer_.size(), input_.fault());
    return std::nullopt;
  }
}

std::optional<EventText> Reader::read_event() {
  EventText event;
  bool is_in_weights = false;
  while (const auto tag = find_tag()) {
    if (tag->opens("event")) {
      if (is_in_event_) fail(tag->begin, "the next <event> comes before its </event>");
      if (is_closed_) fail(tag->begin, "an event follows </LesHouchesEvents>");
      is_in_event_ = true;
      is_in_weights = false;
      if (tag->is_empty) fail(tag->begin, "it is empty");
      event = {.begin = tag->end, .line = line_at(tag->end)};
    } else if (tag->closes("event")) {
      if (!is_in_event_) fail(tag->begin, "this </event> has no <event>");
      if (is_in_weights) fail(tag->begin, "its <rwgt> has no </rwgt>");
      is_in_event_ = false;
      ++events_;
      event.end = tag->begin;
      last_event_end_ = tag->end;
      return event;
    } else if (tag->is("rwgt")) {
      is_in_weights = !tag->is_closing && !tag->is_empty;
      if (!is_in_weights) event.weights_end = tag->begin;
    } else if (tag->opens(root)) {
      fail(tag->begin, "a second file begins here; give each file by itself, since each has its own banner");
    } else if (tag->closes(root)) {
      if (is_in_event_) fail(tag->begin, "</LesHouchesEvents> comes before its </event>");
      is_closed_ = true;
    }
  }
  if (is_in_event_) fail(buffer_.size(), "the file is truncated");
  if (!is_closed_) fail(buffer_.size(), "the file is truncated: </LesHouchesEvents> is missing");
  return std::nullopt;
}

bool Reader::read(Chunk& chunk, std::size_t limit) {
  chunk.file = header_.file;
  chunk.first = events_;
  chunk.events.clear();
  std::size_t end = 0;
  while (chunk.events.size() < limit && end < full_chunk) {
    const auto event = read_event();
    end = event ? last_event_end_ : buffer_.size();
    if (!event) break;
    chunk.events.push_back(*event);
  }
  cut(end, chunk.text);
  return end > 0;
}

void Reader::cut(std::size_t end, std::string& text) {
  line_at(end);
  text.swap(buffer_);
  buffer_.assign(text, end);
  text.resize(end);
  position_ = last_event_end_ = counted_ = 0;
}

int Reader::line_at(std::size_t position) {
  const std::string_view text = std::string_view(buffer_).substr(0, position);
  for (; (counted_ = text.find(newline_, counted_)) != std::string_view::npos; ++counted_) ++line_;
  counted_ = position;
  constexpr std::uint64_t last_line = std::numeric_limits<int>::max() / 2;
  return line_ <= last_line ? static_cast<int>(line_) : 0;
}

void Reader::fail(std::size_t position, std::string_view cause) {
  const Location where{header_.file, line_at(position)};
  if (is_in_event_) throw UserError(where, "event {}: {}", events_ + 1, cause);
  if (events_ == 0) throw UserError(where, "before event 1: {}", cause);
  throw UserError(where, "after event {}: {}", events_, cause);
}

}  // namespace feynjit::lhe
