// The choices in turning an event's record into a value.
#pragma once

#include <cstdint>
#include <optional>

namespace feynjit::reweight {

enum class Helicity : std::uint8_t {
  sum,
  event,  ///< the event's own, unless one of them is unknown
};

enum class Frame : std::uint8_t {
  file,
  partonic,  ///< the incoming particles' rest frame, or the one that the run card's me_frame names
};

struct Method {
  Helicity helicity = Helicity::sum;
  /// By default the partonic one wherever helicities are singled out, since they are defined there.
  std::optional<Frame> frame;
  bool by_process_number = true;  ///< prefers the lines whose `@N` is the event's
  bool keeps_order = false;       ///< identical particles stand in the order of the subprocess
  /// Of several subprocesses that fit, the first stands for all. The real emission of one NLO line may be the
  /// Born process of the next.
  bool takes_first_subprocess = false;

  bool operator==(const Method&) const = default;
};

}  // namespace feynjit::reweight
