// What needs a card: the same tests for each vendor that has one here.
#include <numeric>
#include <thread>

#include "ir/support/error.h"
#include "jit/gpu/blas.h"
#include "jit/gpu/driver.h"
#include "jit/gpu/kernel.h"
#include "tests/jit/gpu_kernels.h"
#include "tests/support/testing.h"

namespace feynjit::jit::gpu {
namespace {

/// The first card of each vendor.
const std::vector<Device>& cards() {
  static const std::vector<Device> found = [] {
    std::vector<Device> devices;
    for (const Vendor vendor : {Vendor::cuda, Vendor::hip}) {
      if (device_count(vendor) > 0) devices.emplace_back(vendor, 0);
    }
    if (devices.empty()) testing::skip("running on a GPU: no card");
    return devices;
  }();
  return found;
}

template <class T>
Buffer upload(const Stream& stream, const std::vector<T>& values) {
  Buffer buffer = Buffer::on_device(stream.device(), values.size() * sizeof(T));
  stream.copy(Direction::to_device, buffer.data(), values.data(), buffer.bytes());
  stream.synchronise();
  return buffer;
}

template <class T = double>
std::vector<T> download(const Stream& stream, const Buffer& buffer) {
  std::vector<T> values(buffer.bytes() / sizeof(T));
  stream.copy(Direction::to_host, values.data(), buffer.data(), buffer.bytes());
  stream.synchronise();
  return values;
}

using Doubles = std::vector<double>;
constexpr LaunchShape two_blocks{.grid = {2}, .block = {2}};

TEST_CASE("a device describes itself, and refuses what it lacks") {
  for (const Device& device : cards()) {
    const DeviceInfo& info = device.info();
    MESSAGE(info.name, ", ", info.architecture, ", ", info.multiprocessors, " multiprocessors");
    CHECK(info.multiprocessors > 0);
    CHECK(info.threads_per_multiprocessor >= 1024);
    CHECK(info.shared_bytes_per_block >= 48 << 10);
    CHECK(device.free_bytes() > 1 << 20);
    testing::expect_user_error([&] { Device(info.vendor, -1); }, "device -1");
    testing::expect_user_error([&] { Device(info.vendor, device_count(info.vendor)); }, "numbered 0 to");
    testing::expect_system_error([&] { Buffer::on_device(device, std::size_t{1} << 40); }, "out of memory");
    CHECK(Buffer::on_device(device, 0).data() == nullptr);
  }
}

TEST_CASE("buffers are freed") {
  for (const Device& device : cards()) {
    const std::size_t bytes = device.free_bytes() / 16;
    for (int round = 0; round < 32; ++round) CHECK(Buffer::on_device(device, bytes).bytes() == bytes);
  }
}

TEST_CASE("any thread may call, and keeps its own context") {
  for (const Device& device : cards()) {
    std::jthread([&] {
      void* before = nullptr;
      void* after = nullptr;
      CHECK(device.driver().get_context(&before) == 0);
      const Stream stream(device);
      CHECK(download(stream, upload(stream, Doubles{1, 2})) == Doubles{1, 2});
      CHECK(device.driver().get_context(&after) == 0);
      CHECK(after == before);
    }).join();
  }
}

TEST_CASE("rows are copied in each direction") {
  for (const Device& device : cards()) {
    const Stream stream(device);
    const Buffer host = Buffer::pinned(device, 6);
    std::iota(host.data<char>(), host.data<char>() + 6, 'a');
    const Buffer first = upload(stream, std::vector<char>(8, '.'));
    const Buffer second = Buffer::on_device(device, 8);
    stream.copy(Direction::to_device, first.data(), host.data(), Rows{2, 2, 4, 3});  // ab..de..
    stream.copy(Direction::within_device, second.data(), first.data(), 8);
    stream.copy(Direction::within_device, second.data<char>() + 2, first.data(), Rows{2, 1, 5, 4});
    CHECK(std::string(download<char>(stream, second).data(), 8) == "aba.de.d");
    stream.copy(Direction::to_host, host.data(), second.data(), Rows{2, 3, 3, 5});
    stream.synchronise();
    CHECK(std::string(host.data<char>(), 6) == "abae.d");
  }
}

TEST_CASE("kernels run on own and borrowed streams, in the order that events set") {
  for (const Device& device : cards()) {
    const Module module(device, test_kernels());
    const Kernel scale(module, "scale");
    const Stream own(device);
    const Stream borrowed = Stream::borrow(device, nullptr);
    const Buffer values = upload(own, Doubles{1, 2, 3, 4});
    const Event done(device);

    scale.launch(own, two_blocks, Arguments{values.data<double>(), 2, 3});
    scale.launch(own, {.grid = {0}}, Arguments{});
    own.record(done);
    borrowed.wait(done);
    scale.launch(borrowed, two_blocks, Arguments{values.data<double>(), 10, 3});
    CHECK(download(borrowed, values) == Doubles{20, 40, 60, 4});

    testing::expect_system_error([&] { Kernel(module, "absent"); }, "absent");
    testing::expect_system_error([&] { scale.launch(own, {.block = {4096}}, Arguments{}); }, "launch scale");
  }
}

TEST_CASE("a block may use all of the shared memory") {
  for (const Device& device : cards()) {
    const Kernel reverse(Module(device, test_kernels()), "reverse");
    const std::size_t bytes = device.info().shared_bytes_per_block;
    CHECK(reverse.registers() > 0);
    CHECK(reverse.local_bytes() == 0);
    CHECK(reverse.blocks_per_multiprocessor(128) > 1);
    CHECK(reverse.blocks_per_multiprocessor(128, bytes) == 1);
    CHECK(reverse.blocks_per_multiprocessor(128, bytes + 1) == 0);

    const Stream stream(device);
    Doubles values(bytes / sizeof(double));
    std::iota(values.begin(), values.end(), 0);
    const Buffer buffer = upload(stream, values);
    reverse.launch(stream, {.block = {128}, .shared_bytes = bytes},
                   Arguments{buffer.data<double>(), 0, static_cast<int>(values.size())});
    CHECK(download(stream, buffer) == Doubles(values.rbegin(), values.rend()));
  }
}

TEST_CASE("a graph runs when it is launched, and a failed capture spoils nothing") {
  for (const Device& device : cards()) {
    const auto give_up = [](const Stream&) { throw UserError({}, "given up"); };
    testing::expect_user_error([&] { Graph(device, give_up); }, "given up");

    const Kernel scale(Module(device, test_kernels()), "scale");
    const Stream stream(device);
    const Buffer values = upload(stream, Doubles{1, 2});
    const Graph graph(device, [&](const Stream& capturing) {
      for (const double factor : {2, 5})
        scale.launch(capturing, two_blocks, Arguments{values.data<double>(), factor, 2});
    });
    CHECK(download(stream, values) == Doubles{1, 2});
    graph.launch(stream);
    graph.launch(stream);
    CHECK(download(stream, values) == Doubles{100, 200});
  }
}

TEST_CASE_TEMPLATE("matrix products are exact, plain and batched in a graph", Real, double, float) {
  using Reals = std::vector<Real>;
  for (const Device& device : cards()) {
    if (device.info().vendor == Vendor::hip) {
      testing::expect_user_error([&] { Blas{device}; }, "'blas' is not supported");
      continue;
    }
    const Blas blas(device);
    const Stream stream(device);
    // TF32 would round 4097.
    const Buffer a = upload(stream, Reals{4097, 2, 3, 4, 5, 6});
    const Buffer b = upload(stream, Reals{1, 10, 100, 2, 0, 1});
    const Buffer c = upload(stream, Reals{1, 1, 1, 1});
    Gemm<Real> product{.m = 2,
                       .n = 1,
                       .k = 3,
                       .a = {a.data<Real>(), 2},
                       .b = {b.data<Real>(), 3, 3},
                       .c = {c.data<Real>(), 2, 2},
                       .beta = 1};
    blas.gemm(stream, product);
    CHECK(download<Real>(stream, c) == Reals{4628, 643, 1, 1});

    product.transpose_a = true;
    product.a.leading = 3;
    product.alpha = 2;
    product.beta = 0;
    product.batch = 2;
    const Graph graph(device, [&](const Stream& capturing) { blas.gemm(capturing, product); });
    graph.launch(stream);
    CHECK(download<Real>(stream, c) == Reals{8834, 1308, 16394, 28});
  }
}

}  // namespace
}  // namespace feynjit::jit::gpu
