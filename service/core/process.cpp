#include "service/core/process.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "ir/passes/estimate_size.h"
#include "ir/support/text.h"
#include "kernels/emit/emit.h"
#include "service/core/gpu_runner.h"
#include "service/core/machine.h"
#include "service/core/precision_warning.h"
#include "service/core/random_events.h"
#include "service/core/remote_engine.h"
#include "service/core/selection.h"

namespace feynjit {
namespace {

std::atomic<Process::Connect> connect_to_server = nullptr;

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
  if (is_gpu(options.backend) && options.gpu_arch.empty()) options.gpu_arch = architecture_at_hand(options);
  if (options.backend == Backend::remote) {
    if (options.server.empty()) throw UserError({}, "the remote back end needs the option `server`");
    options.threads = 1;  // the server does the work, and only it can check the options
  } else {
    check_options(options);
  }
  return options;
}

/// What tells the kernels of a subprocess apart.
struct Variant {
  Detail detail = Detail::value;
  Precision precision = Precision::fp64;
  bool with_errors = false;

  auto operator<=>(const Variant&) const = default;
};

Precision finer(Precision precision) { return has_single(precision) ? Precision::fp64 : Precision::quad; }

void check_arrays(const Events& events, const Results& results, const Options& options) {
  if (events.momenta == nullptr || results.values == nullptr)
    throw UserError({}, "a batch needs momenta and values");
  if (results.orders != nullptr && !options.split_orders) {
    throw UserError({}, "results by order need a process that was loaded with the option `orders`");
  }
  if (options.rescue > 0 && events.memory == Memory::device) {
    throw UserError({},
                    "a rescue needs the batch in host memory; in device memory, ask for the errors instead");
  }
  if (results.at_helicity != nullptr && events.helicity == nullptr) {
    throw UserError({}, "the value at an event's helicity needs a helicity for each event");
  }
}

}  // namespace

struct Process::State {
  /// Each is made when first needed.
  struct Compiled {
    std::unique_ptr<const Plan> plan;
    std::unique_ptr<Runner> runner;  // after the plan, which it refers to
    bool runs_here = false, has_slots = false, has_numbering = false;
    bool may_be_stale = false;  // the parameters have changed, and may yet change back
  };
  struct Entry {
    std::map<Variant, Compiled> kernels;
    std::unique_ptr<const MatchedNumbering> numbering;
    std::optional<Schedule> schedule;
    bool is_tuned = false;
  };

  /// Without `known` subprocesses it finds those of the card.
  State(const ProcessCard& card, Options given, std::shared_ptr<const SubprocessList> known)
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

  [[nodiscard]] std::size_t checked(std::size_t subprocess) const {
    if (subprocess < infos.size()) return subprocess;
    throw UserError({}, "there is no subprocess {}: the card has {}, counted from 0", subprocess,
                    infos.size());
  }

  void announce(std::string_view step, std::size_t subprocess) {
    const std::lock_guard lock(mutex);
    if (options.on_step) options.on_step(fmt::format("{} {}", step, infos[subprocess].name));
  }

  [[nodiscard]] bool rescues(Precision precision) const {
    return options.rescue > 0 && precision != Precision::quad;
  }

  /// The kernel that a call starts with, unless it asks for the errors.
  [[nodiscard]] Variant usual(Detail detail = Detail::value) const {
    return {detail, options.precision, detail == Detail::value && rescues(options.precision)};
  }

  Compiled& compiled(std::size_t subprocess, Variant variant) {
    std::map<Variant, Compiled>& kernels = entries[checked(subprocess)].kernels;
    Compiled& kernel = kernels[variant];
    if (!std::exchange(kernel.may_be_stale, false) || !kernel.plan || kernel.plan->holds_for(parameters))
      return kernel;
    kernels.erase(variant);
    return kernels[variant];
  }

  /// Stored tunings are found by this text, so it must never change.
  [[nodiscard]] TuningSubject tuning_subject(std::size_t subprocess) const {
    constexpr std::array<std::string_view, 4> precisions = {"double", "mixed", "float", "quad"};
    const std::string cpu =
        options.backend == Backend::cpu ? cpu_name() + " " + options.cpu_arch : "interpreter";
    return fmt::format("model {}\nline {}\nsubprocess {}\nprecision {}\ndevice {}", parameters.model().name,
                       fmt::join(split_words(list.all()[subprocess].chain.line->text), " "),
                       infos[subprocess].name, precisions[static_cast<std::size_t>(options.precision)],
                       is_gpu(options.backend) ? card_name : trim(cpu));
  }

