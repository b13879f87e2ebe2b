#include <cmath>
#include <numbers>
#include <random>

#include "kernels/arithmetic/elementary.hpp"
#include "kernels/arithmetic/wide.hpp"
#include "tests/support/catch.hpp"

namespace hadal::kernels {

TEST_CASE("A float pair's sums and products are error-free", "[kernels]") {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> uniform(-2, 2);
  for (int trial = 0; trial < 2000; ++trial) {
    const float a = uniform(random);
    const float b = std::ldexp(uniform(random), -trial % 20);
    REQUIRE(double(exact_sum(a, b)) == double{a} + b);
    REQUIRE(double(loose_product({a, 0}, {b, 0})) == double{a} * b);
  }
}

TEST_CASE("A float pair's multiply-add keeps its stated digits", "[kernels]") {
  std::mt19937 random(2);
  std::uniform_real_distribution<double> uniform(-2, 2);
  for (int trial = 0; trial < 20000; ++trial) {
    const FloatPair a(uniform(random));
    const FloatPair b(uniform(random));
    // Every other trial cancels.
    const FloatPair c(trial % 2 == 0 ? uniform(random) : -double(a) * double(b) * (1 + 1e-9));
    const double size = std::abs(double(a) * double(b)) + std::abs(double(c));
    REQUIRE(std::abs(double(mul_add(a, b, c)) - std::fma(double(a), double(b), double(c))) <=
            std::ldexp(size, 1 - NumberTraits<FloatPair>::kDigits));
  }
}

TEST_CASE("Zero is an identity and an annihilator at any exponent", "[kernels]") {
  const WideComplex zero = normalised(Complex<double>{0, 0}, 12345);
  const WideComplex tiny = normalised(Complex<double>{3, -4}, -100000);
  CHECK(zero.exponent == kZeroExponent);
  CHECK((zero + tiny).exponent == -99998);
  CHECK((tiny + zero).mantissa.re == 0.75);
  CHECK((tiny - tiny).exponent == kZeroExponent);
  CHECK((zero * zero * tiny).exponent == kZeroExponent);
  CHECK(plain(tiny).re == 0);
}

TEST_CASE("Exponents saturate instead of wrapping", "[kernels]") {
  WideReal huge = {1.5, 1000};
  for (int squaring = 0; squaring < 40; ++squaring) huge = huge * huge;
  CHECK(huge.exponent == -kZeroExponent);
}

TEST_CASE("The logarithm and the angle match the C library's", "[kernels]") {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> uniform(-1, 1);
  for (int trial = 0; trial < 5000; ++trial) {
    const double x = std::exp2(400 * uniform(random) * uniform(random));
    REQUIRE(std::abs(binary_log(x) - std::log2(x)) < 2e-9);
    const Complex<double> z = {uniform(random), trial % 50 == 0 ? 0 : uniform(random)};
    REQUIRE(std::abs(std::remainder(turns(z) - std::atan2(z.im, z.re) / (2 * std::numbers::pi),
                                    1.0)) < 4e-9);
  }
}

}  // namespace hadal::kernels
