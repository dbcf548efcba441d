// Plans in the cache, beside their kernels, so that a second run skips the passes.
#pragma once

#include <mutex>

#include "ir/diagrams/outline.h"
#include "service/engine/plan.h"

namespace feynjit {

/// For the plans of one model. Any number of threads may use it.
class StoredPlans {
 public:
  explicit StoredPlans(const Model& model) : model_(model) {}

  /// The entry's name, which stands for all that the passes after `diagrams` and the scheduler go by. Of the
  /// parameters it has only which are zero. None if such a plan is not kept.
  std::optional<std::string> key(const Lowering& ir, const KernelSpec& spec, bool names_orders);

  /// None if it is absent or damaged, or if these parameters would give another plan.
  static std::optional<Plan> find(const std::string& key, const Parameters& parameters);
  static void store(const std::string& key, const Plan& plan);

 private:
  const Model& model_;
  std::once_flag first_key_;
  std::string model_digest_;
  std::optional<Outliner> outliner_;
};

}  // namespace feynjit
