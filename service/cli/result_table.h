// The columns of `eval`: their arrays, and their text.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/cli/request.h"
#include "service/formats/events/event_reader.h"

namespace feynjit::cli {

class ResultTable {
 public:
  /// Without a `subprocess`, each event names its own.
  ResultTable(const Request& request, Process& process, std::optional<std::size_t> subprocess);

  /// Of the kernel that the columns need.
  [[nodiscard]] Detail detail() const;
  /// The numbers that the columns with a whole row take for one event.
  [[nodiscard]] std::size_t row_numbers() const;

  /// Arrays for the columns that were asked for, and no others. They are valid until the next call.
  Results make_room(std::size_t events);
  [[nodiscard]] const std::vector<EventStatus>& status() const { return status_; }
  /// A line for each event. It is valid until the next call.
  std::string_view text(const EventChunk& chunk);

 private:
  template <class Number>
  struct Array {
    std::size_t width = 0;  ///< zero if nobody asked for it
    std::vector<Number> numbers = {};

    Number* make_room(std::size_t events) {
      numbers.resize(width * events);
      return width == 0 ? nullptr : numbers.data();
    }
    [[nodiscard]] std::span<const Number> row(std::size_t event) const {
      return std::span(numbers).subspan(event * width, width);
    }
  };

  void size_column(Column column);
  [[nodiscard]] std::size_t only_subprocess(Column column) const;
  void append_column(Column column, const EventChunk& chunk, std::size_t event);
  void append_tags(const EventChunk& chunk, std::size_t event);

  const std::vector<Column>& columns_;
  Process& process_;
  std::optional<std::size_t> subprocess_;
  std::vector<EventStatus> status_;
  Array<double> values_{1}, orders_, errors_, weighted_, at_helicity_, shares_, helicity_values_, amplitudes_;
  Array<std::int32_t> helicity_, colour_, diagram_;
  std::string text_;
};

}  // namespace feynjit::cli
