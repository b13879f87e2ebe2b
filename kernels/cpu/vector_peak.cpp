// Compiled once for each instruction set, with HADAL_PEAK_ENTRY naming the function to define.
#include "kernels/cpu/batch.hpp"
#include "kernels/cpu/entry_points.hpp"

namespace hadal::kernels {

// Twelve independent vectors hide the latency on every current core.
int64_t HADAL_PEAK_ENTRY(int64_t rounds) {
  using Real = HWY_NAMESPACE::Batch<double, 4>;
  // Volatile, so that the compiler can neither work the loop out nor merge its vectors.
  volatile double half = 0.5;
  const auto unknown = [&] { return Real::from_lanes([&](int) -> double { return half; }); };
  const Real factor(+half);
  Real a = unknown();
  Real b = unknown();
  Real c = unknown();
  for (int64_t round = 0; round < rounds; ++round) {
    a = mul_add(a, factor, factor);
    b = mul_add(b, factor, factor);
    c = mul_add(c, factor, factor);
  }
  for (const double lane : (a + b + c).lanes()) half = lane;
  return rounds * 3 * Real::kLanes;
}

}  // namespace hadal::kernels
