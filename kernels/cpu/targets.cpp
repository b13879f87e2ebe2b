#include "kernels/cpu/targets.hpp"

#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

namespace hadal::kernels {
namespace {

// Negligible terms underflow all the time, and on x86 each subnormal can cost a hundred cycles.
class FlushSubnormals {
#if defined(__x86_64__)
 public:
  FlushSubnormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushSubnormals() { _mm_setcsr(saved_); }
  FlushSubnormals(const FlushSubnormals&) = delete;
  FlushSubnormals& operator=(const FlushSubnormals&) = delete;

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace

bool runs_on_vectors(const AnyJob& job) {
  const auto* floats = std::get_if<Job<float>>(&job);
  return std::holds_alternative<Job<double>>(job) ||
         (floats != nullptr && floats->program.lines.size == 0);
}

void CpuTarget::run(const AnyJob& job, const Pixels& pixels, const Samples& samples,
                    const std::atomic<bool>& stop) const {
  [[maybe_unused]] const FlushSubnormals flush;
  (runs_on_vectors(job) ? entry : run_scalar)(job, pixels, samples, stop);
}

std::vector<CpuTarget> cpu_targets() {
  std::vector<CpuTarget> targets;
#ifdef HADAL_HAS_AVX512
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw")) {
    targets.push_back({"avx512", 8, run_avx512, peak_avx512});
  }
#endif
#ifdef HADAL_HAS_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    targets.push_back({"avx2", 4, run_avx2, peak_avx2});
  }
#endif
#ifdef HADAL_HAS_SSE4
  if (__builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt"))
    targets.push_back({"sse4", 2, run_sse4, peak_sse4});
#endif
#ifdef HADAL_HAS_NEON
  targets.push_back({"neon", 2, run_neon, peak_neon});
#endif
  targets.push_back({"scalar", 1, run_scalar, nullptr});
  return targets;
}

}  // namespace hadal::kernels
