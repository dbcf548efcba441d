// Matrix products through cuBLAS.
#pragma once

#include <cstdint>

#include "jit/gpu/device.h"
#include "jit/gpu/stream.h"

namespace feynjit::jit::gpu {

/// A column-major matrix in device memory, or a batch of them.
template <class T>
struct Matrix {
  T* data = nullptr;
  /// Elements from one stored column to the next.
  int leading = 0;
  /// Elements from one matrix of a batch to the next; 0 uses the same one throughout.
  std::int64_t stride = 0;
};

/// C = alpha op(A) op(B) + beta C, where op(A) is m by k, op(B) is k by n, and C is m by n.
template <class Real>
struct Gemm {
  int m = 0;
  int n = 0;
  int k = 0;
  Matrix<const Real> a;
  Matrix<const Real> b;
  Matrix<Real> c;
  bool transpose_a = false;
  bool transpose_b = false;
  Real alpha = 1;
  Real beta = 0;
  int batch = 1;
};

struct Cublas;

/// For one thread at a time. Its products share one workspace, so streams that run at the same time each need
/// their own Blas. They may be captured in a Graph, which the Blas must then outlive.
class Blas {
 public:
  /// A HIP device is refused with a UserError, and a missing cuBLAS is a SystemError.
  explicit Blas(const Device& device);

  void gemm(const Stream& stream, const Gemm<double>& product) const;
  /// In full single precision, never TF32.
  void gemm(const Stream& stream, const Gemm<float>& product) const;

 private:
  void use(const Stream& stream) const;

  const Cublas* cublas_;
  Device device_;
  Buffer workspace_;
  Resource handle_;
};

}  // namespace feynjit::jit::gpu
