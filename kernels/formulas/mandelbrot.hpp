// z^2 + c, for the series kernel. A formula gives the core its arithmetic; the loops, tests and
// schedules are the core's.
#pragma once

#include "kernels/arithmetic/wide.hpp"

namespace hadal::kernels {

template <class Real>
struct Stepped {
  Complex<Real> next;
  // Its derivative by z.
  Complex<Real> slope;
};

template <class Real, class Int>
struct Raised {
  Wide<Complex<Real>, Int> power;
  // The power's derivative by z's mantissa.
  Wide<Complex<Real>, Int> slope;
  // |z^p| < 2^-level.
  Int level;
};

struct Mandelbrot {
  HADAL_FN explicit Mandelbrot(int32_t /*degree*/) {}

  [[nodiscard]] HADAL_FN static constexpr int degree() { return 2; }

  template <class Real>
  HADAL_FN static Stepped<Real> step(const Complex<Real>& z, const Complex<Real>& c) {
    // In this order it needs one spare register, and its longest chain is an add and a
    // multiply-add.
    const Real rest = neg_mul_add(z.im, z.im, c.re);
    const Real im = mul_add(twice(z.im), z.re, c.im);
    return {{mul_add(z.re, z.re, rest), im}, twice(z)};
  }

  template <class Word>
  HADAL_FN static Word power(const Word& x) {
    return x * x;
  }

  // z^p is the variable of the ladder's series.
  template <class Real, class Int>
  HADAL_FN static Raised<Real, Int> raise(const Wide<Complex<Real>, Int>& z) {
    const Int exponent = twice(z.exponent);
    return {{z.mantissa * z.mantissa, exponent},
            {twice(z.mantissa), exponent},
            Int(-1) - exponent_of(norm(z.mantissa)) - exponent};
  }
};

}  // namespace hadal::kernels
