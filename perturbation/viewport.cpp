#include "perturbation/viewport.hpp"

#include <limits>

#include "perturbation/big_float.hpp"

namespace hadal::perturbation {

WideReal rounded_decimal(const std::string& decimal) {
  const BigFloat x = big_float(std::numeric_limits<double>::digits, decimal);
  if (mpfr_inf_p(raw(x))) return {static_cast<double>(mpfr_sgn(raw(x))), -kZeroExponent};
  return rounded(raw(x));
}

Complex Viewport::rounded_centre() const {
  return {plain(rounded_decimal(re)), plain(rounded_decimal(im))};
}

WideReal Viewport::spacing() const {
  const WideReal scale = rounded_decimal(zoom);
  return kernels::normalised(4 / (scale.mantissa * height), -scale.exponent);
}

int32_t Viewport::reach_exponent() const {
  return (spacing() * WideReal{radius(), 0}).exponent + 1;
}

}  // namespace hadal::perturbation
