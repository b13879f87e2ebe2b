// A real 2x2 matrix, as the two complex numbers that it takes 1 and i to.
#pragma once

#include "kernels/arithmetic/complex.hpp"

namespace hadal::kernels {

template <class Real>
struct LinearMap {
  Complex<Real> across;
  Complex<Real> up;

  HADAL_FN Complex<Real> operator()(const Complex<Real>& z) const {
    return {mul_add(across.re, z.re, up.re * z.im), mul_add(across.im, z.re, up.im * z.im)};
  }
};

template <class To, class From>
HADAL_FN LinearMap<To> map_cast(const LinearMap<From>& map) {
  return {complex_cast<To>(map.across), complex_cast<To>(map.up)};
}

template <class Real>
HADAL_FN LinearMap<Real> operator+(const LinearMap<Real>& a, const LinearMap<Real>& b) {
  return {a.across + b.across, a.up + b.up};
}

// `second` after `first`.
template <class Real>
HADAL_FN LinearMap<Real> operator*(const LinearMap<Real>& second, const LinearMap<Real>& first) {
  return {second(first.across), second(first.up)};
}

// The map, and then a complex product.
template <class Real>
HADAL_FN LinearMap<Real> operator*(const Complex<Real>& factor, const LinearMap<Real>& map) {
  return {factor * map.across, factor * map.up};
}

template <class Real>
HADAL_FN auto leading(const LinearMap<Real>& map) {
  return LinearMap<decltype(leading(map.up.re))>{leading(map.across), leading(map.up)};
}

// The largest entry, to one word.
template <class Real>
HADAL_FN auto magnitude(const LinearMap<Real>& map) {
  return max_of(magnitude(map.across), magnitude(map.up));
}

template <class Mask, class Real>
HADAL_FN LinearMap<Real> select(const Mask& mask, const LinearMap<Real>& yes,
                                const LinearMap<Real>& no) {
  return {select(mask, yes.across, no.across), select(mask, yes.up, no.up)};
}

template <class Real, class Int>
HADAL_FN LinearMap<Real> shifted(const LinearMap<Real>& map, const Int& by) {
  return {shifted(map.across, by), shifted(map.up, by)};
}

}  // namespace hadal::kernels
