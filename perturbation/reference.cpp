#include "perturbation/reference.hpp"

#include <algorithm>

#include "perturbation/big_float.hpp"
#include "perturbation/limbs.hpp"

namespace hadal::perturbation {
namespace {

// Past the view's own size: 20 bits for the pixels across the widest image, 20 for a millionth of
// one, 10 for the truncated squares, and 30 for errors that add up over the steps.
constexpr int64_t kGuardBits = 80;

// The traps cost more than a shallow step, so they rest once the orbit is this many times older
// than its last contraction. A trap needs two doublings of the index to close.
constexpr int64_t kContractionMemory = 4;

int32_t limbs_for(int64_t fraction_bits) {
  return static_cast<int32_t>(
      (std::max(fraction_bits, kGuardBits) + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS + 1);
}

// Fills `limbs` and returns whether the number is negative.
bool read_decimal(const std::string& decimal, std::vector<mp_limb_t>& limbs) {
  const auto size = static_cast<int64_t>(limbs.size());
  BigFloat value = big_float(size * GMP_NUMB_BITS, decimal);
  mpfr_mul_2si(raw(value), raw(value), (size - 1) * GMP_NUMB_BITS, MPFR_RNDN);
  boost::multiprecision::mpz_int whole;
  mpfr_get_z(whole.backend().data(), raw(value), MPFR_RNDN);
  for (int64_t limb = 0; limb < size; ++limb)
    limbs[limb] = mpz_getlimbn(whole.backend().data(), limb);
  return whole < 0;
}

}  // namespace

Reference::Reference(const Viewport& viewport)
    : bits_(std::max(0, -viewport.reach_exponent()) + kGuardBits) {
  const int32_t size = limbs_for(bits_);
  cx_.resize(size);
  cy_.resize(size);
  state_.x_negative = cx_negative_ = read_decimal(viewport.re, cx_);
  state_.y_negative = cy_negative_ = read_decimal(viewport.im, cy_);
  x_ = cx_;
  y_ = cy_;
  // A sum, and three squares of twice the length.
  scratch_.resize(7 * x_.size());
  state_.limbs_in_use = size;
  state_.view_trap = OrbitTrap({1, viewport.reach_exponent()});
  observe();
}

void Reference::step(Squarer& squarer) {
  state_.growth = times(state_.growth, twice(state_.z));
  state_.greatest_growth = std::max(state_.greatest_growth, state_.growth.exponent);
  set_precision();
  square_and_add(squarer);
  ++state_.index;
  observe();
}

void Reference::set_precision() {
  const int32_t needed = limbs_for(bits_ - std::max(0, state_.growth.exponent));
  if (needed > state_.limbs_in_use) {
    for (Magnitude* part : {&x_, &y_})
      std::fill(part->end() - needed, part->end() - state_.limbs_in_use, 0);
  }
  state_.limbs_in_use = needed;
}

void Reference::square_and_add(Squarer& squarer) {
  const mp_size_t size = state_.limbs_in_use;
  const size_t unused = x_.size() - size;
  mp_limb_t* const x = &x_[unused];
  mp_limb_t* const y = &y_[unused];
  mp_limb_t* const sum = scratch_.data();
  const auto square = [&](int slot) { return sum + (1 + 2 * slot) * size; };

  // Three squares cost less than two products: 2|x||y| = (|x| + |y|)^2 - x^2 - y^2.
  mpn_add_n(sum, x, y, size);
  squarer.square({{{square(0), x}, {square(1), y}, {square(2), sum}}}, size);
  mp_limb_t* const real = square(0) + size - 1;
  const mp_limb_t* const y_square = square(1) + size - 1;
  mp_limb_t* const imaginary = square(2) + size - 1;
  mpn_add_n(sum, real, y_square, size);
  const bool imaginary_negative =
      difference(imaginary, imaginary, sum, size) != (state_.x_negative != state_.y_negative);
  const bool real_negative = difference(real, real, y_square, size);
  state_.x_negative = signed_sum(x, real, real_negative, &cx_[unused], cx_negative_, size);
  state_.y_negative =
      signed_sum(y, imaginary, imaginary_negative, &cy_[unused], cy_negative_, size);
}

void Reference::observe() {
  const mp_size_t size = state_.limbs_in_use;
  const size_t unused = x_.size() - size;
  state_.z = from_parts(rounded(&x_[unused], size, state_.x_negative),
                        rounded(&y_[unused], size, state_.y_negative));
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
  const mp_size_t size = state_.limbs_in_use;
  const auto squared = [&](const Magnitude& part) {
    mpz_t view;
    BigFloat value = big_float(2 * (size + 1) * GMP_NUMB_BITS);
    mpfr_set_z_2exp(raw(value), mpz_roinit_n(view, &part[part.size() - size], size),
                    (1 - size) * GMP_NUMB_BITS, MPFR_RNDN);
    mpfr_sqr(raw(value), raw(value), MPFR_RNDN);
    return value;
  };
  BigFloat total = squared(x_);
  BigFloat term = squared(y_);
  mpfr_add(raw(total), raw(total), raw(term), MPFR_RNDN);
  mpfr_set_d(raw(term), radius, MPFR_RNDN);
  mpfr_sqr(raw(term), raw(term), MPFR_RNDN);
  mpfr_sub(raw(total), raw(total), raw(term), MPFR_RNDN);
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
