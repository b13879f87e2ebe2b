// Complex numbers in MPFR.
#pragma once

#include "perturbation/big_float.hpp"
#include "perturbation/wide_math.hpp"

namespace hadal::perturbation {

using BigComplex = kernels::Complex<BigFloat>;

inline BigComplex big_complex(int64_t bits, const std::string& re = "0",
                              const std::string& im = "0") {
  return {big_float(bits, re), big_float(bits, im)};
}

inline WideComplex rounded(const BigComplex& z) {
  return from_parts(rounded(raw(z.re)), rounded(raw(z.im)));
}

}  // namespace hadal::perturbation
