// A MadGraph process card, with its model loaded and every name resolved.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ir/cards/statements.h"
#include "ir/model/model.h"

namespace feynjit {

/// One word of a process: a particle or a multiparticle.
struct LegChoice {
  std::vector<int> particles;   ///< in the order in which MadGraph tries them
  std::vector<int> helicities;  ///< ascending, in MadGraph's units (-1 and 1 for a fermion); empty for all
};

struct OrderConstraint {
  enum class Relation : std::uint8_t { at_most, exactly, above };
  std::optional<int> order;  ///< an index into Model::orders; none for WEIGHTED
  Relation relation = Relation::at_most;
  int value = 0;
  bool squared = false;
};

/// A `generate` or `add process` line, or one decay in it.
struct ProcessLine {
  Location where;
  std::string text;
  std::vector<LegChoice> incoming, outgoing;
  std::vector<OrderConstraint> constraints;  ///< as written, and those of the whole chain
  /// After a chain's `@N`: limits on the sum over the process and all its decays.
  std::vector<OrderConstraint> chain_constraints;
  std::vector<int> forbidden;             ///< `/ x`, with the antiparticles
  std::vector<int> forbidden_s_channels;  ///< `$$ x`
  std::vector<int> off_shell_s_channels;  ///< `$ x`
  /// `> x y | z >`: alternatives, of which one must have all its particles in s-channels.
  std::vector<std::vector<int>> required_s_channels;
  std::vector<ProcessLine> decays;
  int tag = 0;  ///< `@N`, else MadGraph's running number

  /// Otherwise all crossings of a subprocess have the same diagrams.
  [[nodiscard]] bool filters_s_channels() const {
    return !forbidden_s_channels.empty() || !off_shell_s_channels.empty() || !required_s_channels.empty();
  }
};

enum class Fusion : std::uint8_t { automatic, split, fused };

struct ProcessCard {
  std::shared_ptr<const Model> model;
  std::vector<ProcessLine> lines;  ///< never empty, unless they were optional
  std::optional<std::uint64_t> diagrams_per_group;
  Fusion fusion = Fusion::automatic;
  std::string text;                 ///< all of the card, as it was read
  std::vector<Statement> launch{};  ///< from the first `launch` on
};

/// Whether the caller will use apply_launch_section(). If not, what that would change is warned of.
enum class AfterLaunch : std::uint8_t { skipped, applied };

/// Whoever wants only the model takes a card without a process too.
enum class Processes : std::uint8_t { required, optional };

/// `import model` looks in `model_path`, then in FEYNJIT_MODEL_PATH, beside the card, and among the built-in
/// models.
ProcessCard read_process_card(const std::filesystem::path& file,
                              const std::vector<std::filesystem::path>& model_path = {},
                              AfterLaunch use = AfterLaunch::skipped, Processes need = Processes::required);
/// The same for a card in memory, which messages call `name`.
ProcessCard parse_process_card(std::string_view text, const std::string& name,
                               const std::vector<std::filesystem::path>& model_path = {},
                               AfterLaunch use = AfterLaunch::skipped, Processes need = Processes::required);

}  // namespace feynjit
