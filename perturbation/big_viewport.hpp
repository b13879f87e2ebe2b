// A view's centre in MPFR.
#pragma once

#include "perturbation/big_polynomial.hpp"
#include "perturbation/viewport.hpp"

namespace hadal::perturbation {

inline BigComplex big_parameter(const Viewport& viewport, int64_t bits) {
  return big_complex(bits, viewport.re, viewport.im);
}

// z_0 for this parameter, and as precise.
inline BigComplex big_start(const Viewport& viewport, const BigComplex& parameter) {
  return polynomial_at(viewport.start, parameter).front();
}

}  // namespace hadal::perturbation
