#include "service/net/server/kernel.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "service/engine/frontend/words.h"
#include "service/net/http/refusal.h"
#include "service/net/protocol/client_options.h"
#include "service/net/protocol/fingerprint.h"
#include "service/net/server/log.h"
#include "service/tools/tune/stopwatch.h"

namespace feynjit::server {
namespace {

/// Enough to keep the hardware busy.
std::size_t least_turn(const Options& options) {
  return is_gpu(options.backend) ? 4096 : 64 * static_cast<std::size_t>(options.threads);
}

std::string key_of(const Recipe& recipe) {
  const Needs& needs = recipe.needs;
  std::string key =
      fmt::format("{} {} {} {} {} {} {} {} {} {} {}", recipe.card->key, recipe.subprocess, needs.errors,
                  needs.helicities, needs.diagrams, needs.one_helicity, needs.polynomial, needs.d_momenta,
                  needs.d_parameters, protocol::fingerprint(*recipe.parameters),
                  recipe.numbering ? protocol::fingerprint(*recipe.numbering) : "");
  key += " " + correlations_word(needs);
  for (const auto& [name, word] : protocol::client_options(with_schedule(recipe.options, recipe.schedule)))
    key += fmt::format(" {}={}", name, word);
  return key;
}

}  // namespace

Process Recipe::make_process() const {
  Process process(card->process, options);
  process.set_parameters(*parameters);
  // Asking first lets the summary tell of a stored tuning.
  if (process.schedule(subprocess) != schedule) process.set_schedule(subprocess, schedule);
  return process;
}

void Recipe::check_unrolled_size() const {
  // Beyond this, unrolling takes gigabytes, and a compiler hours in which nothing can stop it.
  constexpr std::uint64_t most = 100'000;
  if (schedule.unroll != Switch::on) return;
  Recipe with_tables = *this;
  with_tables.schedule.unroll = Switch::off;
  if (const std::uint64_t operations = with_tables.make_process().summary(subprocess).operations;
      operations > most)
    throw http::Refusal(http::faults::process_too_large,
                        "a server unrolls {} operations at most, not {}; leave `unroll` at auto", most,
                        operations);
}

Kernel::Kernel(Recipe recipe, Workshop& workshop, Metrics& metrics)
    : recipe_(std::move(recipe)),
      workshop_(workshop),
      metrics_(metrics),
      memory_(workshop.reserve(workshop.bytes_for(recipe_.card->process, recipe_.subprocess,
                                                  recipe_.schedule.diagrams_per_group,
                                                  recipe_.needs.helicities))),
      process_(recipe_.make_process()),
      merger_(
          [this](const SharedParameters& parameters, const Events& events, const Results& results) {
            const auto lock = take({parameters});
            // Other names than the last may need a compilation.
            const auto& names = events.parameter_names;
            const bool is_new = !names.empty() && !std::ranges::equal(names, parameter_names_);
            const auto permit = is_new ? workshop_.compiling.enter([] {}) : nullptr;
            process_.evaluate(recipe_.subprocess, events, results);
            if (is_new) parameter_names_.assign(names.begin(), names.end());
          },
          least_turn(recipe_.options), is_gpu(recipe_.options.backend), metrics) {}

std::unique_lock<std::timed_mutex> Kernel::take(const Caller& caller) {
  std::unique_lock lock = lock_while_present(mutex_, caller.check_presence);
  const SharedParameters& parameters = caller.parameters;
  if (refusal_ && !parameters) std::rethrow_exception(refusal_);
  if (!is_size_checked_) {
    const auto permit = workshop_.compiling.enter(caller.check_presence);
    try {
      recipe_.check_unrolled_size();
    } catch (const http::Refusal&) {
      refusal_ = std::current_exception();
      throw;
    }
    is_size_checked_ = true;
  }
  if (parameters == applied_) return lock;
  if (!applied_) {
    // The library keeps the kernel of the old parameters if it can, and its bits are to be ours.
    try {
      const auto permit = workshop_.compiling.enter(caller.check_presence);
      warm_up();
    } catch (const UserError& error) {
      spdlog::debug("no kernel for the old parameters: {}", error.what());
    }
  }
  process_.set_parameters(*parameters);
  applied_ = parameters;
  return lock;
}

KernelInfo Kernel::warm_up() {
  const Needs& needs = recipe_.needs;
  KernelInfo info = process_.compile(recipe_.subprocess, needs);
  if (needs.has_gradient() || needs.is_numbered() || needs.has_correlations() || needs.polynomial)
    return info;
  // Only a call brings the warnings about precision.
  const std::array<double, 4 * max_legs> momenta{};
  double value = 0, error = 0;
  EventStatus status{};
  process_.evaluate(recipe_.subprocess, {.count = 1, .momenta = momenta.data()},
                    {.values = &value, .status = &status, .errors = needs.errors ? &error : nullptr});
  return info;
}

const Extents& Kernel::extents(const Caller& caller) {
  if (has_extents_) return extents_;
  const auto lock = take(caller);
  if (has_extents_) return extents_;
  const auto permit = workshop_.compiling.enter(caller.check_presence);
  const std::size_t subprocess = recipe_.subprocess;
  OutputSet outputs;
  for (const OutputInfo& info : output_table()) {
    if ((info.needs | recipe_.needs) == recipe_.needs) outputs.add(info.id);
  }
  if (recipe_.numbering && recipe_.needs.is_numbered())
    process_.set_numbering(subprocess, *recipe_.numbering);
  extents_ = process_.extents(subprocess, outputs);
  has_extents_ = true;
  return extents_;
}

Summary Kernel::summary(const Caller& caller) {
  const auto lock = take(caller);
  const auto permit = is_compiled_ ? nullptr : workshop_.compiling.enter(caller.check_presence);
  return process_.summary(recipe_.subprocess);
}

const Kernel::Compiled& Kernel::compile(const Caller& caller) {
  if (is_compiled_) return compiled_;
  extents(caller);
  const auto lock = take(caller);
  if (is_compiled_) return compiled_;
  if (refusal_to_compile_ && !caller.parameters) std::rethrow_exception(refusal_to_compile_);
  const auto permit = workshop_.compiling.enter(caller.check_presence);
  const Stopwatch stopwatch;
  const Warnings warnings;
  try {
    compiled_.info = warm_up();
  } catch (const UserError&) {
    refusal_to_compile_ = std::current_exception();
    throw;
  }
  compiled_.warnings = warnings.lines;
  spdlog::info("compiled {} in {:.2f} s", process_.subprocesses()[recipe_.subprocess].name,
               stopwatch.seconds());
  ++metrics_.compilations;
  is_compiled_ = true;
  return compiled_;
}

void Kernel::evaluate(const protocol::Batch& batch, const Caller& caller) {
  // Events with parameters get a kernel of their own, and may bring what the card lacks for the plain one.
  if (batch.parameter_names.empty()) {
    compile(caller);
  } else {
    extents(caller);
  }
  merger_.evaluate(batch, caller.parameters, caller.check_presence);
}

Kernels::Kernels(Workshop& workshop, Metrics& metrics) : workshop_(workshop), metrics_(metrics) {
  metrics.add_gauge("kernels", "Kernels in memory.", [this] { return filled_slots().size(); });
}

std::shared_ptr<Slot> Kernels::shared_slot(Recipe recipe) {
  constexpr std::size_t most_kept = 16;
  const std::string key = key_of(recipe);
  std::list<std::shared_ptr<Slot>> forgotten;
  const std::lock_guard lock(mutex_);
  std::erase_if(slots_, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<Slot> slot = slots_[key].lock();
  if (!slot) slots_[key] = slot = std::make_shared<Slot>(std::move(recipe), true);
  latest_.remove(slot);
  latest_.push_back(slot);
  if (latest_.size() > most_kept) forgotten.splice(forgotten.end(), latest_, latest_.begin());
  return slot;
}

std::shared_ptr<Slot> Kernels::own_slot(Recipe recipe) {
  auto slot = std::make_shared<Slot>(std::move(recipe), false);
  const std::lock_guard lock(mutex_);
  slots_[std::to_string(++clock_)] = slot;
  return slot;
}

std::shared_ptr<Kernel> Kernels::open(Slot& slot) {
  std::shared_ptr<Kernel> made;
  std::unique_lock lock(mutex_);
  if (!slot.kernel_) {
    lock.unlock();
    made = std::make_shared<Kernel>(slot.recipe, workshop_, metrics_);
    lock.lock();
    if (!slot.kernel_) slot.kernel_ = made;
  }
  slot.last_use_ = ++clock_;
  return slot.kernel_;
}

bool Kernels::is_compiled(const Slot& slot) {
  const std::lock_guard lock(mutex_);
  return slot.kernel_ && slot.kernel_->is_compiled();
}

std::vector<std::shared_ptr<Slot>> Kernels::filled_slots() {
  std::vector<std::shared_ptr<Slot>> all, filled;
  const std::lock_guard lock(mutex_);
  for (const auto& [key, slot] : slots_) {
    if (all.emplace_back(slot.lock()) && all.back()->kernel_) filled.push_back(all.back());
  }
  return filled;
}

bool Kernels::drop_idle() {
  const std::vector<std::shared_ptr<Slot>> filled = filled_slots();
  std::shared_ptr<Kernel> dropped;
  std::list<std::shared_ptr<Slot>> forgotten;
  const std::lock_guard lock(mutex_);
  std::shared_ptr<Slot> oldest;
  for (const std::shared_ptr<Slot>& slot : filled) {
    if (slot->kernel_.use_count() == 1 && (!oldest || slot->last_use_ < oldest->last_use_)) oldest = slot;
  }
  if (!oldest) {
    // Even empty ones hold their cards.
    forgotten.swap(latest_);
    return !forgotten.empty();
  }
  dropped = std::move(oldest->kernel_);
  latest_.remove(oldest);
  return true;
}

}  // namespace feynjit::server