  /// With the subprocess's schedule.
  Options options_for(std::size_t subprocess) {
    Entry& entry = entries[checked(subprocess)];
    if (remote) return with_schedule(options, remote->schedule(subprocess));
    if (!entry.schedule && schedule_of(options) == Schedule()) {
      entry.schedule = find_tuning(tuning_subject(subprocess));
      entry.is_tuned = entry.schedule.has_value();
    }
    if (!entry.schedule) entry.schedule = schedule_of(options);
    Options chosen = with_schedule(options, *entry.schedule);
    check_options(chosen);
    return chosen;
  }

  /// A schedule is made for one precision, so a rescue goes by the cost model.
  Options options_for(std::size_t subprocess, Variant variant) {
    Options chosen =
        variant.precision == options.precision ? options_for(subprocess) : with_schedule(options, {});
    chosen.precision = variant.precision;
    chosen.rescue = variant.with_errors ? HUGE_VAL : 0;
    return chosen;
  }

  const Plan& plan(std::size_t subprocess, Variant variant) {
    std::unique_ptr<const Plan>& plan = compiled(subprocess, variant).plan;
    if (plan) return *plan;
    announce("planning", subprocess);
    plan = std::make_unique<const Plan>(
        make_plan(list.all()[subprocess], parameters, options_for(subprocess, variant), variant.detail));
    return *plan;
  }
  const Plan& plan(std::size_t subprocess) { return plan(subprocess, usual()); }

  /// A numbering does not depend on the groups, and so needs no server.
  ListedGraph listing(std::size_t subprocess, bool needs_groups = false) {
    announce("listing the diagrams of", checked(subprocess));
    return list_subprocess(list.all()[subprocess], parameters,
                           remote && !needs_groups ? options : options_for(subprocess));
  }

  const MatchedNumbering& numbering(std::size_t subprocess) {
    std::unique_ptr<const MatchedNumbering>& matched = entries[checked(subprocess)].numbering;
    if (matched) return *matched;
    const auto [graph, diagrams] = listing(subprocess);
    matched = std::make_unique<const MatchedNumbering>(own_numbering(graph, diagrams, parameters.model()));
    return *matched;
  }

  /// None if the kernels are for a card that is not here.
  std::span<const std::unique_ptr<GpuContext>> cards_that_run_kernels() {
    const std::lock_guard lock(mutex);
    if (!cards.empty()) return cards;
    const bool is_absent = names_architecture && (jit::gpu::device_count(vendor_of(options.backend)) == 0 ||
                                                  architecture_at_hand(options) != options.gpu_arch);
    if (!is_absent) cards = open_cards(options);
    return cards;
  }

  GpuContext& first_card() {
    if (!is_gpu(options.backend)) throw UserError({}, "device memory needs the cuda or the hip back end");
    if (cards_that_run_kernels().empty()) throw SystemError("this machine has no {} card", options.gpu_arch);
    return *cards[0];
  }

  Runner& runner(std::size_t subprocess, Variant variant) {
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

  /// At one precision.
  void run(std::size_t subprocess, const Events& events, const Results& results, Precision precision,
           unsigned phases = runtime::all_phases) {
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
    }
    entry.has_slots = true;
    const MatchedNumbering* matched = detail == Detail::value ? nullptr : &numbering(subprocess);
    runtime::Job job = job_for(*entry.plan, events, results, matched);
    job.default_alpha_s = events.alpha_s == nullptr ? parameters.alpha_s() : 0;
    job.phases = phases;
    if (matched != nullptr) {
      if (events.memory == Memory::host && results.status == nullptr) check_wishes(job, *matched);
      if (!entry.has_numbering) ready.set_numbering(pack_numbering(entry.plan->program, *matched));
      entry.has_numbering = true;
      if (results.orders != nullptr || results.errors != nullptr) {
        run(subprocess, events,
            {.values = results.values, .orders = results.orders, .errors = results.errors}, precision,
            phases);
      }
    }
    ready.run(job, events.memory, events.stream);
  }

  /// Redoes the events whose error is too large at the next precision, and so on.
  void run_and_rescue(std::size_t subprocess, const Events& events, Results results, Precision precision) {
    if (!rescues(precision)) return run(subprocess, events, results, precision);
    const bool wants_errors = results.errors != nullptr;
    std::vector<double> errors(wants_errors ? 0 : events.count);
    if (!wants_errors) results.errors = errors.data();
    run(subprocess, events, results, precision);
    std::vector<std::size_t> doubtful;
    for (std::size_t event = 0; event < events.count; ++event) {
      if (results.errors[event] > options.rescue) doubtful.push_back(event);
    }
    if (doubtful.empty()) return;
    if (!wants_errors) results.errors = nullptr;
    evaluate_selection(doubtful, events, results, row_widths(subprocess, detail_for(events, results)),
                       [&](const Events& some, const Results& theirs) {
                         run_and_rescue(subprocess, some, theirs, finer(precision));
                       });
  }

