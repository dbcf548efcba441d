#include "service/engine/process.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "ir/passes/estimate_size.h"
#include "ir/passes/number_flows.h"
#include "kernels/emit/emit.h"
#include "service/engine/check_options.h"
#include "service/engine/input_faults.h"
#include "service/engine/process_state.h"
#include "service/engine/random_events.h"

namespace feynjit {
namespace {

std::atomic<Process::Connect> connect_to_server = nullptr;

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
  const std::uint64_t limit = diagrams_per_group == 0 ? UINT64_MAX : diagrams_per_group;
  return estimate_size(state_->graph(subprocess), model(), limit).bytes;
}

Summary Process::summary(std::size_t subprocess) {
  if (remote() != nullptr) return remote()->summary(state_->checked(subprocess));
  Summary summary = state_->plan(subprocess).summary;
  State::Entry& entry = state_->entries[subprocess];
  if (!entry.colour_flows) entry.colour_flows = all_flows(state_->graph(subprocess), model()).size();
  summary.colour_flows = *entry.colour_flows;
  summary.tuned = entry.is_tuned;
  return summary;
}

void Process::plan_all() {
  if (remote() != nullptr) return;
  state_->pool.for_each(subprocesses().size(),
                        [this](std::size_t subprocess, int) { std::ignore = summary(subprocess); });
}

std::string Process::emit(std::size_t subprocess, Stage stage) {
  if (remote() != nullptr) return remote()->emit(state_->checked(subprocess), stage);
  if (stage != Stage::source) {
    return stage_text(state_->list.all()[state_->checked(subprocess)], parameters(),
                      state_->options_for(subprocess), state_->usual(), stage);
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

void Process::compile(std::span<const std::size_t> subprocesses, Detail detail) {
  // Neighbours in the list tend to share a kernel, and a thread would wait for the other to compile it.
  const std::size_t count = subprocesses.size(), threads = options().threads,
                    run = (count + threads - 1) / threads;
  state_->pool.for_each(run * threads, [&](std::size_t item, int /*thread*/) {
    if (const std::size_t place = item % threads * run + item / threads; place < count)
      compile(subprocesses[place], detail);
  });
}

void Process::compile_all() {
  std::vector<std::size_t> all(subprocesses().size());
  std::iota(all.begin(), all.end(), 0);
  compile(all, Detail::value);
}

void Process::evaluate(std::size_t subprocess, const Events& events, const Results& results) {
  subprocess = state_->checked(subprocess);
  if (events.count == 0) return;
  check_arrays(events, results, options());
  if (events.memory == Memory::device) state_->first_card();
  if (remote() != nullptr) {
    remote()->evaluate(subprocess, events, results);
  } else {
    state_->run_and_rescue(subprocess, events, results, options().precision);
  }
  if (results.status != nullptr || events.memory != Memory::host) return;
  for (std::size_t event = 0; event < events.count; ++event) {
    if (std::isnan(results.values[event])) refuse_mistaken_input(*this, subprocess, events, event);
  }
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
