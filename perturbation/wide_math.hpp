// What the host needs of extended-exponent numbers beyond the core's own arithmetic.
#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/arithmetic/wide.hpp"

namespace hadal::perturbation {

using kernels::kZeroExponent;
using kernels::WideComplex;
using kernels::WideReal;
using Complex = kernels::Complex<double>;

constexpr WideComplex kWideZero = {{0, 0}, kZeroExponent};
constexpr WideComplex kWideOne = {{1, 0}, 0};

inline double absolute(const Complex& z) { return std::sqrt(z.re * z.re + z.im * z.im); }
inline WideReal absolute(const WideComplex& z) { return {absolute(z.mantissa), z.exponent}; }

// The product without fused operations, which baseline x86-64 would have to call a library for.
inline Complex times(const Complex& a, const Complex& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

inline WideComplex times(const WideComplex& a, const WideComplex& b) {
  return kernels::normalised(times(a.mantissa, b.mantissa), a.exponent + b.exponent);
}

inline WideComplex reciprocal(const WideComplex& z) {
  const Complex& m = z.mantissa;
  return kernels::normalised(kernels::conjugate(m) * (1 / (m.re * m.re + m.im * m.im)),
                             -z.exponent);
}

inline WideComplex from_parts(const WideReal& re, const WideReal& im) {
  const int32_t exponent = std::max(re.exponent, im.exponent);
  return {{in_units_of(re, exponent), in_units_of(im, exponent)}, exponent};
}

inline bool at_most(const WideReal& a, const WideReal& b) { return (b - a).mantissa >= 0; }

inline double log2_of(const WideReal& x) { return std::log2(x.mantissa) + x.exponent; }

}  // namespace hadal::perturbation
