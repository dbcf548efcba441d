#include "jit/gpu/device.h"

#include <array>

#include "ir/support/error.h"
#include "jit/gpu/driver.h"

namespace feynjit::jit::gpu {
namespace {

int count_devices(const Driver& driver) {
  int count = 0;
  driver.check(driver.device_count(&count), "count the devices");
  return count;
}

DeviceInfo describe_device(const Driver& driver, int index, int device) {
  const auto attribute = [&](int which) {
    int value = 0;
    driver.check(driver.device_attribute(&value, which, device), "query a device");
    return value;
  };
  std::array<char, 256> name{};
  driver.check(driver.device_name(name.data(), name.size() - 1, device), "query a device");
  return {.vendor = driver.vendor,
          .index = index,
          .name = name.data(),
          .architecture = driver.architecture(device),
          .multiprocessors = attribute(driver.attributes.multiprocessors),
          .threads_per_multiprocessor = attribute(driver.attributes.threads_per_multiprocessor),
          .shared_bytes_per_block =
              static_cast<std::size_t>(attribute(driver.attributes.shared_bytes_per_block))};
}

double mebibytes(std::size_t bytes) { return static_cast<double>(bytes) / (1 << 20); }

}  // namespace

int device_count(Vendor vendor) {
  try {
    return count_devices(Driver::of(vendor));
  } catch (const SystemError&) {
    return 0;
  }
}

int current_device(Vendor vendor) {
  const Driver& driver = Driver::of(vendor);
  int index = 0;
  driver.check(driver.get_device(&index), "tell the current device");
  return index;
}

struct Device::State {
  State(Vendor vendor, int index) : driver(Driver::of(vendor)) {
    if (const int count = count_devices(driver); index < 0 || index >= count) {
      throw UserError({}, "there is no {} device {}; this machine's are numbered 0 to {}",
                      vendor_name(vendor), index, count - 1);
    }
    driver.check(driver.device_get(&device, index), "open a device");
    info = describe_device(driver, index, device);
    driver.check(driver.retain_context(&context, device),
                 fmt::format("open device {} ({})", index, info.name));
  }
  ~State() { driver.release_context(device); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  const Driver& driver;
  int device = 0;
  void* context = nullptr;
  DeviceInfo info;
};

Device::Device(Vendor vendor, int index) : state_(std::make_shared<State>(vendor, index)) {}

const DeviceInfo& Device::info() const { return state_->info; }

const Driver& Device::driver() const { return state_->driver; }

std::size_t Device::free_bytes() const {
  const Scope scope(*this);
  std::size_t free = 0;
  std::size_t total = 0;
  driver().check(driver().memory_info(&free, &total), "query a device's memory");
  return free;
}

// Destructors use scopes too. A driver that fails here also fails the next call, which reports it.
Device::Scope::Scope(const Device& device) noexcept : driver_(device.driver()) {
  void* wanted = device.state_->context;
  switched_ = driver_.get_context(&previous_) == 0 && previous_ != wanted && driver_.set_context(wanted) == 0;
}

Device::Scope::~Scope() {
  if (switched_) driver_.set_context(previous_);
}

Resource::Resource(const Device& device, void* handle, Destroy destroy)
    : handle_(handle, [device, destroy](void* owned) {
        if (destroy == nullptr || owned == nullptr) return;
        const Device::Scope scope(device);
        destroy(owned);
      }) {}

Buffer Buffer::on_device(const Device& device, std::size_t bytes) {
  if (bytes == 0) return {};
  const Device::Scope scope(device);
  const Driver& driver = device.driver();
  void* memory = nullptr;
  const int status = driver.allocate(&memory, bytes);
  if (status == status_out_of_memory) {
    throw SystemError("device {} ({}) is out of memory: {:.0f} MiB are needed, and {:.0f} MiB are free",
                      device.info().index, device.info().name, mebibytes(bytes),
                      mebibytes(device.free_bytes()));
  }
  driver.check(status, "allocate device memory");
  return {Resource(device, memory, driver.free), bytes};
}

Buffer Buffer::pinned(const Device& device, std::size_t bytes) {
  if (bytes == 0) return {};
  const Device::Scope scope(device);
  const Driver& driver = device.driver();
  void* memory = nullptr;
  driver.check(driver.allocate_pinned(&memory, bytes, host_memory_portable),
               fmt::format("allocate {:.0f} MiB of page-locked host memory", mebibytes(bytes)));
  return {Resource(device, memory, driver.free_pinned), bytes};
}

}  // namespace feynjit::jit::gpu
