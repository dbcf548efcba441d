// With ir/program/portable.h, the only header that knows which compiler reads it.
#pragma once

#include "ir/program/portable.h"

#if FJ_ON_GPU
#define FJ_SCALAR_SQRT(x) sqrt(x)
#define FJ_LOWEST_BIT(x) (__ffs(x) - 1)
#define FJ_NAN __longlong_as_double(0x7FF8000000000000LL)
#define FJ_CONVERT(Type, x) Type(x)
#define FJ_THREAD threadIdx.x
#define FJ_BLOCK blockIdx.x
#define FJ_BLOCKS gridDim.x
#define FJ_BARRIER() __syncthreads()
#else
#define FJ_SCALAR_SQRT(x) __builtin_sqrt(x)
#define FJ_LOWEST_BIT(x) __builtin_ctz(x)
#define FJ_NAN __builtin_nan("")
#define FJ_CONVERT(Type, x) __builtin_convertvector(x, Type)
// A host compiler sees one block of one thread, which lets it check the GPU's headers.
#define FJ_THREAD 0U
#define FJ_BLOCK 0U
#define FJ_BLOCKS 1U
#define FJ_BARRIER() void()
#endif

// The value that another of 32 neighbouring threads has. All in the mask `askers` must ask.
#if defined(__CUDA_ARCH__)
#define FJ_SHUFFLE(askers, value, thread) __shfl_sync(askers, value, thread)
#elif FJ_ON_GPU
#define FJ_SHUFFLE(askers, value, thread) __shfl(value, thread, 32)
#else
#define FJ_SHUFFLE(askers, value, thread) (value)
#endif

// Reads a record of 8 or 16 bytes in one instruction. The compiler would fetch the members where each is
// needed.
template <class Record>
FJ_INLINE Record load_whole(const Record& record) {
#if defined(__CUDA_ARCH__)
  Record copy;
  if constexpr (sizeof(Record) == sizeof(uint2)) {
    const uint2 words = __ldg(reinterpret_cast<const uint2*>(&record));
    memcpy(&copy, &words, sizeof copy);
  } else {
    static_assert(sizeof(Record) == sizeof(uint4));
    const uint4 words = __ldg(reinterpret_cast<const uint4*>(&record));
    memcpy(&copy, &words, sizeof copy);
  }
  return copy;
#else
  return record;
#endif
}

// `bit` is 0 or 1 << 31. It costs a GPU no operation on doubles.
FJ_INLINE double with_sign_bit_flipped(double number, unsigned bit) {
#if FJ_ON_GPU
  return __hiloint2double(__double2hiint(number) ^ static_cast<int>(bit), __double2loint(number));
#else
  return bit != 0 ? -number : number;
#endif
}
FJ_INLINE float with_sign_bit_flipped(float number, unsigned bit) {
#if FJ_ON_GPU
  return __uint_as_float(__float_as_uint(number) ^ bit);
#else
  return bit != 0 ? -number : number;
#endif
}

// A function that a CPU keeps out of its callers, which would otherwise take long to compile.
#if FJ_ON_GPU
#define FJ_APART FJ_INLINE
#else
#define FJ_APART __attribute__((noinline))
#endif

// However long it is.
#define FJ_INLINE_LAMBDA __attribute__((always_inline))

// Lets a kernel index its argument without a copy on the stack.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define FJ_IN_PLACE __grid_constant__
#else
#define FJ_IN_PLACE
#endif

// Keeps an address in shared memory in a register. The compiler would work it out anew at each use.
#if defined(__CUDA_ARCH__)
#define FJ_PIN_SHARED(pointer)                             \
  static_cast<decltype(pointer)>(__cvta_shared_to_generic( \
      __shfl_sync(~0U, static_cast<unsigned>(__cvta_generic_to_shared(pointer)), threadIdx.x % 32)))
#else
#define FJ_PIN_SHARED(pointer) (pointer)
#endif

/// Of 8 bytes, or of 16, which pass by the nearest cache. The thread has them once it has called
/// end_copies_to_shared.
template <class Record>
FJ_INLINE void begin_copy_to_shared(Record* target, const Record* source) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(target));
  if constexpr (sizeof(Record) == 8) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 8;" ::"r"(address), "l"(source) : "memory");
  } else {
    static_assert(sizeof(Record) == 16);
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(source) : "memory");
  }
#else
  *target = *source;
#endif
}
FJ_INLINE void end_copies_to_shared() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

/// Into the cache that all multiprocessors share.
FJ_INLINE void prefetch([[maybe_unused]] const void* address) {
#if defined(__CUDA_ARCH__)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/// An address in shared memory that stays in a register. `plus_half` adds `unit` times the low or the high
/// half of a word.
class SharedAddress {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
 public:
  FJ_INLINE explicit SharedAddress(char* pointer)
      : address_(
            __shfl_sync(~0U, static_cast<unsigned>(__cvta_generic_to_shared(pointer)), threadIdx.x % 32)) {}
  FJ_INLINE char* plus_half(unsigned word, int half, unsigned unit) const {
    return static_cast<char*>(__cvta_shared_to_generic(__dp2a_lo(word, unit << 8 * half, address_)));
  }

 private:
  unsigned address_;
#else
 public:
  FJ_INLINE explicit SharedAddress(char* pointer) : address_(pointer) {}
  [[nodiscard]] FJ_INLINE char* plus_half(unsigned word, int half, unsigned unit) const {
    return address_ + (word >> 16 * half & 0xFFFFU) * unit;
  }

 private:
  char* address_;
#endif
};

// Only the host compares, and kernels are C++17.
#if __cplusplus >= 202002L
#define FJ_EQUALITY(Type) bool operator==(const Type&) const = default;
#else
#define FJ_EQUALITY(Type)
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define FJ_TENSOR_16x8x4(c, a0, a1, b)                                                                \
  asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};" \
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])                                                \
      : "d"(a0), "d"(a1), "d"(b))
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define FJ_TENSOR_16x8x4(c, a0, a1, b)                                                \
  asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%4}, {%6}, {%0,%1};" \
      "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%2,%3}, {%5}, {%6}, {%2,%3};" \
      : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])                                \
      : "d"(a0), "d"(a1), "d"(b))
#else
// Declared and never defined: a kernel that asks for tensor cores where there are none doesn't link.
template <class Number>
FJ_INLINE void no_tensor_cores(Number* c, Number a0, Number a1, Number b);
#define FJ_TENSOR_16x8x4(c, a0, a1, b) no_tensor_cores(c, a0, a1, b)
#endif
