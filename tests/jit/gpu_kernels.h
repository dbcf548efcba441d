// Kernels that CUDA and HIP both compile.
#pragma once

#include "jit/source.h"

namespace feynjit::jit::gpu {

struct Arguments {
  double* values;
  double factor;
  int count;
};

inline Source test_kernels() {
  return {.text = R"(
    #include "runtime/arguments.h"

    extern "C" __global__ void scale(Arguments a) {
      const int index = blockIdx.x * blockDim.x + threadIdx.x;
      if (index < a.count) a.values[index] = fma(sqrt(a.factor * a.factor), a.values[index], 0.0);
    }

    extern "C" __global__ void reverse(Arguments a) {
      extern __shared__ double staged[];
      for (int i = threadIdx.x; i < a.count; i += blockDim.x) staged[i] = a.values[i];
      __syncthreads();
      for (int i = threadIdx.x; i < a.count; i += blockDim.x) a.values[i] = staged[a.count - 1 - i];
    })",
          .headers = {
              {"runtime/arguments.h", "struct Arguments { double* values; double factor; int count; };"}}};
}

}  // namespace feynjit::jit::gpu
