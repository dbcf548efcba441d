// What an event brings besides its momenta and alpha_s: a channel, a helicity, and random numbers.
#pragma once

#include "service/cli/request.h"
#include "service/formats/events/event_reader.h"
#include "service/formats/events/kinematics.h"

namespace feynjit::cli {

/// Those on which the request's columns depend. No other is drawn, checked, or handed to the process.
class EventChoices {
 public:
  explicit EventChoices(const Request& request);

  /// These two throw UserError if one is missing.
  void check_table(const EventReader& table) const;
  void check_event(const EventChunk& chunk, std::size_t event, const EventPlace& place) const;
  /// Draws them uniformly. Those of an event depend on its number and the seed alone.
  void draw(EventChunk& chunk, Process& process, std::size_t subprocess) const;
  void hand_over(const EventChunk& chunk, Events& events) const;
  /// What is wrong with an event whose status blames one of them.
  [[nodiscard]] std::string fault(EventStatus status, const EventChunk& chunk, std::size_t event,
                                  const Numbering& numbering) const;

 private:
  std::uint64_t seed_;
  bool picks_diagram_, channel_, helicity_, random_helicity_, random_colour_, random_diagram_;
};

}  // namespace feynjit::cli
