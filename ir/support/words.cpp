#include "ir/support/words.h"

#include <cmath>

#include "ir/support/text.h"

namespace feynjit {

std::uint64_t parse_in_range(std::string_view option, std::string_view word, std::uint64_t least,
                             std::uint64_t most) {
  constexpr double exact_in_a_double = 1e15;
  auto count = parse_count(word);
  const auto real = parse_double(word);
  if (!count && real && *real >= 0 && *real <= exact_in_a_double && *real == std::floor(*real)) {
    count = static_cast<std::uint64_t>(*real);
  }
  if (count && *count >= least && *count <= most) return *count;
  const bool unbounded = most == std::numeric_limits<std::uint64_t>::max();
  throw UserError({}, "{}: '{}' is not a whole number from {} {}", option, word, least,
                  unbounded ? "up" : fmt::format("to {}", most));
}

}  // namespace feynjit
