#include "perturbation/exact.hpp"

#include <cfloat>
#include <numbers>

#include "perturbation/big_float.hpp"
#include "perturbation/orbit_trap.hpp"

namespace hadal::perturbation {
namespace {

// Rounding then moves a pixel by 2^-128 of its width, times at most the 2^60 steps of the limit.
constexpr int64_t kOracleGuardBits = 128;

// Whether |z| > R. Rounded values decide unless they are too close to call.
bool is_outside(const WideComplex& z, const BigFloat& x, const BigFloat& y, double radius) {
  constexpr double kTooClose = kernels::power_of_two(-48);
  const double size = plain(absolute(z));
  if (std::abs(size - radius) > kTooClose * radius) return size > radius;
  BigFloat distance = big_float(mpfr_get_prec(raw(x)));
  mpfr_hypot(raw(distance), raw(x), raw(y), MPFR_RNDU);
  return mpfr_cmp_d(raw(distance), radius) > 0;
}

ExactSample escaped(int64_t count, const WideComplex& z, const WideComplex& slope, double radius) {
  const double log_size = log2_of(absolute(z)) * std::numbers::ln2;
  const double fraction = std::clamp(1 - std::log2(log_size / std::log(radius)), 0.0, 1.0);
  const double turns = std::atan2(z.mantissa.im, z.mantissa.re) / (2 * std::numbers::pi);
  const WideComplex inverse =
      slope.exponent == kZeroExponent ? WideComplex{{1, 0}, -kZeroExponent} : reciprocal(slope);
  const WideComplex distance = times(WideComplex{z.mantissa * log_size, z.exponent}, inverse);
  const Complex bounded =
      shifted(distance.mantissa, std::clamp(distance.exponent, 3 - FLT_MAX_EXP, FLT_MAX_EXP - 3));
  return {{count, static_cast<float>(fraction), static_cast<float>(turns < 0 ? turns + 1 : turns),
           kernels::complex_cast<float>(conjugate(bounded))},
          -log2_of(absolute(distance)) - std::log2(std::numbers::ln2)};
}

}  // namespace

struct ExactIterator::Plane {
  Plane(const Viewport& viewport, int64_t precision)
      : bits(precision),
        re(big_float(bits, viewport.re)),
        im(big_float(bits, viewport.im)),
        spacing(big_float(bits, viewport.zoom)) {
    mpfr_mul_si(raw(spacing), raw(spacing), viewport.height, MPFR_RNDN);
    mpfr_ui_div(raw(spacing), 4, raw(spacing), MPFR_RNDN);
  }

  [[nodiscard]] BigFloat coordinate(const BigFloat& centre, double pixels) const {
    BigFloat value = big_float(bits);
    mpfr_mul_d(raw(value), raw(spacing), pixels, MPFR_RNDN);
    mpfr_add(raw(value), raw(value), raw(centre), MPFR_RNDN);
    return value;
  }

  int64_t bits;
  BigFloat re;
  BigFloat im;
  BigFloat spacing;
};

ExactIterator::ExactIterator(const Viewport& viewport, double escape_radius, int64_t limit,
                             bool seek_traps)
    : plane_(std::make_unique<Plane>(viewport,
                                     std::max(0, -viewport.spacing().exponent) + kOracleGuardBits)),
      escape_radius_(escape_radius),
      limit_(limit),
      seek_traps_(seek_traps) {}

ExactIterator::~ExactIterator() = default;

ExactSample ExactIterator::iterate(kernels::Point point, const std::atomic<bool>& stop) const {
  const BigFloat cx = plane_->coordinate(plane_->re, point.re);
  const BigFloat cy = plane_->coordinate(plane_->im, point.im);
  BigFloat x = big_float(plane_->bits);
  BigFloat y = big_float(plane_->bits);
  BigFloat sum = big_float(plane_->bits);
  BigFloat difference = big_float(plane_->bits);
  const WideComplex dc = from_parts(rounded(raw(plane_->spacing)), {0, kZeroExponent});
  WideComplex z = kWideZero;
  WideComplex slope = kWideZero;
  int32_t steepest = kZeroExponent;
  OrbitTrap trap;
  for (int64_t count = 1; count <= limit_ && !stop.load(std::memory_order_relaxed); ++count) {
    slope = times(twice(z), slope) + dc;

    mpfr_add(raw(sum), raw(x), raw(y), MPFR_RNDN);
    mpfr_sub(raw(difference), raw(x), raw(y), MPFR_RNDN);
    mpfr_mul(raw(y), raw(x), raw(y), MPFR_RNDN);
    mpfr_mul_2ui(raw(y), raw(y), 1, MPFR_RNDN);
    mpfr_add(raw(y), raw(y), raw(cy), MPFR_RNDN);
    mpfr_mul(raw(x), raw(sum), raw(difference), MPFR_RNDN);
    mpfr_add(raw(x), raw(x), raw(cx), MPFR_RNDN);
    z = from_parts(rounded(raw(x)), rounded(raw(y)));
    steepest = std::max(steepest, slope.exponent - std::max(0, 2 * z.exponent));
    if (is_outside(z, x, y, escape_radius_)) return escaped(count, z, slope, escape_radius_);
    if (seek_traps_ && trap.closes_at(z, count))
      return {{kernels::kCountTrapped, 0, 0, {0, 0}}, static_cast<double>(steepest)};
  }
  return {{kernels::kCountUnfinished, 0, 0, {0, 0}}, static_cast<double>(steepest)};
}

}  // namespace hadal::perturbation
