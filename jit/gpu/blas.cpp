#include "jit/gpu/blas.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "ir/support/error.h"
#include "jit/gpu/libraries.h"

namespace feynjit::jit::gpu {
namespace {

/// What NVIDIA recommends from Hopper on. With a workspace of ours, cuBLAS allocates nothing in a graph.
constexpr std::size_t workspace_bytes = std::size_t{32} << 20;

template <class Real>
using BatchedGemm = int(void* handle, int transpose_a, int transpose_b, int m, int n, int k,
                        const Real* alpha, const Real* a, int a_leading, long long a_stride, const Real* b,
                        int b_leading, long long b_stride, const Real* beta, Real* c, int c_leading,
                        long long c_stride, int batch);

template <class Real>
using PlainGemm = int(void* handle, int transpose_a, int transpose_b, int m, int n, int k, const Real* alpha,
                      const Real* a, int a_leading, const Real* b, int b_leading, const Real* beta, Real* c,
                      int c_leading);

}  // namespace

template <class Real>
struct GemmFunctions {
  PlainGemm<Real>* plain;
  BatchedGemm<Real>* batched;
};

/// The default maths mode is kept: it never rounds to TF32.
struct Cublas {
  const char* (*status_text)(int status);
  int (*create)(void** handle);
  int (*destroy)(void* handle);
  int (*set_stream)(void* handle, void* stream);
  int (*set_workspace)(void* handle, void* memory, std::size_t bytes);
  GemmFunctions<double> in_double;
  GemmFunctions<float> in_float;

  void check(int status, std::string_view action) const {
    if (status != 0) throw SystemError("cuBLAS cannot {}: {}", action, status_text(status));
  }
};

namespace {

Cublas open_cublas(int newest) {
  constexpr int oldest = 11;
  std::vector<std::string> names;
  for (int major = std::max(newest, oldest); major >= oldest; --major)
    names.push_back(fmt::format("libcublas.so.{}", major));
  const SharedLibrary library = open_toolkit_library(
      Vendor::cuda, names,
      fmt::format("cuBLAS {} or older for this matrix product on this card and driver", newest));
  Cublas functions{};
  library.bind(functions.status_text, "cublasGetStatusString");
  library.bind(functions.create, "cublasCreate_v2");
  library.bind(functions.destroy, "cublasDestroy_v2");
  library.bind(functions.set_stream, "cublasSetStream_v2");
  library.bind(functions.set_workspace, "cublasSetWorkspace_v2");
  library.bind(functions.in_double.plain, "cublasDgemm_v2");
  library.bind(functions.in_double.batched, "cublasDgemmStridedBatched");
  library.bind(functions.in_float.plain, "cublasSgemm_v2");
  library.bind(functions.in_float.batched, "cublasSgemmStridedBatched");
  return functions;
}

const Cublas& cublas_for(const Device& device) {
  if (device.info().vendor != Vendor::cuda) {
    throw UserError({}, "'blas' is not supported on the HIP back end; use 'kernel' or 'auto'");
  }
  static std::mutex mutex;
  static std::map<int, Cublas> by_newest;
  const int newest = newest_cuda_for(device.info().architecture);
  const std::lock_guard lock(mutex);
  if (!by_newest.contains(newest)) by_newest.emplace(newest, open_cublas(newest));
  return by_newest.at(newest);
}

template <class Real>
int multiply(const GemmFunctions<Real>& functions, void* handle, const Gemm<Real>& product) {
  const auto& [m, n, k, a, b, c, transpose_a, transpose_b, alpha, beta, batch] = product;
  return batch == 1 ? functions.plain(handle, transpose_a, transpose_b, m, n, k, &alpha, a.data, a.leading,
                                      b.data, b.leading, &beta, c.data, c.leading)
                    : functions.batched(handle, transpose_a, transpose_b, m, n, k, &alpha, a.data, a.leading,
                                        a.stride, b.data, b.leading, b.stride, &beta, c.data, c.leading,
                                        c.stride, batch);
}

}  // namespace

Blas::Blas(const Device& device) : cublas_(&cublas_for(device)), device_(device) {
  const Device::Scope scope(device);
  void* handle = nullptr;
  cublas_->check(cublas_->create(&handle), "start");
  handle_ = Resource(device, handle, cublas_->destroy);
  workspace_ = Buffer::on_device(device, workspace_bytes);
}

void Blas::use(const Stream& stream) const {
  cublas_->check(cublas_->set_stream(handle_.get(), stream.handle()), "use a stream");
  // Setting the stream has reset the workspace.
  cublas_->check(cublas_->set_workspace(handle_.get(), workspace_.data(), workspace_.bytes()),
                 "use a workspace");
}

void Blas::gemm(const Stream& stream, const Gemm<double>& product) const {
  const Device::Scope scope(device_);
  use(stream);
  cublas_->check(multiply(cublas_->in_double, handle_.get(), product), "multiply matrices");
}

void Blas::gemm(const Stream& stream, const Gemm<float>& product) const {
  const Device::Scope scope(device_);
  use(stream);
  cublas_->check(multiply(cublas_->in_float, handle_.get(), product), "multiply matrices");
}

}  // namespace feynjit::jit::gpu
