#include "service/engine/gpu_card.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "kernels/emit/entry.h"
#include "kernels/schedules/bundles.h"
#include "kernels/schedules/staging.h"
#include "kernels/schedules/tiles/tile_plan.h"
#include "service/engine/runner.h"

namespace feynjit {
namespace {

namespace gpu = jit::gpu;
using runtime::ColourMethod;
using runtime::Job;

constexpr std::size_t most_graphs = 8, most_blocks = 1U << 24;
/// Pages that outlast a launch take no more than this, unless that would leave part of the card idle.
constexpr std::size_t usual_scratch = std::size_t{1} << 30U;
/// Each launch begins and ends with an idle card, so with several the pages take up to this many times as
/// much.
constexpr std::size_t most_shares_of_scratch = 6;

std::size_t divide_up(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit; }

}  // namespace

GpuCard::GpuCard(const Plan& plan, const jit::Source& source, GpuContext& context, bool uses_graphs)
    : plan_(plan),
      context_(context),
      kernel_(gpu::Module(context.device, source), std::string(entry_name)),
      uses_graphs_(uses_graphs),
      shared_bytes_(plan.shape.shared_bytes),
      resident_blocks_(kernel_.blocks_per_multiprocessor(plan.shape.threads, shared_bytes_) *
                       context.device.info().multiprocessors),
      tables_(table_outline(plan.program, plan.shape)),
      slots_(gpu::Buffer::on_device(
          context.device,
          2 * sizeof(Twofold<double>) * (plan.program.slot_count() + 2 * plan.program.outputs))) {
  spdlog::debug("{} threads, {} registers, {} bytes of stack, {} of shared memory, {} blocks at once",
                plan.shape.threads, kernel_.registers(), kernel_.local_bytes(), shared_bytes_,
                resident_blocks_);
  if (resident_blocks_ == 0) {
    throw UserError({}, "a block of {} threads and {} bytes of shared memory doesn't fit on the {}",
                    plan.shape.threads, shared_bytes_, context.device.info().name);
  }
  if (plan.program.unrolled) return;
  // Tiles have no room for a narrower copy of the amplitudes.
  const ColourData colour =
      pack_colour(plan.program, plan.shape, plan.shape.tiles ? real_bytes(plan.program.precision) : 0);
  colour_blocks_ = colour.blocks;
  point_at_tables(tables_, plan.program, colour,
                  [this](const auto& array) { return upload(array, arrays_); });
  if (plan.program.gradient) return;
  if (plan.shape.tiles) {
    tables_.warp_steps = upload(plan.shape.tiles->steps, arrays_);
    if (const std::optional<tiles::WeightPage>& weights = plan.shape.tiles->weights) {
      picks_.emplace(gpu::Module(context.device, source), std::string(picks_entry_name));
      tables_.rotated_columns = upload(weights->rotated_states, arrays_);
      tables_.page_cells = weights->cells;
      tables_.keeps_pages = true;
    }
    return;
  }
  const BundleData work = make_bundles(plan.program, plan.shape);
  tables_.steps = upload(work.steps, arrays_);
  tables_.bundles = upload(work.bundles, arrays_);
  if (const std::shared_ptr<const Staging>& staged = plan.shape.staging) {
    tables_.first_phases = upload(staged->first_phases, arrays_);
    tables_.staged_lines = upload(staged->lines, arrays_);
    tables_.scripts = upload(staged->scripts, arrays_);
  }
  tables_.keeps_pages = plan.summary.launches > 1;
  if (plan.shape.colour_method == ColourMethod::blas && !context.blas) context.blas.emplace(context.device);
}

GpuCard::~GpuCard() { context_.last_work.settle(); }

template <class T>
const T* GpuCard::upload(const std::vector<T>& array, std::vector<gpu::Buffer>& owner) {
  const std::size_t bytes = array.size() * sizeof(T);
  T* target = owner.emplace_back(gpu::Buffer::on_device(context_.device, bytes + 1)).data<T>();
  context_.transfers[0].stream.copy(gpu::Direction::to_device, target, array.data(), bytes);
  context_.transfers[0].stream.synchronise();
  return target;
}

void GpuCard::set_numbering(const NumberingData& numbering) {
  context_.last_work.synchronise();
  numbering_.clear();
  point_at_numbering(tables_, numbering, [this](const auto& array) { return upload(array, numbering_); });
}

void GpuCard::set_slots(std::span<const double> slots) {
  const Bytes narrow = pack_numbers(slots, scalar_bytes(plan_.program.precision));
  auto* wide = slots_.data<double>();
  const gpu::Stream& stream = context_.transfers[0].stream;
  stream.wait(context_.last_work);
  stream.copy(gpu::Direction::to_device, wide, slots.data(), slots.size_bytes());
  stream.copy(gpu::Direction::to_device, wide + slots.size(), narrow.data(), narrow.size());
  stream.synchronise();
  tables_.wide_slots = wide;
  tables_.slots = wide + slots.size();
}

void GpuCard::enqueue(Job job, const gpu::Stream& stream) {
  static_cast<runtime::Tables&>(job) = tables_;
  const auto mask_for = [&](unsigned phase) { return (job.phases & phase) != 0 ? ~0U : ~runtime::run_mask; };
  job.current_mask = mask_for(runtime::phase_currents);
  job.amplitude_mask = mask_for(runtime::phase_amplitudes);
  const KernelShape& shape = plan_.shape;
  const std::size_t cell_bytes = shape.cell * real_bytes(plan_.program.precision);
  const std::size_t page_bytes = shape.page_is_shared ? 0 : job.page_cells * cell_bytes;
  const std::size_t local_bytes = shape.local_is_shared ? 0 : job.local_cells * cell_bytes;
  const std::size_t fitting = context_.scratch_limit / (page_bytes + local_bytes + 1);
  resident_blocks_ = std::clamp<std::size_t>(fitting, 1, resident_blocks_);

  std::size_t pages = std::min(divide_up(job.count, plan_.shape.block_events), most_blocks);
  if (job.keeps_pages) {
    const std::size_t shares = std::min(plan_.summary.launches, most_shares_of_scratch);
    const std::size_t waves = std::min(fitting, shares * usual_scratch / page_bytes) / resident_blocks_;
    pages = std::min(pages, std::max<std::size_t>(waves, 1) * resident_blocks_);
  }
  const std::size_t blocks = std::min(pages, resident_blocks_);
  const std::size_t all_pages = (job.keeps_pages ? pages : blocks) * page_bytes;
  std::byte* scratch =
      context_.scratch.reserve(context_.device, all_pages + blocks * local_bytes, context_.last_work);
  job.pages = scratch;
  job.local = scratch + all_pages;

  stream.wait(context_.last_work);
  for (std::size_t first = 0; first < job.count; first += pages * plan_.shape.block_events) {
    const Job piece = slice(job, first, pages * plan_.shape.block_events);
    if (const gpu::Graph* graph = uses_graphs_ ? graph_for(piece) : nullptr) {
      graph->launch(stream);
    } else {
      launch_sequence(piece, stream);
    }
  }
  stream.record(context_.last_work);
}

void GpuCard::launch(const Job& job, const gpu::Stream& stream) const {
  const std::size_t pages = divide_up(job.count, plan_.shape.block_events);
  const std::size_t blocks = plan_.program.unrolled ? pages : std::min(pages, resident_blocks_);
  kernel_.launch(
      stream, {{static_cast<unsigned>(blocks)}, {static_cast<unsigned>(plan_.shape.threads)}, shared_bytes_},
      job);
  if (picks_ && (job.phases & runtime::phase_colour_sum) != 0) {
    const std::size_t threads = job.count * plan_.shape.tiles->weights->pickers;
    picks_->launch(stream,
                   {{static_cast<unsigned>(divide_up(threads, threads_of_picks))}, {threads_of_picks}}, job);
  }
}

void GpuCard::launch_sequence(const Job& job, const gpu::Stream& stream) const {
  const bool needs_blas =
      plan_.shape.colour_method == ColourMethod::blas && (job.phases & runtime::phase_colour_sum) != 0;
  Job part = job;
  if (needs_blas) part.phases &= ~runtime::phase_colour_sum;
  if (plan_.summary.fusion == Fusion::split) {
    for_each_launch(part, plan_.program, [&](const Job& one) { launch(one, stream); });
  } else {
    launch(part, stream);
  }
  if (!needs_blas) return;
  if (plan_.program.precision == Precision::fp64) {
    multiply_by_colour_blocks<double>(job, stream);
  } else {
    multiply_by_colour_blocks<float>(job, stream);
  }
  part.phases = runtime::phase_colour_sum;
  part.end_step = part.first_step;
  launch(part, stream);
}

/// To BLAS the rows of a page are columns, and a block's rows make the transposed matrix.
template <class Number>
void GpuCard::multiply_by_colour_blocks(const Job& job, const gpu::Stream& stream) const {
  const int events = plan_.shape.cell, width = plan_.program.amplitudes.columns * events;
  const auto cell = static_cast<std::int64_t>(events * real_bytes(plan_.program.precision) / sizeof(Number));
  const auto page = static_cast<std::int64_t>(job.page_cells) * cell;
  auto* pages = static_cast<Number*>(job.pages);
  for (const runtime::ColourBlock& block : colour_blocks_) {
    const int size = static_cast<int>(block.size);
    context_.blas->gemm(
        stream,
        gpu::Gemm<Number>{
            .m = width,
            .n = size,
            .k = size,
            .a = {pages + job.transformed_at * cell + std::size_t{block.first_row} * width, width, page},
            .b = {static_cast<const Number*>(job.matrix) + block.matrix, size, 0},
            .c = {pages + job.products_at * cell + std::size_t{block.product_row} * width, width, page},
            .batch = static_cast<int>(divide_up(job.count, events))});
  }
}

const gpu::Graph* GpuCard::graph_for(const Job& job) {
  const auto known = std::ranges::find(graphs_, job, &decltype(graphs_)::value_type::first);
  if (known != graphs_.end()) {
    graphs_.splice(graphs_.begin(), graphs_, known);
    return &graphs_.front().second;
  }
  if (graphs_.size() == most_graphs) graphs_.pop_back();
  try {
    const auto work = [&](const gpu::Stream& stream) { launch_sequence(job, stream); };
    return &graphs_.emplace_front(job, gpu::Graph(context_.device, work)).second;
  } catch (const SystemError& error) {
    // Any thread that waits for the whole device breaks a capture. A fault of ours shows again without one.
    spdlog::debug("no graph this time: {}", error.what());
    return nullptr;
  }
}

}  // namespace feynjit
