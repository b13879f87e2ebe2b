// One-lane code on the host leans on fused multiply-add, which baseline x86-64 can only get from a
// library call.
#pragma once

#include "kernels/portable.hpp"

namespace hadal::kernels {

#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
template <class Work>
__attribute__((target("fma"))) HADAL_KERNEL void with_fma_instructions(const Work& work) {
  work();
}
#endif

// Runs `work` inlined into a function that has the instruction, if the processor does. The results
// are the same either way.
template <class Work>
void with_fma(const Work& work) {
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
  if (__builtin_cpu_supports("fma")) return with_fma_instructions(work);
#endif
  work();
}

}  // namespace hadal::kernels
