// Arbitrary-precision reals. Boost.Multiprecision owns them; loops call MPFR on them directly.
#pragma once

#include <boost/multiprecision/mpfr.hpp>
#include <stdexcept>
#include <string>

#include "kernels/arithmetic/wide.hpp"

namespace hadal::perturbation {

using BigFloat = boost::multiprecision::mpfr_float;

inline mpfr_ptr raw(BigFloat& x) { return x.backend().data(); }
inline mpfr_srcptr raw(const BigFloat& x) { return x.backend().data(); }

// Boost counts precision in decimal digits and has a global default; this takes bits and uses none.
inline BigFloat big_float(int64_t bits, const std::string& decimal = "0") {
  BigFloat x;
  mpfr_set_prec(raw(x), bits);
  if (mpfr_set_str(raw(x), decimal.c_str(), 10, MPFR_RNDN) != 0)
    throw std::invalid_argument("not a decimal number");
  return x;
}

inline kernels::WideReal rounded(mpfr_srcptr x) {
  long exponent = 0;
  const double mantissa = mpfr_get_d_2exp(&exponent, x, MPFR_RNDN);
  return kernels::normalised(
      mantissa, static_cast<int32_t>(std::max<long>(exponent, kernels::kZeroExponent)));
}

}  // namespace hadal::perturbation
