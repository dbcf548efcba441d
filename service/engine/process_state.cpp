#include "service/engine/process_state.h"

#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "ir/support/text.h"
#include "service/engine/check_options.h"
#include "service/engine/input_faults.h"
#include "service/engine/machine.h"
#include "service/engine/precision_warning.h"
#include "service/engine/words.h"

namespace feynjit {
namespace {

SubprocessInfo describe(const Chain& chain, const Model& model) {
  SubprocessInfo info{.outgoing = chain.final_state(), .diagrams = chain.diagrams, .tag = chain.line->tag};
  for (const ChainLeg& leg : chain.incoming) info.incoming.push_back(leg.particle);
  for (const int particle : info.incoming) info.name += model.particles[particle].name + " ";
  info.name += ">";
  for (const int particle : info.outgoing) info.name += " " + model.particles[particle].name;
  return info;
}

Options resolved(Options options, const ProcessCard& card) {
  if (!options.diagrams_per_group) options.diagrams_per_group = card.diagrams_per_group;
  if (!options.fusion) options.fusion = card.fusion;
  if (is_gpu(options.backend)) options.devices = resolve_devices(options);
  if (is_gpu(options.backend) && options.gpu_arch.empty()) options.gpu_arch = architecture_at_hand(options);
  if (options.backend == Backend::remote) {
    if (options.server.empty()) throw UserError({}, "the remote back end needs the option `server`");
    options.threads = 1;  // the server does the work, and only it can check the options
  } else {
    check_options(options);
  }
  return options;
}

/// A tuning may come from a release with other limits, and must not stop a job.
std::optional<Schedule> usable_tuning(const TuningSubject& subject, const Options& options) {
  const std::optional<Schedule> stored = find_tuning(subject);
  try {
    if (stored) check_options(with_schedule(options, *stored));
    return stored;
  } catch (const UserError& error) {
    spdlog::warn("a stored tuning is ignored, as {}; `feynjit tune` replaces it", error.what());
    return std::nullopt;
  }
}

}  // namespace

Process::State::State(const ProcessCard& card, Options given, std::shared_ptr<const SubprocessList> known)
    : names_architecture(!given.gpu_arch.empty()),
      options(resolved(std::move(given), card)),
      card_name(is_gpu(options.backend) ? name_of_card(options) : ""),
      owned_list(known ? std::move(known) : std::make_shared<SubprocessList>(card, options.split_orders)),
      parameters(list.card().model),
      pool(options.threads),
      entries(list.all().size()) {
  for (const Subprocess& subprocess : list.all())
    infos.push_back(describe(subprocess.chain, parameters.model()));
}

std::size_t Process::State::checked(std::size_t subprocess) const {
  if (subprocess < infos.size()) return subprocess;
  throw UserError({}, "there is no subprocess {}: the card has {}, counted from 0", subprocess, infos.size());
}

DiagramGraph Process::State::graph(std::size_t subprocess) const {
  const Subprocess& chosen = list.all()[checked(subprocess)];
  return chosen.generator->generate(chosen.chain);
}

void Process::State::announce(std::string_view step, std::size_t subprocess) {
  const std::lock_guard lock(mutex);
  if (options.on_step) options.on_step(fmt::format("{} {}", step, infos[subprocess].name));
}

Variant Process::State::usual(Detail detail) const {
  return {detail, options.precision, detail == Detail::value && rescues(options.precision)};
}

Process::State::Compiled& Process::State::compiled(std::size_t subprocess, Variant variant) {
  std::map<Variant, Compiled>& kernels = entries[checked(subprocess)].kernels;
  Compiled& kernel = kernels[variant];
  if (!std::exchange(kernel.may_be_stale, false) || !kernel.plan || kernel.plan->holds_for(parameters))
    return kernel;
  kernels.erase(variant);
  return kernels[variant];
}

TuningSubject Process::State::tuning_subject(std::size_t subprocess) const {
  const std::string cpu =
      options.backend == Backend::cpu ? cpu_name() + " " + options.cpu_arch : "interpreter";
  return fmt::format("model {}\nline {}\nsubprocess {}\nprecision {}{}\ndevice {}", parameters.model().name,
                     fmt::join(split_words(list.all()[subprocess].chain.line->text), " "),
                     infos[subprocess].name, precision_words().word_for(options.precision),
                     rescues(options.precision) ? " with a rescue" : "",
                     is_gpu(options.backend) ? card_name : trim(cpu));
}

Options Process::State::options_for(std::size_t subprocess) {
  Entry& entry = entries[checked(subprocess)];
  if (remote) return with_schedule(options, remote->schedule(subprocess));
  if (!entry.schedule && schedule_of(options) == Schedule()) {
    entry.schedule = usable_tuning(tuning_subject(subprocess), options);
    entry.is_tuned = entry.schedule.has_value();
  }
  if (!entry.schedule) entry.schedule = schedule_of(options);
  Options chosen = with_schedule(options, *entry.schedule);
  check_options(chosen);
  return chosen;
}

Options Process::State::options_for(std::size_t subprocess, Variant variant) {
  return variant.precision == options.precision ? options_for(subprocess) : with_schedule(options, {});
}

const Plan& Process::State::plan(std::size_t subprocess, Variant variant) {
  std::unique_ptr<const Plan>& plan = compiled(subprocess, variant).plan;
  if (plan) return *plan;
  announce("planning", subprocess);
  plan = std::make_unique<const Plan>(
      make_plan(list.all()[subprocess], parameters, options_for(subprocess, variant), variant));
  return *plan;
}

ListedGraph Process::State::listing(std::size_t subprocess, bool needs_groups) {
  announce("listing the diagrams of", checked(subprocess));
  return list_subprocess(list.all()[subprocess], parameters,
                         remote && !needs_groups ? options : options_for(subprocess));
}

const MatchedNumbering& Process::State::numbering(std::size_t subprocess) {
  std::unique_ptr<const MatchedNumbering>& matched = entries[checked(subprocess)].numbering;
  if (matched) return *matched;
  const auto [graph, diagrams] = listing(subprocess);
  matched = std::make_unique<const MatchedNumbering>(own_numbering(graph, diagrams, parameters.model()));
  return *matched;
}

std::span<const std::unique_ptr<GpuContext>> Process::State::cards_that_run_kernels() {
  const std::lock_guard lock(mutex);
  if (!cards.empty()) return cards;
  const bool is_absent = names_architecture && (jit::gpu::device_count(vendor_of(options.backend)) == 0 ||
                                                architecture_at_hand(options) != options.gpu_arch);
  if (!is_absent) cards = open_cards(options);
  return cards;
}

GpuContext& Process::State::first_card() {
  if (!is_gpu(options.backend)) throw UserError({}, "device memory needs the cuda or the hip back end");
  if (cards_that_run_kernels().empty()) throw SystemError("this machine has no {} card", options.gpu_arch);
  return *cards[0];
}

Runner& Process::State::runner(std::size_t subprocess, Variant variant) {
  Compiled& entry = compiled(subprocess, variant);
  if (entry.runner) return *entry.runner;
  // A missing driver is reported before a long plan.
  if (is_gpu(options.backend)) cards_that_run_kernels();
  const Plan& made = plan(subprocess, variant);
  announce("compiling", subprocess);
  if (is_gpu(options.backend)) {
    entry.runner = make_gpu_runner(made, options_for(subprocess, variant), cards);
  } else {
    const bool interprets = options.backend == Backend::interpreter;
    entry.runner = interprets ? make_interpreter_runner(made, pool) : make_cpu_runner(made, options, pool);
  }
  entry.runs_here = entry.runner->info().runs_here;
  return *entry.runner;
}

void Process::State::run(std::size_t subprocess, const Events& events, const Results& results,
                         Precision precision, unsigned phases) {
  const Detail detail = detail_for(events, results);
  const Variant variant{detail, precision,
                        detail == Detail::value && (results.errors != nullptr || rescues(precision))};
  Compiled& entry = compiled(subprocess, variant);
  Runner& ready = runner(subprocess, variant);
  if (!entry.runs_here) throw SystemError("this machine cannot run a kernel for {}", ready.info().device);
  if (!entry.has_slots) {
    const std::vector<double> slots = entry.plan->program.slot_values(parameters, parameters.model());
    has_warned = has_warned || options.rescue > 0 ||
                 warn_of_single_precision(infos[subprocess], parameters.model(), slots, precision);
    ready.set_slots(slots);
    const std::vector<double> masses = external_masses(infos[subprocess], parameters).masses;
    entry.masses.clear();
    for (const int position : entry.plan->positions) entry.masses.push_back(masses[position]);
  }
  entry.has_slots = true;
  const MatchedNumbering* matched = detail == Detail::value ? nullptr : &numbering(subprocess);
  runtime::Job job = job_for(*entry.plan, events, results, matched);
  job.default_alpha_s = events.alpha_s == nullptr ? parameters.alpha_s() : 0;
  job.phases = phases;
  job.allows_off_shell = options.allow_off_shell;
  // A param card's value is meant, whatever it is.
  job.allows_large_alpha_s = options.allow_large_alpha_s || events.alpha_s == nullptr;
  job.boosts_only_along_z = options.rest_frame == Switch::automatic;
  std::ranges::copy(entry.masses, job.masses);
  if (matched != nullptr) {
    if (events.memory == Memory::host && results.status == nullptr) check_wishes(job, *matched);
    if (!entry.has_numbering) ready.set_numbering(pack_numbering(entry.plan->program, *matched));
    entry.has_numbering = true;
    if (results.orders != nullptr || results.errors != nullptr) {
      run(subprocess, events, {.values = results.values, .orders = results.orders, .errors = results.errors},
          precision, phases);
    }
  }
  ready.run(job, events.memory, events.stream);
}

}  // namespace feynjit
