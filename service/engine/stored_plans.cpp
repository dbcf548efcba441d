#include "service/engine/stored_plans.h"

#include <spdlog/spdlog.h>

#include "ir/support/packing.h"
#include "jit/cache.h"
#include "jit/shared_library.h"
#include "kernels/schedules/staging.h"
#include "kernels/schedules/tiles/tile_plan.h"

namespace feynjit {

template <>
inline constexpr bool is_packed_whole<Number> = true;
template <>
inline constexpr bool is_packed_whole<std::complex<double>> = true;
template <>
inline constexpr bool is_packed_whole<Quad> = true;
template <>
inline constexpr bool is_packed_whole<PairAxes> = true;
template <>
inline constexpr bool is_packed_whole<Task> = true;
template <>
inline constexpr bool is_packed_whole<runtime::WordPair> = true;

/// The others serve only while constants are added.
auto fields_of(Constants& constants) {
  auto& [planned, widths, formulas, ids, polynomials, parts, massless, varied, planned_writer] = constants;
  return std::tie(widths, formulas, polynomials, parts, massless, varied);
}

namespace {

/// The summary names the scheduler, and a plan with an expansion is not stored.
auto stored_fields(auto& plan) {
  auto& [program, scheduler, spec, shape, positions, summary, expansion] = plan;
  return std::tie(program, spec, shape, positions, summary);
}

/// Throws InternalError if the bytes are no plan.
void unpack_plan(std::string_view bytes, Plan& plan) {
  auto fields = stored_fields(plan);
  unpack_from(bytes, fields);
  const std::vector<const Scheduler*> schedulers = schedulers_for(plan.spec.target.dialect);
  FJ_CHECK(bytes.empty() && plan.summary.scheduler < schedulers.size());
  plan.scheduler = schedulers[plan.summary.scheduler];
}

}  // namespace

std::optional<std::string> StoredPlans::key(const Lowering& ir, const KernelSpec& spec,
                                            bool names_orders) try {
  if (spec.request.needs.polynomial || jit::own_build_id().empty()) return std::nullopt;
  FJ_CHECK(&ir.parameters.model() == &model_);
  std::call_once(first_key_, [this] {
    model_digest_ = jit::digest(packed(model_));
    outliner_.emplace(model_);
  });
  FJ_CHECK(outliner_.has_value());
  // The first two have made the graph, and the fourth concerns only the check of events.
  const auto& [chain, generator, denominator, lacks_alpha_s, is_crossable] = ir.subprocess;
  LoweringOptions options = ir.options;
  options.memory_bytes = 0;  // it decides only whether there is a plan
  const std::string zeros = outliner_->outline(ir.graph).zeros(ir.parameters);
  return jit::digest(packed(jit::own_build_id(), model_digest_, ir.graph, denominator, is_crossable, zeros,
                            options, spec, names_orders)) +
         ".plan";
} catch (const UserError&) {
  return std::nullopt;  // A number has no value. The passes say so, if they need it.
}

std::optional<Plan> StoredPlans::find(const std::string& key, const Parameters& parameters) {
  const std::optional<std::string> bytes = jit::Cache().read(key);
  if (!bytes) return std::nullopt;
  std::optional<Plan> plan;
  try {
    unpack_plan(*bytes, plan.emplace());
  } catch (const InternalError&) {
    spdlog::info("the cache entry {} is no plan, and is not used", key);
    return std::nullopt;
  }
  // A plan with fewer zeros would hold too, but then a value's bits would depend on the cache.
  if (!plan->holds_for(parameters, Zeros::the_same)) return std::nullopt;
  spdlog::debug("took the plan {} from the cache", key);
  return plan;
}

void StoredPlans::store(const std::string& key, const Plan& plan) {
  FJ_CHECK(!plan.expansion);
  jit::Cache().offer(key, packed(stored_fields(plan)));
}

}  // namespace feynjit
