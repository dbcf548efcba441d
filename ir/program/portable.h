// What lets a header of ir/program be part of a kernel too. It includes nothing.
#pragma once

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__) || defined(__HIP_DEVICE_COMPILE__)
#define FJ_ON_GPU 1
#define FJ_INLINE __device__ inline __attribute__((always_inline))
#else
#define FJ_ON_GPU 0
#define FJ_INLINE inline __attribute__((always_inline))
#endif

#if defined(__clang__) || defined(__CUDACC_RTC__)
#define FJ_UNROLL _Pragma("unroll")
#define FJ_NO_UNROLL _Pragma("unroll 1")
#else
#define FJ_UNROLL
#define FJ_NO_UNROLL
#endif

// These take a number, and in a CPU's kernel a vector of numbers too.
#if FJ_ON_GPU
#define FJ_SQRT(x) sqrt(x)
#define FJ_RINT(x) rint(x)
#define FJ_FMA(a, b, c) fma(a, b, c)
#elif defined(__clang__) && __clang_major__ >= 18
#define FJ_SQRT(x) __builtin_elementwise_sqrt(x)
#define FJ_RINT(x) __builtin_elementwise_rint(x)
#define FJ_FMA(a, b, c) __builtin_elementwise_fma(a, b, c)
#else
#define FJ_SQRT(x) __builtin_sqrt(x)
#define FJ_RINT(x) __builtin_rint(x)
#define FJ_FMA(a, b, c) __builtin_fma(a, b, c)
#endif
