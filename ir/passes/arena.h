// Gives cells to arrays of fields.
#pragma once

#include <bit>
#include <map>

#include "ir/program/program.h"

namespace feynjit {

class Arena {
 public:
  explicit Arena(Layout layout) : interleave_(layout.interleave) {}

  /// Room for `states` fields of `size` real numbers. Arrays too short to fill the interleave share its
  /// lanes.
  unsigned allocate(unsigned states, unsigned size) {
    const unsigned lanes = std::bit_ceil(states);
    if (lanes >= interleave_)
      return take(std::uint64_t{(states + interleave_ - 1) / interleave_} * interleave_ * size);
    unsigned& next = open_rows_[{lanes, size}];
    if (next % interleave_ == 0) next = take(std::uint64_t{interleave_} * size);
    next += lanes;
    return next - lanes;
  }

  [[nodiscard]] unsigned cells() const { return end_; }

 private:
  unsigned take(std::uint64_t count) {
    if (end_ + count >= stored_bit)
      throw UserError({}, "the process is too large: its currents take over 16 GiB for one event");
    end_ += static_cast<unsigned>(count);
    return end_ - static_cast<unsigned>(count);
  }

  unsigned interleave_, end_ = 0;
  std::map<std::pair<unsigned, unsigned>, unsigned> open_rows_;
};

}  // namespace feynjit
