#include "service/engine/shared_kernels.h"

#include <algorithm>
#include <utility>

#include <fmt/ranges.h>

#include "service/engine/event_parameters.h"

namespace feynjit {
namespace {

/// The outputs for each helicity, flow or diagram go by a subprocess's own numbering, and groups by its own
/// order of diagrams.
bool can_be_shared(const Options& options, const KernelRequest& request) {
  return options.shares_plans && request.event_inputs.empty() &&
         request.needs == Needs{.errors = request.needs.errors} &&
         schedule_of(options).diagrams_per_group == 0 && !options.gauge_shifted;
}

/// Only the loaders of a CPU cross events. A t-channel in one crossing is an s-channel in another.
bool can_be_crossed(const Options& options) {
  return !is_gpu(options.backend) && !options.zero_t_channel_widths;
}

std::string choices_as_key(const Options& options, const KernelRequest& request) {
  std::string key = fmt::format("{} {}", request.needs.errors, fmt::underlying(request.precision));
  const Schedule schedule = schedule_of(options);
  for_each_knob(schedule, [&key](const Knob& /*knob*/, auto value, const auto& /*words*/) {
    key += fmt::format(" {}", static_cast<std::uint64_t>(value));
  });
  return key;
}

}  // namespace

PlanInUse::PlanInUse(std::shared_ptr<const Plan> own) : plan_(std::move(own)), positions_(plan_->positions) {}

PlanInUse::PlanInUse(std::shared_ptr<const Plan> plan, const Subprocess& subprocess, Kinship kinship)
    : plan_(std::move(plan)),
      substitution_(std::move(kinship.substitution)),
      runner_key_(
          fmt::format("{} {} {}", fmt::ptr(plan_.get()), substitution_.couplings, substitution_.particles)) {
  for (const int position : plan_->positions) positions_.push_back(kinship.places[position]);
  const Program& program = plan_->program;
  if (!program.is_crossable) return;
  // Such a kernel loads and inspects an event as it is, and only then moves its legs.
  crossing_ = std::make_unique<Crossing>();
  crossing_->factor =
      static_cast<double>(kinship.planned->denominator) / static_cast<double>(subprocess.denominator);
  for (int leg = 0; leg < program.legs; ++leg) {
    const int position = std::exchange(positions_[leg], leg);
    crossing_->legs[leg] = position;
    crossing_->signs[leg] = (position < program.incoming) == (leg < program.incoming) ? 1 : -1;
  }
}

bool PlanInUse::holds_for(const Parameters& parameters) const {
  return substitution_.empty() ? plan_->holds_for(parameters)
                               : plan_->holds_for(parameters.substituted(substitution_));
}

std::vector<double> PlanInUse::slot_values(const Parameters& parameters) const {
  return substitution_.empty() ? plan_->slot_values(parameters)
                               : plan_->slot_values(parameters.substituted(substitution_));
}

void PlanInUse::place_legs(runtime::Job& job) const {
  std::ranges::copy(positions_, job.positions);
  job.crossing = crossing_.get();
}

PlanInUse SharedKernels::plan(std::size_t subprocess, const Options& options, const KernelRequest& request) {
  if (card_.infos.size() > 1 && can_be_shared(options, request)) {
    if (std::optional<PlanInUse> shared = plan_of_kind(subprocess, options, request))
      return *std::move(shared);
  }
  card_.announce("planning", subprocess);
  const std::optional<Parameters> scaled = with_stand_in_scale(card_.parameters, request.event_inputs);
  return PlanInUse(std::make_shared<const Plan>(make_plan(
      card_.list.all()[subprocess], scaled ? *scaled : card_.parameters, options, request, &stored_)));
}

std::optional<PlanInUse> SharedKernels::plan_of_kind(std::size_t subprocess, const Options& options,
                                                     const KernelRequest& request) try {
  const Kinship kinship = card_.kinds->kinship(subprocess, card_.parameters, can_be_crossed(options));
  const auto make = [&] {
    card_.announce("planning", subprocess);
    return std::make_shared<const Plan>(
        make_plan(*kinship.planned, card_.parameters, options, request, &stored_));
  };
  // Frozen values differ between the flavours of a kind.
  if (options.freeze_parameters && !kinship.substitution.empty()) return std::nullopt;
  // The plan that others still hold may be for earlier parameters.
  for (const std::uint64_t since : {std::uint64_t{0}, parameter_changes_}) {
    const std::string key = fmt::format("{} {} {}", kinship.kind, choices_as_key(options, request), since);
    PlanInUse shared(plans_.find_or_build(key, make), card_.list.all()[subprocess], kinship);
    if (shared.holds_for(card_.parameters)) return shared;
  }
  return std::nullopt;
} catch (const UserError&) {
  return std::nullopt;  // The fault may be another flavour's. If not, an own plan reports it by its own
                        // names.
}

std::shared_ptr<Runner> SharedKernels::runner(const PlanInUse& plan,
                                              const std::function<std::unique_ptr<Runner>()>& make) {
  return plan.runner_key().empty() ? make() : runners_.find_or_build(plan.runner_key(), make);
}

}  // namespace feynjit
