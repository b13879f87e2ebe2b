// A 64-bit count in lanes of 32 bits, which is what goes with floats.
#pragma once

#include "kernels/cpu/batch.hpp"

namespace hadal::kernels::HWY_NAMESPACE {

template <int kParts>
struct SplitCount {
  using Int = Batch<int32_t, kParts>;
  using Mask = typename Int::Mask;
  // Two low words add without overflow, and two words hold the highest limit, 1e18.
  static constexpr int kLowBits = 30;
  static constexpr int32_t kLowMask = (1 << kLowBits) - 1;

  Int low;
  Int high;

  SplitCount() = default;
  HADAL_FN SplitCount(const Int& low_word, const Int& high_word) : low(low_word), high(high_word) {}
  HADAL_FN explicit SplitCount(const Int& small) : low(small), high(0) {}
  HADAL_FN explicit SplitCount(int64_t value) : low(value & kLowMask), high(value >> kLowBits) {}

  template <class LaneValue>
  HADAL_FN static SplitCount from_lanes(LaneValue lane_value) {
    return {Int::from_lanes([&](int lane) { return lane_value(lane) & kLowMask; }),
            Int::from_lanes([&](int lane) { return lane_value(lane) >> kLowBits; })};
  }

  [[nodiscard]] HADAL_FN std::array<int64_t, Int::kLanes> lanes() const {
    const auto lows = low.lanes();
    const auto highs = high.lanes();
    std::array<int64_t, Int::kLanes> values;
    for (int lane = 0; lane < Int::kLanes; ++lane)
      values[lane] = (int64_t{highs[lane]} << kLowBits) + lows[lane];
    return values;
  }

  HADAL_FN friend SplitCount operator+(const SplitCount& a, const SplitCount& b) {
    const Int sum = a.low + b.low;
    return {sum & Int(kLowMask), a.high + b.high + select(sum > Int(kLowMask), Int(1), Int(0))};
  }

  HADAL_FN friend Mask operator>=(const SplitCount& a, const SplitCount& b) {
    return a.high > b.high || (a.high == b.high && a.low >= b.low);
  }

  HADAL_FN friend SplitCount select(const Mask& mask, const SplitCount& yes, const SplitCount& no) {
    return {select(mask, yes.low, no.low), select(mask, yes.high, no.high)};
  }
};

}  // namespace hadal::kernels::HWY_NAMESPACE
