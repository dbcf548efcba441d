#include "service/engine/gpu_context.h"

#include <algorithm>
#include <numeric>

#include "service/engine/gpu_batches.h"

namespace feynjit {

namespace gpu = jit::gpu;

namespace {

/// The first of Options::devices; none if the machine has no card.
std::optional<gpu::DeviceInfo> card_at_hand(const Options& options) {
  const gpu::Vendor vendor = vendor_of(options.backend);
  if (gpu::device_count(vendor) == 0) return std::nullopt;
  return gpu::Device(vendor, options.devices.empty() ? 0 : options.devices[0]).info();
}

}  // namespace

gpu::Vendor vendor_of(Backend backend) {
  return backend == Backend::hip ? gpu::Vendor::hip : gpu::Vendor::cuda;
}

std::byte* GrowingBuffer::reserve(const gpu::Device& device, std::size_t bytes, const gpu::Event& last_use) {
  if (bytes > buffer_.bytes()) {
    last_use.synchronise();
    buffer_ = {};
    buffer_ =
        kind_ == Kind::pinned ? gpu::Buffer::pinned(device, bytes) : gpu::Buffer::on_device(device, bytes);
  }
  return buffer_.data<std::byte>();
}

GpuContext::GpuContext(const gpu::Device& card)
    : device(card),
      default_stream(gpu::Stream::borrow(card, nullptr)),
      last_work(card),
      scratch_limit(card.free_bytes() / 4),
      transfers{Transfer(card), Transfer(card), Transfer(card)} {}

GpuBatches& GpuContext::batches() {
  if (!batches_) batches_ = std::make_unique<GpuBatches>(*this);
  return *batches_;
}

GpuContext::~GpuContext() { last_work.settle(); }

std::vector<int> resolve_devices(const Options& options) {
  if (options.devices != std::vector{current_card}) return options.devices;
  const gpu::Vendor vendor = vendor_of(options.backend);
  return {gpu::device_count(vendor) > 0 ? gpu::current_device(vendor) : 0};
}

std::vector<std::unique_ptr<GpuContext>> open_cards(const Options& options) {
  const gpu::Vendor vendor = vendor_of(options.backend);
  std::vector<int> indices = resolve_devices(options);
  if (indices.empty()) {
    // With none at all, opening the first tells why.
    indices.resize(std::max(1, gpu::device_count(vendor)));
    std::iota(indices.begin(), indices.end(), 0);
  }
  std::vector<std::unique_ptr<GpuContext>> cards;
  for (const int index : indices) {
    cards.push_back(std::make_unique<GpuContext>(gpu::Device(vendor, index)));
    const std::string &first = cards[0]->device.info().architecture,
                      &own = cards.back()->device.info().architecture;
    if (own != first)
      throw UserError({}, "devices that share a batch must be alike, not {} and {}", first, own);
  }
  return cards;
}

std::string name_of_card(const Options& options) {
  const std::optional<gpu::DeviceInfo> card = card_at_hand(options);
  return card && card->architecture == options.gpu_arch ? card->name : options.gpu_arch;
}

std::string architecture_at_hand(const Options& options) {
  if (const std::optional<gpu::DeviceInfo> card = card_at_hand(options)) return card->architecture;
  return options.backend == Backend::hip ? "gfx90a" : "sm_90";
}

}  // namespace feynjit
