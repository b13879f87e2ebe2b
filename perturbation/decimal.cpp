#include "perturbation/decimal.hpp"

#include "perturbation/big_float.hpp"

namespace hadal::perturbation {
namespace {

constexpr int64_t kQuotientBits = 128;
// The whole part of a coordinate, or of an extent at the widest zoom.
constexpr int64_t kWholeBits = 128;

}  // namespace

std::string decimal_quotient(double numerator, const std::string& decimal) {
  BigFloat value = big_float(kQuotientBits, decimal);
  mpfr_d_div(raw(value), numerator, raw(value), MPFR_RNDN);
  return decimal_of(value);
}

std::string decimal_moved(const std::string& base, const std::string& step, int64_t times,
                          int64_t over, int64_t fraction_bits) {
  if (times == 0) return base;
  const int64_t bits = fraction_bits + kWholeBits;
  BigFloat value = big_float(bits, step);
  mpfr_mul_si(raw(value), raw(value), times, MPFR_RNDN);
  mpfr_div_si(raw(value), raw(value), over, MPFR_RNDN);
  mpfr_add(raw(value), raw(value), raw(big_float(bits, base)), MPFR_RNDN);
  return decimal_of(value);
}

}  // namespace hadal::perturbation
