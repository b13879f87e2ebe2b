#pragma once

// HADAL_FN marks code shared by the host and the GPU. It is always inlined, so that no copy
// compiled for one instruction set can be linked into another's kernel. Sanitizer builds are
// exempt: they would take many minutes to compile.
#if defined(__CUDACC__)
#define HADAL_FN __host__ __device__ __forceinline__
#elif defined(__SANITIZE_ADDRESS__)
#define HADAL_FN inline
#else
#define HADAL_FN __attribute__((always_inline)) inline
#endif

// HADAL_KERNEL marks a host function into which a whole stage of the core is inlined.
#if defined(__SANITIZE_ADDRESS__)
#define HADAL_KERNEL
#else
#define HADAL_KERNEL __attribute__((flatten, noinline))
#endif

// Hides a short loop's own overhead, at a size that still fits the instruction cache.
#if defined(__CUDA_ARCH__)
#define HADAL_UNROLL_BY_4 _Pragma("unroll 4")
#else
#define HADAL_UNROLL_BY_4
#endif
