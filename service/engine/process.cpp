#include "service/engine/process.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

#include "ir/passes/estimate_size.h"
#include "service/engine/event_parameters.h"
#include "service/engine/gpu_batches.h"
#include "service/engine/input_faults.h"
#include "service/engine/local_engine.h"
#include "service/engine/random_events.h"

namespace feynjit {
namespace {

std::unique_ptr<Engine> engine_for(LoadedCard& card) {
  if (card.options.backend != Backend::remote) return std::make_unique<LocalEngine>(card);
  if (card.options.connect == nullptr) throw UserError({}, "this program has no remote back end");
  return card.options.connect(card);
}

std::vector<std::size_t> first_numbers(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

void check_arrays(const Events& events, const Results& results, const Options& options) {
  if (events.momenta == nullptr) throw UserError({}, "a batch needs momenta");
  check_outputs(OutputSet(results), events.helicity != nullptr, events.random_helicity != nullptr);
  if (results.orders.data != nullptr && !options.split_orders) {
    throw UserError({}, "results by order need a process that was loaded with the option `orders`");
  }
  if (options.rescue > 0 && events.memory == Memory::device) {
    throw UserError({},
                    "a rescue needs the batch in host memory; in device memory, ask for the errors instead");
  }
}

}  // namespace

// NOLINTNEXTLINE(performance-unnecessary-value-param): callers hand their card over
Process::Process(ProcessCard card, Options options)
    : card_(std::make_unique<LoadedCard>(card, std::move(options), nullptr)), engine_(engine_for(*card_)) {}

Process::Process(const Process& other, Options options)
    : card_(std::make_unique<LoadedCard>(other.card_->list.card(), std::move(options), other.card_.get())),
      engine_(engine_for(*card_)) {
  FJ_CHECK(card_->options.split_orders == other.options().split_orders);
}

Process::Process(Process&& other) noexcept = default;
Process::~Process() = default;

// By a swap, since an engine must go before its card.
Process& Process::operator=(Process&& other) noexcept {
  std::swap(card_, other.card_);
  std::swap(engine_, other.engine_);
  return *this;
}

const Model& Process::model() const { return card_->parameters.model(); }
const Options& Process::options() const { return card_->options; }
const std::vector<SubprocessInfo>& Process::subprocesses() const { return card_->infos; }
const Parameters& Process::parameters() const { return card_->parameters; }

void Process::set_parameters(Parameters parameters) {
  if (&parameters.model() != &model())
    throw UserError({}, "the parameters belong to another copy of the model");
  card_->widths.fill_needed(parameters);
  card_->parameters = std::move(parameters);
  engine_->note_new_parameters();
}

Widths& Process::widths() const { return card_->widths; }

std::vector<ListedDiagram> Process::diagrams(std::size_t subprocess) {
  std::vector<ListedDiagram> listed;
  ListedGraph all = card_->listing(subprocess, schedule(subprocess).diagrams_per_group);
  for (DiagramList::Entry& entry : all.list.diagrams)
    listed.push_back({std::move(entry.diagram), entry.group});
  return listed;
}

const Numbering& Process::numbering(std::size_t subprocess) { return card_->numbering(subprocess).numbering; }

const std::vector<std::vector<int>>& Process::helicities(std::size_t subprocess) {
  return card_->numbered_helicities(subprocess).numbering.helicities;
}

std::vector<double> Process::colour_matrix(std::size_t subprocess) {
  return card_->colour_matrix(subprocess);
}

void Process::set_numbering(std::size_t subprocess, Numbering numbering) {
  card_->set_numbering(subprocess, std::move(numbering));
  engine_->note_new_numbering(subprocess);
}

Extents Process::extents(std::size_t subprocess, OutputSet outputs) {
  return card_->extents(subprocess, outputs);
}

Schedule Process::schedule(std::size_t subprocess) { return engine_->schedule(card_->checked(subprocess)); }

void Process::set_schedule(std::size_t subprocess, const Schedule& schedule) {
  engine_->set_schedule(card_->checked(subprocess), schedule);
}

void Process::store_schedule(std::size_t subprocess) { engine_->store_schedule(card_->checked(subprocess)); }

double Process::estimate_bytes(std::size_t subprocess, std::uint64_t diagrams_per_group) const {
  const std::uint64_t limit = diagrams_per_group == 0 ? UINT64_MAX : diagrams_per_group;
  return estimate_size(card_->graph(subprocess), model(), limit).bytes;
}

Summary Process::summary(std::size_t subprocess) { return engine_->summary(card_->checked(subprocess)); }

Equality Process::equality(std::size_t subprocess) const {
  return card_->kinds->equality(card_->checked(subprocess));
}

void Process::plan_all() {
  card_->side_by_side(first_numbers(subprocesses().size()),
                      [this](std::size_t subprocess) { std::ignore = summary(subprocess); });
}

std::string Process::emit(std::size_t subprocess, Stage stage, Needs needs) {
  return engine_->emit(card_->checked(subprocess), stage, needs);
}

KernelInfo Process::compile(std::size_t subprocess, Needs needs) {
  return engine_->compile(card_->checked(subprocess), needs);
}

void Process::compile(std::span<const std::size_t> subprocesses, Needs needs) {
  card_->side_by_side(subprocesses, [&](std::size_t subprocess) { compile(subprocess, needs); });
}

void Process::compile_all() { compile(first_numbers(subprocesses().size()), {}); }

void Process::evaluate(std::size_t subprocess, const Events& events, const Results& results) {
  subprocess = card_->checked(subprocess);
  if (events.count == 0) return;
  check_arrays(events, results, options());
  check_event_parameters(model(), events);
  if (!events.parameter_names.empty() && OutputSet(results).runs_over(Extent::terms))
    throw UserError({},
                    "a polynomial does not go with parameters for each event; ask for d_parameters instead");
  refuse_unusable_alpha_s(card_->list.all()[subprocess], model(), events);
  if (events.memory == Memory::device) engine_->first_card();
  const OutputSet outputs(results);
  if (events.forgives_rare_losses) {
    if (events.memory != Memory::device)
      throw UserError({}, "only a batch in device memory can forgive its losses; ask for the status");
    Events strict = events;
    strict.forgives_rare_losses = false;
    const bool has_channel = outputs.needs().diagrams && !numbering(subprocess).channels.empty();
    return engine_->first_card().batches().evaluate_forgiving(
        events, results, extents(subprocess, outputs).diagrams,
        has_channel ? static_cast<int>(numbering(subprocess).channels[0].diagram) - 1 : -1,
        [&](const Results& with_status) { evaluate(subprocess, strict, with_status); });
  }
  for (const OutputSet part : outputs.parts()) {
    if (!part.is_empty())
      engine_->evaluate(subprocess, events, part == outputs ? results : only_these(results, part));
  }
  if (results.status != nullptr || events.memory != Memory::host) return;
  const auto* values = reinterpret_cast<const double*>(rows_of(results, outputs.main()).data);
  for (std::size_t event = 0; event < events.count; ++event) {
    if (std::isnan(values[event])) refuse_mistaken_input(*this, subprocess, events, event);
  }
}

PhaseSeconds Process::time_phases(std::size_t subprocess, const Events& events, const Results& results) {
  return engine_->time_phases(card_->checked(subprocess), events, results);
}

namespace {

std::shared_ptr<void> share(jit::gpu::Buffer buffer) {
  const auto owner = std::make_shared<jit::gpu::Buffer>(std::move(buffer));
  return {owner, owner->data()};
}

void copy_in_turn(const GpuContext& card, jit::gpu::Direction direction, void* target, const void* source,
                  std::size_t bytes) {
  card.default_stream.wait(card.last_work);
  card.default_stream.copy(direction, target, source, bytes);
  card.default_stream.synchronise();
}

}  // namespace

std::shared_ptr<void> Process::allocate_on_device(std::size_t bytes) {
  return share(jit::gpu::Buffer::on_device(engine_->first_card().device, bytes));
}

std::shared_ptr<void> Process::allocate_pinned(std::size_t bytes) {
  return share(jit::gpu::Buffer::pinned(engine_->first_card().device, bytes));
}

void Process::copy_to_host(void* host, const void* device, std::size_t bytes) {
  copy_in_turn(engine_->first_card(), jit::gpu::Direction::to_host, host, device, bytes);
}

void Process::copy_to_device(void* device, const void* host, std::size_t bytes) {
  copy_in_turn(engine_->first_card(), jit::gpu::Direction::to_device, device, host, bytes);
}

void Process::random_events(std::size_t subprocess, const RandomEvents& request, Memory memory,
                            double* momenta, double* alpha_s) {
  make_random_events(subprocesses()[card_->checked(subprocess)], parameters(), request, momenta, alpha_s,
                     card_->pool, memory == Memory::device ? &engine_->first_card() : nullptr);
}

}  // namespace feynjit
