#include "service/engine/local_engine.h"

#include <chrono>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "ir/model/evolution.h"
#include "ir/passes/number_flows.h"
#include "ir/support/text.h"
#include "service/engine/event_parameters.h"
#include "service/engine/input_faults.h"
#include "service/engine/machine.h"
#include "service/engine/precision_warning.h"

namespace feynjit {
namespace {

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

LocalEngine::LocalEngine(LoadedCard& card)
    : card_(card),
      device_name_(is_gpu(options_.backend) ? name_of_card(options_) : ""),
      subjects_(card.infos.size()) {}

void LocalEngine::note_new_parameters() {
  shared_.note_new_parameters();
  for (Subject& subject : subjects_) {
    for (auto& [request, kernel] : subject.kernels) {
      kernel.has_slots = false;
      kernel.may_be_stale = true;
    }
  }
}

void LocalEngine::note_new_numbering(std::size_t subprocess) {
  for (auto& [request, kernel] : subjects_[subprocess].kernels) kernel.has_numbering = false;
}

TuningSubject LocalEngine::tuning_subject(std::size_t subprocess) const {
  const std::string cpu =
      options_.backend == Backend::cpu ? cpu_name() + " " + options_.cpu_arch : "interpreter";
  return fmt::format("model {}\nline {}\nsubprocess {}\nprecision {}{}\ndevice {}",
                     card_.parameters.model().name,
                     fmt::join(split_words(card_.list.all()[subprocess].chain.line->text), " "),
                     card_.infos[subprocess].name, precision_words().word_for(options_.precision),
                     rescues(options_.precision) ? " with a rescue" : "",
                     is_gpu(options_.backend) ? device_name_ : trim(cpu));
}

Schedule LocalEngine::schedule(std::size_t subprocess) {
  Subject& subject = subjects_[subprocess];
  if (!subject.schedule && schedule_of(options_) == Schedule()) {
    subject.schedule = usable_tuning(tuning_subject(subprocess), options_);
    subject.is_tuned = subject.schedule.has_value();
  }
  if (!subject.schedule) subject.schedule = schedule_of(options_);
  return *subject.schedule;
}

void LocalEngine::set_schedule(std::size_t subprocess, const Schedule& schedule) {
  check_options(with_schedule(options_, schedule));
  Subject& subject = subjects_[subprocess];
  if (subject.schedule == schedule) return;
  subject.schedule = schedule;
  subject.is_tuned = false;
  subject.kernels.clear();
}

void LocalEngine::store_schedule(std::size_t subprocess) {
  store_tuning(tuning_subject(subprocess), schedule(subprocess));
  subjects_[subprocess].is_tuned = true;
}

Options LocalEngine::options_for(std::size_t subprocess, Precision precision) {
  return with_schedule(options_, precision == options_.precision ? schedule(subprocess) : Schedule());
}

KernelRequest LocalEngine::request_for(Needs needs, Precision precision, const Events& events) const {
  return {of_first_kernel(needs) | Needs{.errors = rescues(precision) && !needs.has_gradient()}, precision,
          event_inputs(card_.parameters.model(), events)};
}

LocalEngine::Compiled& LocalEngine::compiled(std::size_t subprocess, const KernelRequest& request) {
  std::map<KernelRequest, Compiled>& kernels = subjects_[subprocess].kernels;
  // Callers, a server's clients among them, can name the parameters of their events in countless ways.
  constexpr int most_with_parameters = 32;
  const auto has_parameters = [](const auto& entry) { return !entry.first.event_inputs.empty(); };
  if (!kernels.contains(request) && std::ranges::count_if(kernels, has_parameters) >= most_with_parameters)
    std::erase_if(kernels, has_parameters);
  Compiled& kernel = kernels[request];
  if (!std::exchange(kernel.may_be_stale, false) || !kernel.plan) return kernel;
  const std::optional<Parameters> scaled = with_stand_in_scale(card_.parameters, request.event_inputs);
  if (kernel.plan->holds_for(scaled ? *scaled : card_.parameters)) return kernel;
  kernels.erase(request);
  return kernels[request];
}

const PlanInUse& LocalEngine::plan(std::size_t subprocess, const KernelRequest& request) {
  std::optional<PlanInUse>& plan = compiled(subprocess, request).plan;
  return plan ? *plan
              : plan.emplace(shared_.plan(subprocess, options_for(subprocess, request.precision), request));
}

Summary LocalEngine::summary(std::size_t subprocess) {
  KernelRequest request = request_for({}, options_.precision);
  Summary summary;
  try {
    summary = plan(subprocess, request)->summary;
  } catch (const UserError&) {
    // The sizes of arrays are asked for before the events, which may yet bring the scale of the running.
    const std::optional<int> scale = card_.parameters.model().parameters.find(running_scale);
    if (!scale || !with_stand_in_scale(card_.parameters, {*scale})) throw;
    request.event_inputs = {*scale};
    summary = plan(subprocess, request)->summary;
  }
  summary.denominator = card_.list.all()[subprocess].denominator;
  Subject& subject = subjects_[subprocess];
  if (!subject.colour_flows)
    subject.colour_flows = all_flows(card_.graph(subprocess), card_.parameters.model()).size();
  summary.colour_flows = *subject.colour_flows;
  summary.tuned = subject.is_tuned;
  return summary;
}

std::string LocalEngine::emit(std::size_t subprocess, Stage stage, Needs needs) {
  const KernelRequest request = request_for(needs, options_.precision);
  if (stage != source_stage) {
    return stage_text(card_.list.all()[subprocess], card_.parameters,
                      options_for(subprocess, request.precision), request, stage);
  }
  if (options_.backend == Backend::interpreter)
    throw UserError({}, "the interpreter has no source; it runs the stage `program`");
  const Plan& made = *plan(subprocess, request);
  return is_gpu(options_.backend) ? made.scheduler->source(made.program, made.shape)
                                  : cpu_source(made, options_);
}

std::span<const std::unique_ptr<GpuContext>> LocalEngine::cards_that_run_kernels() {
  const std::lock_guard lock(cards_mutex_);
  if (!cards_.empty()) return cards_;
  const bool is_absent =
      card_.names_architecture && (jit::gpu::device_count(vendor_of(options_.backend)) == 0 ||
                                   architecture_at_hand(options_) != options_.gpu_arch);
  if (!is_absent) cards_ = open_cards(options_);
  return cards_;
}

GpuContext& LocalEngine::first_card() {
  if (!is_gpu(options_.backend)) throw UserError({}, "device memory needs the cuda or the hip back end");
  if (cards_that_run_kernels().empty()) throw SystemError("this machine has no {} card", options_.gpu_arch);
  return *cards_[0];
}

Runner& LocalEngine::runner(std::size_t subprocess, const KernelRequest& request) {
  Compiled& kernel = compiled(subprocess, request);
  if (kernel.runner) return *kernel.runner;
  // A missing driver is reported before a long plan.
  if (is_gpu(options_.backend)) cards_that_run_kernels();
  const PlanInUse& made = plan(subprocess, request);
  kernel.runner = shared_.runner(made, [&] {
    card_.announce("compiling", subprocess);
    if (is_gpu(options_.backend)) return make_gpu_runner(*made, options_, cards_);
    if (options_.backend == Backend::interpreter) return make_interpreter_runner(*made, card_.pool);
    return make_cpu_runner(*made, options_, card_.pool);
  });
  kernel.runs_here = kernel.runner->info().runs_here;
  return *kernel.runner;
}

KernelInfo LocalEngine::compile(std::size_t subprocess, Needs needs) {
  const Precision precision = options_.precision;
  // Single precision nearly always has some events to hand on.
  if (rescues(precision) && has_single(precision) && !needs.has_gradient())
    runner(subprocess, request_for(needs, Precision::fp64));
  return runner(subprocess, request_for(needs, precision)).info();
}

void LocalEngine::give_parameters(std::size_t subprocess, Compiled& kernel, const PlanInUse& made,
                                  Precision precision) {
  const auto& code = made->program.parameter_code;
  const auto scaled = code ? with_stand_in_scale(card_.parameters, code->inputs.of_events) : std::nullopt;
  const Parameters& parameters = scaled ? *scaled : card_.parameters;
  const SubprocessInfo& info = card_.infos[subprocess];
  const std::vector<double> slots = made.slot_values(parameters);
  has_warned_ =
      has_warned_ || options_.rescue > 0 ||
      warn_of_single_precision(info, parameters.model(), slots,
                               made->program.precision == Precision::fp64 ? Precision::fp64 : precision);
  kernel.runner->set_slots(slots);
  std::vector<double> masses;
  for (const auto* side : {&info.incoming, &info.outgoing}) {
    for (const int particle : *side) masses.push_back(parameters.mass(particle));
  }
  kernel.masses.clear();
  for (const int position : made.positions()) kernel.masses.push_back(masses[position]);
  kernel.has_slots = true;
}

void LocalEngine::run(std::size_t subprocess, const Events& events, const Results& results,
                      Precision precision, unsigned phases) {
  const OutputSet outputs(results);
  const KernelRequest request = request_for(outputs.needs(events.channel != nullptr), precision, events);
  Compiled& kernel = compiled(subprocess, request);
  Runner& ready = kernel.runner ? *kernel.runner : runner(subprocess, request);
  if (!kernel.runs_here) throw SystemError("this machine cannot run a kernel for {}", ready.info().device);
  const PlanInUse& made = plan(subprocess, request);
  if (!kernel.has_slots) give_parameters(subprocess, kernel, made, precision);
  runtime::Job job = job_for(*made, events, results, card_.extents(subprocess, outputs));
  made.place_legs(job);
  job.default_alpha_s = events.alpha_s == nullptr ? card_.parameters.alpha_s() : 0;
  job.phases = phases;
  job.allows_off_shell = options_.allow_off_shell;
  // A param card's value is meant, whatever it is.
  job.allows_large_alpha_s =
      options_.allow_large_alpha_s || !brings_alpha_s(card_.parameters.model(), events);
  job.boosts_only_along_z = options_.rest_frame == Switch::automatic;
  std::ranges::copy(kernel.masses, job.masses);
  if (request.needs.is_numbered()) {
    const MatchedNumbering& numbering =
        request.needs.helicities ? card_.numbering(subprocess) : card_.numbered_helicities(subprocess);
    if (events.memory == Memory::host && results.status == nullptr) check_wishes(job, numbering);
    if (!kernel.has_numbering) ready.set_numbering(pack_numbering(made->program, numbering));
    kernel.has_numbering = true;
  }
  ready.run(job, events.memory, events.stream);
}

void LocalEngine::evaluate(std::size_t subprocess, const Events& events, const Results& results) {
  const OutputSet outputs(results);
  // A gradient's kernel estimates no errors, so a rescue of the values needs another.
  const auto [gradient, others] = outputs.gradient_and_rest(rescues(options_.precision));
  if (!gradient.is_empty()) run(subprocess, events, only_these(results, gradient), options_.precision);
  for (const OutputSet part : others.polynomial_and_rest()) {
    if (!part.is_empty())
      run_and_rescue(subprocess, events, part == outputs ? results : only_these(results, part),
                     options_.precision);
  }
}

PhaseSeconds LocalEngine::time_phases(std::size_t subprocess, const Events& events, const Results& results) {
  Events waiting = events;
  waiting.stream = nullptr;
  const auto seconds = [&](unsigned phases) {
    double least = HUGE_VAL;
    // A short batch gets many rounds, of which one is likely to be undisturbed.
    constexpr double long_enough = 0.1;
    for (int round = 0; round < 3 || round * least < long_enough; ++round) {
      const auto start = std::chrono::steady_clock::now();
      run(subprocess, waiting, results, options_.precision, phases);
      least =
          std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return least;
  };
  const Program& program = plan(subprocess, request_for(OutputSet(results).needs(events.channel != nullptr),
                                                        options_.precision, events))
                               ->program;
  if (program.unrolled || options_.backend == Backend::interpreter) {
    const std::array<double, 3> shares = {static_cast<double>(program.counts.current_operations),
                                          static_cast<double>(program.counts.amplitude_operations),
                                          static_cast<double>(program.counts.colour_operations)};
    const double each = seconds(runtime::all_phases) / std::max(1., shares[0] + shares[1] + shares[2]);
    return {each * shares[0], each * shares[1], each * shares[2]};
  }
  const double currents = seconds(runtime::phase_currents);
  const double amplitudes = std::max(currents, seconds(runtime::phase_currents | runtime::phase_amplitudes));
  return {currents, amplitudes - currents, std::max(0., seconds(runtime::all_phases) - amplitudes)};
}

}  // namespace feynjit