  RowWidths row_widths(std::size_t subprocess, Detail detail) {
    const Program& program = plan(subprocess).program;
    RowWidths widths{.momenta = 4 * static_cast<std::size_t>(program.legs),
                     .orders = static_cast<std::size_t>(program.outputs),
                     .helicity_values = program.helicities};
    if (detail == Detail::value) return widths;
    widths.shares = numbering(subprocess).channels.size();
    widths.amplitudes = 2 * program.helicities * numbering(subprocess).flows.size();
    return widths;
  }

  bool names_architecture, has_warned = false;
  Options options;
  std::string card_name;
  std::shared_ptr<const SubprocessList> owned_list;
  const SubprocessList& list = *owned_list;
  Parameters parameters;
  std::vector<SubprocessInfo> infos;
  std::mutex mutex;  // for what the threads of `compile_all` share
  ThreadPool pool;
  std::vector<std::unique_ptr<GpuContext>> cards;
  std::vector<Entry> entries;
  std::unique_ptr<RemoteEngine> remote;
};

void Process::connect_with(Connect connect) { connect_to_server = connect; }

// NOLINTNEXTLINE(performance-unnecessary-value-param): callers hand their card over
Process::Process(ProcessCard card, Options options)
    : state_(std::make_unique<State>(card, std::move(options), nullptr)) {
  if (state_->options.backend != Backend::remote) return;
  const Connect connect = connect_to_server;
  if (connect == nullptr) throw UserError({}, "this program has no remote back end");
  state_->remote = connect(card, *this);
}

Process::Process(const Process& other, Options options)
    : state_(
          std::make_unique<State>(other.state_->list.card(), std::move(options), other.state_->owned_list)) {
  FJ_CHECK(state_->options.split_orders == other.options().split_orders);
  FJ_CHECK(state_->options.backend != Backend::remote);
}

Process::Process(Process&& other) noexcept = default;
Process& Process::operator=(Process&& other) noexcept = default;
Process::~Process() = default;

const Model& Process::model() const { return state_->parameters.model(); }
const Options& Process::options() const { return state_->options; }
const std::vector<SubprocessInfo>& Process::subprocesses() const { return state_->infos; }
const Parameters& Process::parameters() const { return state_->parameters; }
RemoteEngine* Process::remote() { return state_->remote.get(); }

void Process::set_parameters(Parameters parameters) {
  if (&parameters.model() != &model())
    throw UserError({}, "the parameters belong to another copy of the model");
  if (remote() != nullptr) remote()->set_parameters(parameters);
  state_->parameters = std::move(parameters);
  for (State::Entry& entry : state_->entries) {
    for (auto& [variant, kernel] : entry.kernels) {
      kernel.has_slots = false;
      kernel.may_be_stale = true;
    }
  }
}

std::vector<ListedDiagram> Process::diagrams(std::size_t subprocess) {
  std::vector<ListedDiagram> listed;
  ListedGraph all = state_->listing(subprocess, true);
  for (DiagramList::Entry& entry : all.list.diagrams)
    listed.push_back({std::move(entry.diagram), entry.group});
  return listed;
}

const Numbering& Process::numbering(std::size_t subprocess) {
  return state_->numbering(subprocess).numbering;
}

void Process::set_numbering(std::size_t subprocess, Numbering numbering) {
  const auto [graph, diagrams] = state_->listing(subprocess);
  State::Entry& entry = state_->entries[subprocess];
  entry.numbering = std::make_unique<const MatchedNumbering>(
      match_numbering(std::move(numbering), graph, diagrams, model()));
  for (auto& [variant, kernel] : entry.kernels) kernel.has_numbering = false;
  if (remote() != nullptr) remote()->set_numbering(subprocess, entry.numbering->numbering);
}

Schedule Process::schedule(std::size_t subprocess) { return schedule_of(state_->options_for(subprocess)); }

void Process::set_schedule(std::size_t subprocess, const Schedule& schedule) {
  if (remote() != nullptr) return remote()->set_schedule(state_->checked(subprocess), schedule);
  check_options(with_schedule(options(), schedule));
  State::Entry& entry = state_->entries[state_->checked(subprocess)];
  if (entry.schedule == schedule) return;
  entry.schedule = schedule;
  entry.is_tuned = false;
  entry.kernels.clear();
}

void Process::store_schedule(std::size_t subprocess) {
  if (remote() != nullptr) throw UserError({}, "a server stores only the schedules that it has tuned itself");
  store_tuning(state_->tuning_subject(state_->checked(subprocess)), schedule(subprocess));
  state_->entries[subprocess].is_tuned = true;
}

