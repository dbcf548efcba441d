// What a handle stands for.
#pragma once

#include <filesystem>
#include <map>
#include <memory>

#include <sys/types.h>

#include "service/engine/flavour_sum.h"
#include "service/hosts/capi/leg_order.h"

namespace feynjit::capi {

/// All that it takes to make a Process again, but for its parameters.
struct Recipe {
  Options options;
  std::vector<std::filesystem::path> model_path;
  std::string model;
  ProcessCard card;
  std::string name;                             ///< of the card, in messages
  std::map<std::size_t, Numbering> numberings;  ///< those that the caller has set
};

class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Makes the process of a recipe, with the model's own parameters unless others are given. On an error
  /// nothing changes.
  void build(Recipe next, const Parameters* parameters);
  [[nodiscard]] bool is_loaded() const { return process_ != nullptr; }
  /// Throws UserError if no card is loaded.
  Process& process();

  /// Throws UserError unless there is such a subprocess.
  std::size_t checked(std::int32_t subprocess);
  std::size_t legs(std::size_t subprocess);
  /// Indices into the model's, the incoming ones first.
  std::vector<int> particles(std::size_t subprocess);

  Recipe recipe;
  LegOrder leg_order;
  std::map<std::vector<int>, FlavourSum> flavour_sums;  ///< by the final state

 private:
  [[nodiscard]] bool has_lost_threads() const;
  void drop_process();

  std::unique_ptr<Process> process_;
  pid_t maker_ = 0;
};

}  // namespace feynjit::capi
