#include "perturbation/rays/nearby_orbits.hpp"

namespace hadal::perturbation {

NearbyOrbits::NearbyOrbits(const BigComplex& centre, const Stop& stop)
    : centre_(centre), z_(big_zero(precision_of(centre))), stop_(stop) {}

void NearbyOrbits::extend(int64_t steps) {
  constexpr int32_t kEscapedExponent = 4;
  if (std::ssize(rows_) > steps) return;
  BigComplex spare = z_;
  while (std::ssize(rows_) <= steps && rows_.back().z.exponent < kEscapedExponent) {
    stop_.check();
    square(z_, spare, stop_);
    add(z_, z_, centre_);
    const auto [z, slope, bend] = rows_.back();
    rows_.push_back({rounded(z_), times(twice(z), slope) + kWideOne,
                     rows_.size() == 1 ? bend : bend + quotient(absolute(slope), absolute(z))});
  }
}

NearbyOrbits::End NearbyOrbits::follow(const WideComplex& offset, int64_t steps,
                                       int32_t far_exponent) {
  stop_.check();
  extend(steps);
  const auto last = rows_.begin() + std::min<int64_t>(steps, std::ssize(rows_) - 1);
  auto row = std::partition_point(rows_.begin() + 1, last + 1,
                                  [&](const Row& each) {
                                    return each.bend.exponent + offset.exponent < -kLinearBits;
                                  }) -
             1;
  WideComplex delta = times(row->slope, offset);
  End end = {row - rows_.begin(), row->z + delta, row->slope};
  for (; end.index < steps && end.z.exponent < far_exponent; ++end.index) {
    if (row == last || end.z.exponent < delta.exponent) {
      row = rows_.begin();
      delta = end.z;
    }
    end.slope = times(twice(end.z), end.slope) + kWideOne;
    delta = times(row->z + end.z, delta) + offset;
    end.z = (++row)->z + delta;
  }
  return end;
}

}  // namespace hadal::perturbation
