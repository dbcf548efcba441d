// Reads a table of events, a chunk at a time. docs/events.md describes the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "service/formats/events/fields.h"
#include "service/formats/events/heading.h"
#include "service/formats/events/line_reader.h"
#include "service/formats/events/table_layout.h"

namespace feynjit {

/// Consecutive events. A column that the table lacks stays empty.
struct EventChunk {
  std::uint64_t first = 0;  ///< how many events came before
  std::size_t count = 0;
  std::vector<double> momenta;  ///< rows of E, px, py, pz for each leg, end to end
  std::vector<double> alpha_s;
  std::vector<std::uint32_t> subprocess;  ///< counted from 0, though the table counts from 1
  std::vector<std::int32_t> channel, helicity;
  std::vector<double> random_helicity, random_colour, random_diagram;
  std::vector<int> lines;
  std::vector<double> parameters;  ///< rows, in the order of the reader's names
};

class EventReader {
 public:
  /// Reads as far as the first event. The file may be gzip, and "-" is standard input. Without `legs`, the
  /// table says how many. It must have a column for each of `parameters`.
  EventReader(const std::filesystem::path& file, std::optional<std::size_t> legs,
              std::vector<std::string> parameters = {});

  [[nodiscard]] const std::string& name() const { return lines_.where().file; }
  [[nodiscard]] std::size_t legs() const { return layout_.momenta.size() / 4; }
  [[nodiscard]] bool has_subprocess() const { return layout_.subprocess.has_value(); }
  [[nodiscard]] const TableLayout& layout() const { return layout_; }

  /// Overwrites `chunk` with the next events, at most `limit` of them. False if none was left.
  /// NaN and infinity are read as they stand.
  bool read(EventChunk& chunk, std::size_t limit);

 private:
  std::optional<std::string_view> next_line();
  /// Reads from `line` as far as a table's first row, which it leaves in `fields_`. False if there is none.
  bool start_table(std::optional<std::string_view> line);
  void set_layout(TableLayout layout, const Location& where);
  /// For a `line` that is cut into `fields_`: reads on if a quoted cell has line breaks.
  void complete_row(std::string_view line);
  void require_no_hidden_row(std::string_view comment);
  /// Leaves the next event in `fields_`. False at the end of the table.
  bool next_row();
  void append_row(EventChunk& chunk);
  double number_in(std::size_t column);
  std::int32_t whole_number_in(std::size_t column, std::int32_t least);

  LineReader lines_;
  std::optional<std::size_t> legs_;
  std::vector<std::string> parameters_;
  Dialect dialect_;
  TableLayout layout_;
  int layout_line_ = 0;  ///< of the header, else of the first row
  DecimalMarks marks_;
  Fields fields_;
  std::string edited_line_, joined_lines_;
  std::vector<std::string_view> numbers_;
  bool row_is_waiting_ = false;
  std::uint64_t events_read_ = 0;
};

}  // namespace feynjit
