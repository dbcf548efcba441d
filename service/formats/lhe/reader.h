// Cuts a Les Houches event file into its header and chunks, in flat memory. It reads no numbers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "ir/support/input_file.h"
#include "service/formats/lhe/chunk.h"
#include "service/formats/lhe/header.h"

namespace feynjit::lhe {

/// By its name, or by its first bytes if it is a plain file.
bool is_event_file(const std::filesystem::path& file);

class Reader {
 public:
  /// Reads the header. The file may be gzip, and "-" is standard input.
  explicit Reader(const std::filesystem::path& file);

  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] std::optional<double> share_read() const { return input_.share_read(); }

  /// Overwrites `chunk` with at most `limit` events. False if no text was left; the last chunk may have text
  /// and no event. Throws UserError, naming the event, if the file is truncated or its tags are damaged.
  bool read(Chunk& chunk, std::size_t limit);

 private:
  /// Reads on as far as needed. None at the end of the file.
  std::optional<Tag> find_tag();
  void read_header();
  /// None at the end of the file.
  std::optional<EventText> read_event();
  /// Moves the text before `end` out of the buffer.
  void cut(std::size_t end, std::string& text);
  /// Positions must not go down from call to call.
  int line_at(std::size_t position);
  [[noreturn]] void fail(std::size_t position, std::string_view cause);

  InputFile input_;
  Header header_;
  std::string buffer_;
  std::size_t position_ = 0, last_event_end_ = 0, counted_ = 0;
  std::uint64_t line_ = 1, events_ = 0;  ///< the line at `counted_`, and the events that are complete
  char newline_ = '\n';
  bool is_in_event_ = false, is_closed_ = false;
};

}  // namespace feynjit::lhe