double Process::estimate_bytes(std::size_t subprocess, std::uint64_t diagrams_per_group) const {
  const Subprocess& chosen = state_->list.all()[state_->checked(subprocess)];
  const std::uint64_t limit = diagrams_per_group == 0 ? UINT64_MAX : diagrams_per_group;
  return estimate_size(chosen.generator->generate(chosen.chain), model(), limit).bytes;
}

Summary Process::summary(std::size_t subprocess) {
  if (remote() != nullptr) return remote()->summary(state_->checked(subprocess));
  Summary summary = state_->plan(subprocess).summary;
  summary.tuned = state_->entries[subprocess].is_tuned;
  return summary;
}

void Process::plan_all() {
  if (remote() != nullptr) return;
  state_->pool.for_each(subprocesses().size(),
                        [this](std::size_t subprocess, int) { state_->plan(subprocess); });
}

std::string Process::emit(std::size_t subprocess, Stage stage) {
  if (remote() != nullptr) return remote()->emit(state_->checked(subprocess), stage);
  if (stage != Stage::source) {
    return stage_text(state_->list.all()[state_->checked(subprocess)], parameters(),
                      state_->options_for(subprocess), stage);
  }
  if (options().backend == Backend::interpreter) {
    throw UserError({}, "the interpreter has no source; it runs the stage `program`");
  }
  const Plan& plan = state_->plan(subprocess);
  return is_gpu(options().backend) ? emit_kernel(plan.program, plan.shape) : cpu_source(plan, options());
}

KernelInfo Process::compile(std::size_t subprocess, Detail detail) {
  if (remote() != nullptr) return remote()->compile(state_->checked(subprocess), detail);
  const Variant variant = state_->usual(detail);
  // Single precision nearly always has some events to hand on.
  if (variant.with_errors && has_single(variant.precision))
    state_->runner(subprocess, {detail, Precision::fp64, true});
  return state_->runner(subprocess, variant).info();
}

void Process::compile_all() {
  // Neighbours in the list tend to share a kernel, and a thread would wait for the other to compile it.
  const std::size_t count = subprocesses().size(), threads = options().threads,
                    run = (count + threads - 1) / threads;
  state_->pool.for_each(run * threads, [&](std::size_t item, int /*thread*/) {
    if (const std::size_t subprocess = item % threads * run + item / threads; subprocess < count)
      compile(subprocess);
  });
}

void Process::evaluate(std::size_t subprocess, const Events& events, const Results& results) {
  subprocess = state_->checked(subprocess);
  if (events.count == 0) return;
  check_arrays(events, results, options());
  if (events.memory == Memory::device) state_->first_card();
  if (remote() != nullptr) return remote()->evaluate(subprocess, events, results);
  state_->run_and_rescue(subprocess, events, results, options().precision);
}

PhaseSeconds Process::time_phases(std::size_t subprocess, const Events& events, const Results& results) {
  if (remote() != nullptr) throw UserError({}, "the remote back end cannot time the parts of a kernel");
  Events waiting = events;
  waiting.stream = nullptr;
  const auto seconds = [&](unsigned phases) {
    double least = HUGE_VAL;
    for (int round = 0; round < 3; ++round) {
      const auto start = std::chrono::steady_clock::now();
      state_->run(subprocess, waiting, results, options().precision, phases);
      least =
          std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return least;
  };
  const Program& program = state_->plan(subprocess).program;
  if (program.unrolled || options().backend == Backend::interpreter) {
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

namespace {

std::shared_ptr<void> share(jit::gpu::Buffer buffer) {
  const auto owner = std::make_shared<jit::gpu::Buffer>(std::move(buffer));
  return {owner, owner->data()};
}

}  // namespace

std::shared_ptr<void> Process::allocate_on_device(std::size_t bytes) {
  return share(jit::gpu::Buffer::on_device(state_->first_card().device, bytes));
}

std::shared_ptr<void> Process::allocate_pinned(std::size_t bytes) {
  return share(jit::gpu::Buffer::pinned(state_->first_card().device, bytes));
}

void Process::copy_to_host(void* host, const void* device, std::size_t bytes) {
  const GpuContext& card = state_->first_card();
  card.default_stream.wait(card.last_work);
  card.default_stream.copy(jit::gpu::Direction::to_host, host, device, bytes);
  card.default_stream.synchronise();
}

void Process::random_events(std::size_t subprocess, const RandomEvents& request, Memory memory,
                            double* momenta, double* alpha_s) {
  make_random_events(subprocesses()[state_->checked(subprocess)], parameters(), request, momenta, alpha_s,
                     state_->pool, memory == Memory::device ? &state_->first_card() : nullptr);
}

}  // namespace feynjit
