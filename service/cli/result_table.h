// The columns of `eval`: their arrays, and their text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/cli/request.h"
#include "service/engine/result_buffers.h"
#include "service/formats/events/event_reader.h"

namespace feynjit::cli {

class ResultTable {
 public:
  /// Without a `subprocess`, each event names its own.
  ResultTable(const Request& request, Process& process, std::optional<std::size_t> subprocess);

  /// Of the kernel that the columns need.
  [[nodiscard]] Needs needs() const { return buffers_.layout().outputs.needs(); }
  /// About the numbers that the results take for one event.
  [[nodiscard]] std::size_t row_numbers() const { return buffers_.layout().bytes(1) / sizeof(double); }

  /// Arrays for the columns that were asked for, and no others. They are valid until the next call.
  Results make_room(std::size_t events);
  [[nodiscard]] std::span<const EventStatus> status() const { return {buffers_.results().status, count_}; }
  /// A line for each event. It is valid until the next call.
  std::string_view text(const EventChunk& chunk);

 private:
  void append_output(Output output, std::size_t event);
  void append_column(Column column, const EventChunk& chunk, std::size_t event);
  void append_tags(const EventChunk& chunk, std::size_t event);

  const std::vector<Column>& columns_;
  Process& process_;
  std::optional<std::size_t> subprocess_;
  ResultBuffers buffers_;
  std::size_t count_ = 0;
  std::string text_;
};

}  // namespace feynjit::cli
