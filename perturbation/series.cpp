#include "perturbation/series.hpp"

#include <algorithm>

namespace hadal::perturbation {
namespace {

// A term this many bits below the linear one changes nothing in a double.
constexpr int kNegligibleBits = 56;
// |delta| / |2Z| may reach this, so that Z + delta keeps at least half of Z and no jump passes over
// a cancellation.
constexpr int kMostBendExponent = -2;
// While the series holds, each degree is at least this many bits below the one before.
constexpr int kBitsPerDegree = 3;
// Once the x term is under a quarter of the y term, halving it again gains less than a rung costs.
constexpr int kLeastShareExponent = -2;

double rough_size(const Complex& z) { return std::abs(z.re) + std::abs(z.im); }

}  // namespace

Series::Series(int32_t reach_exponent, double tolerance)
    : drift_{{1, 0}, reach_exponent}, tolerance_(tolerance), reach_exponent_(reach_exponent) {
  terms_[0][1] = {1, 0};
  rescale(0);
}

WideReal Series::bend_size(const WideComplex& z) const {
  if (z.exponent == kZeroExponent) return {1, -kZeroExponent};
  return kernels::normalised(absolute(scale_.mantissa) * linear_size() / absolute(z.mantissa),
                             scale_.exponent - z.exponent - 1);
}

// With delta = scale * N, the step 2 Z delta + delta^2 + d is a new scale of 2 Z scale, and
// N + N^2 scale / 2Z + d / new scale. On most steps only the scale changes.
bool Series::try_pass(const WideComplex& z) {
  const bool bends = z.exponent == kZeroExponent || scale_.exponent - z.exponent > -kNegligibleBits;
  if (bends && !try_add_square(z)) return false;
  scale_ = times(scale_, twice(z));
  if (reach_exponent_ - scale_.exponent > drift_.exponent - kNegligibleBits) {
    drift_ = drift_ + reciprocal({scale_.mantissa, scale_.exponent - reach_exponent_});
    terms_[1][0] = plain(drift_);
    if (drift_.exponent > 1) rescale(0);
  }
  return true;
}

bool Series::try_add_square(const WideComplex& z) {
  const WideReal size = bend_size(z);
  if (size.exponent >= kMostBendExponent) return false;
  const Complex bend = plain(times(scale_, reciprocal(twice(z))));
  const double offset_bend = offset_bend_ + rough_size(bend) * rough_size(terms_[1][0]);
  const int degree = std::clamp(2 + (kNegligibleBits + size.exponent) / kBitsPerDegree, 2, kDegree);
  const int offset_bits = std::max(1, -1 - kernels::exponent_of(offset_bend));
  const int offset_degree =
      offset_bits > kNegligibleBits ? 0 : std::min(degree, 1 + kNegligibleBits / offset_bits);

  Terms square;
  for (int j = 0; j <= offset_degree; ++j) {
    std::fill_n(square[j].begin(), degree - j + 1, Complex{0, 0});
    for (int low = 0; 2 * low <= j; ++low) {
      const auto& other = terms_[j - low];
      for (int i = low == 0 ? 1 : 0; i <= degree - j; ++i) {
        const Complex factor = 2 * low == j ? terms_[low][i] : twice(terms_[low][i]);
        for (int k = 0; i + k <= degree - j; ++k)
          square[j][i + k] = square[j][i + k] + times(factor, other[k]);
      }
    }
    for (int i = 0; i <= degree - j; ++i) square[j][i] = terms_[j][i] + times(bend, square[j][i]);
  }

  double dropped = 0;
  for (int total = kernels::kSeriesDegree + 1; total <= degree; ++total) {
    for (int j = 0; j <= std::min(total, offset_degree); ++j)
      dropped += rough_size(square[j][total - j]);
  }
  if (dropped > tolerance_ * linear_size()) return false;
  for (int j = 0; j <= offset_degree; ++j)
    std::copy_n(square[j].begin(), degree - j + 1, terms_[j].begin());
  offset_bend_ = offset_bend;
  return true;
}

bool Series::narrow_for(const WideComplex& z) {
  const int32_t useful =
      kernels::exponent_of(terms_[0][1].re) - drift_.exponent - kLeastShareExponent;
  if (useful <= 0) return false;
  rescale(std::clamp(bend_size(z).exponent - kMostBendExponent, 1, useful));
  return true;
}

// Divides the radius by 2^narrowing, and moves a power of two into the scale so that the larger
// linear term is about 1.
void Series::rescale(int32_t narrowing) {
  const int32_t excess =
      std::max(kernels::exponent_of(terms_[0][1].re) - narrowing, drift_.exponent);
  for (int j = 0; j <= kDegree; ++j) {
    for (int i = 0; i + j <= kDegree; ++i) {
      const int64_t shift = std::max<int64_t>(-int64_t{narrowing} * i - excess, kZeroExponent);
      terms_[j][i] = shifted(terms_[j][i], static_cast<int32_t>(shift));
    }
  }
  level_ += narrowing;
  scale_.exponent += excess;
  drift_.exponent -= excess;
  terms_[1][0] = plain(drift_);
}

}  // namespace hadal::perturbation
