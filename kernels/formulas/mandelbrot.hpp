// z^2 + c. A formula gives the core its arithmetic; the loops, tests and schedules are the core's.
#pragma once

#include "kernels/arithmetic/complex.hpp"

namespace hadal::kernels {

struct Mandelbrot {
  static constexpr int kPower = 2;
  static constexpr double kLog2Power = 1;

  template <class Real>
  HADAL_FN static Complex<Real> step(const Complex<Real>& z, const Complex<Real>& c) {
    // In this order it needs one spare register, and its longest chain is an add and a
    // multiply-add.
    const Real rest = neg_mul_add(z.im, z.im, c.re);
    const Real im = mul_add(twice(z.im), z.re, c.im);
    return {mul_add(z.re, z.re, rest), im};
  }

  // z^p: what a step does apart from adding c, and the variable of the ladder's series.
  template <class Value>
  HADAL_FN static Value power(const Value& z) {
    return z * z;
  }

  // The derivative of a step by z.
  template <class Value>
  HADAL_FN static Value slope(const Value& z) {
    return twice(z);
  }

  // (step(reference + delta) - step(reference)) / delta, free of cancellation.
  template <class Value>
  HADAL_FN static Value secant(const Value& reference, const Value& delta) {
    return twice(reference) + delta;
  }
};

}  // namespace hadal::kernels
