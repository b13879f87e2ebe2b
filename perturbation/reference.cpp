#include "perturbation/reference.hpp"

#include <algorithm>

namespace hadal::perturbation {
namespace {

// Past the view's own size: 20 bits for the pixels across the widest image, 20 for a millionth of
// one, 10 for the truncated squares, and 30 for errors that add up over the steps.
constexpr int64_t kGuardBits = 80;

// The traps cost more than a shallow step, so they rest once the orbit is this many times older
// than its last contraction. A trap needs two doublings of the index to close.
constexpr int64_t kContractionMemory = 4;

}  // namespace

Reference::Orbit Reference::quickest_orbit(const Viewport& viewport, int64_t bits) {
  const BigComplex c = big_complex(bits + kGuardBits, viewport.re, viewport.im);
  if (DigitOrbit::suits(bits)) return DigitOrbit(c, c, bits);
  return LimbOrbit(c, c, bits);
}

Reference::Reference(const Viewport& viewport)
    : bits_(std::max(0, -viewport.reach_exponent()) + kGuardBits),
      orbit_(quickest_orbit(viewport, bits_)) {
  state_.view_trap = OrbitTrap({1, viewport.reach_exponent()});
  observe();
}

void Reference::step(Crew& crew) {
  state_.growth = times(state_.growth, twice(state_.z));
  state_.greatest_growth = std::max(state_.greatest_growth, state_.growth.exponent);
  const int64_t bits = std::max(kGuardBits, bits_ - std::max(0, state_.growth.exponent));
  std::visit([&](auto& orbit) { orbit.step(bits, crew); }, orbit_);
  ++state_.index;
  observe();
}

void Reference::observe() {
  state_.z = std::visit([](const auto& orbit) { return orbit.rounded(); }, orbit_);
  // An attracted orbit's derivative comes back below 1 in every period, which few others' do.
  state_.at_closest_return = false;
  if (state_.growth.exponent <= 0) state_.contracted_at = state_.index;
  if (state_.index > kContractionMemory * state_.contracted_at) return;
  if (state_.view_trap.closes_at(state_.z, state_.index)) state_.view_trapped = true;
  state_.at_closest_return = state_.centre_trap.closes_at(state_.z, state_.index);
  if (state_.at_closest_return && !centre_is_trapped()) state_.centre_trapped_at = state_.index;
}

bool Reference::has_settled() const {
  // The view's disc follows the same schedule, so if it is going to close, the next try shows it.
  return view_is_trapped() ||
         (state_.at_closest_return && state_.index > 4 * state_.centre_trapped_at);
}

WideReal Reference::margin(double radius) const {
  const BigComplex z = std::visit([](const auto& orbit) { return orbit.value(); }, orbit_);
  BigFloat total = big_float(2 * mpfr_get_prec(raw(z.re)));
  mpfr_fmma(raw(total), raw(z.re), raw(z.re), raw(z.im), raw(z.im), MPFR_RNDN);
  BigFloat square = big_float(2 * int64_t{std::numeric_limits<double>::digits});
  mpfr_set_d(raw(square), radius, MPFR_RNDN);
  mpfr_sqr(raw(square), raw(square), MPFR_RNDN);
  mpfr_sub(raw(total), raw(total), raw(square), MPFR_RNDN);
  return rounded(raw(total));
}

double Reference::progress(int64_t limit) const {
  // A step's cost goes as the 1.6th power of the bits left.
  constexpr double kWorkExponent = 2.6;
  const double bits_left =
      1 - std::min(1.0, static_cast<double>(state_.greatest_growth) / static_cast<double>(bits_));
  return std::max(1 - std::pow(bits_left, kWorkExponent),
                  static_cast<double>(state_.index) / static_cast<double>(limit));
}

}  // namespace hadal::perturbation
