// MadGraph's reweight_card.dat.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/support/error.h"
#include "service/reweight/method.h"

namespace feynjit::reweight {

/// What `change model` and `change process` have said so far.
struct ProcessChange {
  std::string model;               ///< empty for the events' own
  std::vector<std::string> lines;  ///< likewise
  Location where;                  ///< of the last change

  [[nodiscard]] bool is_empty() const { return model.empty() && lines.empty(); }
  bool operator==(const ProcessChange& other) const { return model == other.model && lines == other.lines; }
};

/// A `set` line.
struct Setting {
  std::vector<std::string> target;  ///< a name, or a block and its codes
  double value = 0;
  Location where;
};

/// One new weight. It starts from `param_card`, or else from the events' own parameters.
struct Launch {
  std::string id, description;  ///< empty for the defaults
  ProcessChange change;
  Method method;
  bool allows_missing_subprocesses = false;
  std::optional<std::filesystem::path> param_card;
  std::vector<Setting> settings;
  Location where;
};

/// A scan gives a launch for each of its points. A param card is looked for in the working directory, then
/// beside `file`. Throws UserError for whatever can't be done, and for a card without a launch.
std::vector<Launch> parse_reweight_card(std::string_view text, const std::filesystem::path& file);

}  // namespace feynjit::reweight
