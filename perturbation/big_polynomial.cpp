#include "perturbation/big_polynomial.hpp"

#include <algorithm>
#include <numbers>

namespace hadal::perturbation {
namespace {

// Enough that terms which cancel in their sum still leave a double's digits.
constexpr int64_t kSlopeBits = 512;
// Roots this close, against their size, draw points together as a repeated root does.
constexpr int kClusterBits = 8;

BigPolynomial sum_of(std::span<const Term> terms, bool with_parameter, int64_t bits) {
  BigPolynomial sum(1, big_complex(bits));
  for (const Term& term : terms) {
    if (term.with_parameter != with_parameter) continue;
    while (std::ssize(sum) <= term.power) sum.push_back(big_complex(bits));
    add(sum[term.power], sum[term.power],
        big_complex(bits, term.coefficient.re, term.coefficient.im));
  }
  return sum;
}

bool is_zero(const BigComplex& z) { return mpfr_zero_p(raw(z.re)) && mpfr_zero_p(raw(z.im)); }

void divide(BigComplex& z, BigComplex divisor, BigComplex& spare) {
  const BigFloat size = norm_of(divisor, precision_of(z));
  mpfr_neg(raw(divisor.im), raw(divisor.im), MPFR_RNDN);
  multiply(z, divisor, spare);
  for (BigFloat* part : {&z.re, &z.im}) mpfr_div(raw(*part), raw(*part), raw(size), MPFR_RNDN);
}

// Weierstrass' iteration, on all roots at once, until each value is lost in its own rounding. A
// repeated root then comes out as a cluster, whose product is right all the same.
std::vector<BigComplex> roots_of(const BigPolynomial& polynomial) {
  constexpr int kRoundingBits = 8;
  const int64_t bits = precision_of(polynomial.back());
  const int count = static_cast<int>(polynomial.size()) - 1;
  std::vector<WideReal> sizes;
  for (const BigComplex& coefficient : polynomial) sizes.push_back(absolute(rounded(coefficient)));
  int32_t farthest = kZeroExponent;
  for (int k = 0; k < count; ++k)
    farthest = std::max(farthest, (sizes[k].exponent - sizes[count].exponent) / (count - k));

  std::vector<BigComplex> roots(count, big_complex(bits));
  for (int k = 0; k < count; ++k) {
    // Off every axis of symmetry, on which the iteration would stay.
    const double angle = 1 + 2 * std::numbers::pi * k / count;
    assign(roots[k], WideComplex{{std::cos(angle), std::sin(angle)}, farthest + 1});
  }
  BigComplex value = big_complex(bits);
  BigComplex divisor = value;
  BigComplex gap = value;
  BigComplex spare = value;
  // Toward a cluster or a far smaller root, a round gains only a fraction of a bit.
  const int64_t most_rounds = 16 * (bits + std::abs(int64_t{farthest}));
  for (int64_t round = 0, unsettled = count; unsettled > 0 && round < most_rounds; ++round) {
    unsettled = 0;
    for (BigComplex& root : roots) {
      evaluate(polynomial, root, value, divisor, spare);
      const WideReal noise = sum_at(sizes, absolute(rounded(root)));
      if (rounded(value).exponent < noise.exponent - bits + kRoundingBits) continue;
      ++unsettled;
      assign(divisor, polynomial.back());
      for (const BigComplex& other : roots) {
        subtract(gap, root, other);
        if (!is_zero(gap)) multiply(divisor, gap, spare);
      }
      divide(value, divisor, spare);
      subtract(root, root, value);
    }
  }
  return roots;
}

}  // namespace

BigPolynomial polynomial_at(std::span<const Term> terms, const BigComplex& parameter) {
  const int64_t bits = precision_of(parameter);
  BigPolynomial sum = sum_of(terms, false, bits);
  BigPolynomial varying = sum_of(terms, true, bits);
  BigComplex spare = big_complex(bits);
  while (sum.size() < varying.size()) sum.push_back(big_complex(bits));
  for (size_t k = 0; k < varying.size(); ++k) {
    multiply(varying[k], parameter, spare);
    add(sum[k], sum[k], varying[k]);
  }
  return sum;
}

std::vector<WideComplex> parameter_slopes(std::span<const Term> terms) {
  std::vector<WideComplex> slopes;
  for (const BigComplex& slope : sum_of(terms, true, kSlopeBits)) slopes.push_back(rounded(slope));
  return slopes;
}

void evaluate(const BigPolynomial& polynomial, const BigComplex& z, BigComplex& value,
              BigComplex& slope, BigComplex& spare) {
  assign(value, polynomial.back());
  assign(slope, kWideZero);
  for (auto k = std::ssize(polynomial) - 2; k >= 0; --k) {
    multiply(slope, z, spare);
    add(slope, slope, value);
    multiply(value, z, spare);
    add(value, value, polynomial[k]);
  }
}

CriticalPoints::CriticalPoints(const BigPolynomial& polynomial) {
  BigPolynomial slope;
  for (size_t k = 1; k < polynomial.size(); ++k) {
    BigComplex& term = slope.emplace_back(polynomial[k]);
    for (BigFloat* part : {&term.re, &term.im}) mpfr_mul_ui(raw(*part), raw(*part), k, MPFR_RNDN);
  }
  while (!slope.empty() && is_zero(slope.back())) slope.pop_back();
  if (slope.empty()) return;
  lead = rounded(slope.back());
  while (is_zero(slope[zeros])) ++zeros;
  slope.erase(slope.begin(), slope.begin() + zeros);
  if (slope.size() > 1) roots = roots_of(slope);
}

int CriticalPoints::order() const {
  int64_t most = std::max(zeros, 1);
  for (const BigComplex& root : roots) {
    const WideComplex point = rounded(root);
    const auto close = [&](const BigComplex& other) {
      return (rounded(other) - point).exponent < std::max(point.exponent, 0) - kClusterBits;
    };
    most = std::max<int64_t>(
        most, std::ranges::count_if(roots, close) + (point.exponent < -kClusterBits ? zeros : 0));
  }
  return static_cast<int>(most) + 1;
}

}  // namespace hadal::perturbation
