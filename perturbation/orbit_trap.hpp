// Proves that an orbit never escapes, by following a disc about one of its points until the disc
// lands inside itself. It works from the orbit's rounded values, at any depth.
#pragma once

#include <utility>

#include "perturbation/wide_math.hpp"

namespace hadal::perturbation {

class OrbitTrap {
 public:
  // The proof covers every c within `spread` of the orbit's own.
  explicit OrbitTrap(WideReal spread = {0, kZeroExponent}) : spread_(spread) {}

  // Takes the orbit's points in turn; after a gap, it starts afresh. Returns true if the disc has
  // just closed.
  bool closes_at(const WideComplex& z, int64_t index) {
    const bool consecutive = std::exchange(index_, index) == index - 1;
    if (alive_ && consecutive && follow(z)) return true;
    // Rounding hides least where the orbit is closest to 0. Starting afresh at each doubling
    // outlasts any transient and fits any period.
    const bool restart = !consecutive || index >= next_restart_;
    if (restart || z.exponent < anchor_.exponent) anchor_at(z);
    if (restart) next_restart_ = 2 * index;
    return false;
  }

 private:
  // Halfway in exponent between the rounding of a point and the point itself, so that the disc has
  // as much room to take in the one as to contract despite the other.
  static constexpr int kRadiusBits = 25;
  static constexpr int kRoundingBits = 50;

  void anchor_at(const WideComplex& z) {
    anchor_ = z;
    previous_size_ = absolute(z);
    radius_ = {previous_size_.mantissa, z.exponent - kRadiusBits};
    room_ = radius_ - WideReal{previous_size_.mantissa, z.exponent - kRoundingBits};
    alive_ = true;
  }

  bool follow(const WideComplex& z) {
    radius_ = (twice(previous_size_) + radius_) * radius_ + spread_;
    previous_size_ = absolute(z);
    alive_ = radius_.exponent < 0;
    return radius_.exponent <= room_.exponent && at_most(absolute(z - anchor_) + radius_, room_);
  }

  WideReal spread_;
  WideComplex anchor_ = kWideZero;
  WideReal previous_size_ = {};
  WideReal radius_ = {};
  WideReal room_ = {};
  int64_t index_ = 0;
  int64_t next_restart_ = 1;
  bool alive_ = false;
};

}  // namespace hadal::perturbation
