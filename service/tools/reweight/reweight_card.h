// MadGraph's reweight_card.dat.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/error.h"
#include "service/tools/reweight/method.h"

namespace feynjit::reweight {

/// What `change model` and `change process` have said so far.
struct ProcessChange {
  std::string model;               ///< empty for the events' own
  std::vector<std::string> lines;  ///< likewise
  Location where;                  ///< of the last change

  [[nodiscard]] bool is_empty() const { return model.empty() && lines.empty(); }
  bool operator==(const ProcessChange& other) const { return model == other.model && lines == other.lines; }
};

/// Each weight keeps a whole parameter point, for which it goes through its launch's lines.
constexpr std::size_t most_weights = 20'000, most_lines_of_all_weights = 2'000'000;

/// A `set` line.
struct Setting {
  std::vector<std::string> target;  ///< a name, or a block and its codes
  std::vector<double> values;       ///< one, unless it is a scan
  std::optional<std::string> scan;  ///< the N of `scanN:`, which may be empty
  Location where;
};

/// A new weight, or one for each point of its scans. It starts from `param_card`, or else from the events'
/// own parameters.
struct Launch {
  std::string id, description;  ///< empty for the defaults
  ProcessChange change;
  Method method;
  bool allows_missing_subprocesses = false;
  bool is_leading_order = false;  ///< after `change mode LO`
  std::optional<std::filesystem::path> param_card;
  std::vector<Setting> settings;
  Location where;
};

/// Throws UserError if these totals are over the limits.
void check_limits(std::size_t weights, std::size_t lines, const Location& where);

/// A param card is looked for in the working directory, then beside `file`. Throws UserError for whatever
/// can't be done, and for a card without a launch.
std::vector<Launch> parse_reweight_card(std::string_view text, const std::filesystem::path& file);

}  // namespace feynjit::reweight
