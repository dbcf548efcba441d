// The events of `eval`: read from a table and checked, or drawn at random.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "service/cli/event_choices.h"
#include "service/cli/request.h"
#include "service/formats/events/event_reader.h"
#include "service/formats/events/kinematics.h"

namespace feynjit::cli {

class EventSource {
 public:
  EventSource(const Request& request, Process& process);

  /// The subprocess of all events; none if each row names its own.
  [[nodiscard]] std::optional<std::size_t> subprocess() const { return subprocess_; }
  [[nodiscard]] bool brings_alpha_s() const { return !table_ || table_->layout().alpha_s; }

  /// Overwrites `chunk` with the next events, at most `limit` of them. False if none was left.
  bool read(EventChunk& chunk, std::size_t limit);
  /// Random events only: the next `read` begins at this event.
  void seek(std::uint64_t first) {
    undrawn_.count = undrawn_.first + undrawn_.count - first;
    undrawn_.first = first;
  }
  [[nodiscard]] EventPlace place(const EventChunk& chunk, std::size_t row) const;

 private:
  void draw(EventChunk& chunk, std::size_t limit);
  void check_subprocess(const EventChunk& chunk, std::size_t row) const;

  Process& process_;
  EventChoices choices_;
  std::optional<std::size_t> subprocess_;
  std::vector<ExternalMasses> legs_;  ///< of each subprocess
  std::optional<EventReader> table_;
  RandomEvents undrawn_;
};

}  // namespace feynjit::cli
