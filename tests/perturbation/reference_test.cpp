#include "perturbation/reference.hpp"

#include <random>

#include "perturbation/digit_orbit.hpp"
#include "perturbation/ifma_orbit.hpp"
#include "perturbation/ladder_tables.hpp"
#include "perturbation/limb_orbit.hpp"
#include "perturbation/limbs.hpp"
#include "tests/support/minibrots.hpp"
#include "tests/support/scenes.hpp"

namespace hadal::perturbation {

TEST_CASE("The high half of a square is short by at most its length", "[perturbation]") {
  std::mt19937_64 random(5);
  for (mp_size_t size = 3; size < 300; ++size) {
    for (const bool all_ones : {false, true}) {
      std::vector<mp_limb_t> value(size);
      for (mp_limb_t& limb : value) limb = all_ones ? ~mp_limb_t{0} : random();
      std::vector<mp_limb_t> found(2 * size);
      std::vector<mp_limb_t> shortfall(2 * size);
      square_high(found.data(), value.data(), size);
      mpn_sqr(shortfall.data(), value.data(), size);
      REQUIRE(mpn_sub_n(&shortfall[size - 1], &shortfall[size - 1], &found[size - 1], size + 1) ==
              0);
      REQUIRE(mpn_zero_p(&shortfall[size], size));
      REQUIRE(shortfall[size - 1] <= static_cast<mp_limb_t>(size));
    }
  }
}

TEST_CASE("Digits and limbs square as MPFR does, even where every digit is extreme",
          "[perturbation]") {
  std::mt19937_64 random(9);
  Crew crew(2);
  for (const int64_t bits : {80, 200, 1300, 1700, 6500, 6900, 12000}) {
    // 0.0111...1 and 0.1000...0 repeated at each width that a digit may have, and then anything.
    for (const int width : {27, 28, 29, 30, 52, 0}) {
      BigComplex z = big_complex(2 * bits);
      for (int64_t place = width; place < bits + 64; place += std::max(width, 1)) {
        for (BigFloat* part : {&z.re, &z.im}) {
          BigFloat bit = big_float(64);
          mpfr_set_si_2exp(
              raw(bit), width > 0 ? 1 - (1L << (width - 1)) : static_cast<long>(random() % 3) - 1,
              -place, MPFR_RNDN);
          mpfr_add(raw(*part), raw(*part), raw(bit), MPFR_RNDN);
        }
      }
      const BigComplex c = big_complex(2 * bits, "-0.3", "0.7");
      BigComplex expected = z;
      BigComplex spare = z;
      square(expected, spare);
      add(expected, expected, c);
      const auto check = [&](auto orbit) {
        orbit.step(bits, crew);
        subtract(spare, orbit.value(), expected);
        CHECK(rounded(spare).exponent < 10 - bits);
        CHECK((orbit.rounded() - rounded(expected)).exponent < rounded(expected).exponent - 50);
      };
      check(LimbOrbit(z, c, bits));
      if (DigitOrbit::suits(bits)) check(DigitOrbit(z, c, bits));
      if (IfmaOrbit::suits(bits)) check(IfmaOrbit(z, c, bits));
    }
  }
}

TEST_CASE("Every arithmetic carries through long runs of ones, at any sign and size",
          "[perturbation]") {
  std::mt19937_64 random(11);
  Crew crew(2);
  for (int trial = 0; trial < 400; ++trial) {
    // The first trials have the longest columns that any arithmetic sums.
    const int64_t bits = trial < 4 ? 64'000 : 80 + static_cast<int64_t>(random() % 3000);
    // A whole number, and a few single bits added or taken away.
    const auto sparse = [&](int64_t most_whole) {
      BigComplex z = big_complex(2 * bits + 256);
      BigFloat bit = big_float(64);
      for (BigFloat* part : {&z.re, &z.im}) {
        mpfr_set_si(raw(*part), static_cast<long>(random() % (2 * most_whole + 1)) - most_whole,
                    MPFR_RNDN);
        for (auto count = random() % 4; count > 0; --count) {
          mpfr_set_si_2exp(raw(bit), random() % 2 == 0 ? 1 : -1,
                           -static_cast<long>(random() % bits), MPFR_RNDN);
          mpfr_add(raw(*part), raw(*part), raw(bit), MPFR_RNDN);
        }
      }
      return z;
    };
    const BigComplex z = sparse(trial % 8 == 0 ? 10'000 : trial % 2);
    const BigComplex c = sparse(trial % 2);
    BigComplex expected = z;
    BigComplex spare = z;
    square(expected, spare);
    add(expected, expected, c);
    const auto check = [&](auto orbit) {
      CAPTURE(trial, bits);
      orbit.step(bits, crew);
      subtract(spare, orbit.value(), expected);
      CHECK(rounded(spare).exponent < 20 - bits);
      CHECK((orbit.rounded() - rounded(expected)).exponent <
            std::max<int64_t>(rounded(expected).exponent - 50, 20 - bits));
    };
    check(LimbOrbit(z, c, bits));
    if (DigitOrbit::suits(bits)) check(DigitOrbit(z, c, bits));
    if (IfmaOrbit::suits(bits)) check(IfmaOrbit(z, c, bits));
  }
}

TEST_CASE("The fast reference follows the plain MPFR loop", "[perturbation]") {
  const test::Minibrot minibrot = test::random_minibrot(0, 3);
  const Scene scene =
      GENERATE_REF(test::view_of(minibrot, -minibrot.log10_size, 64, 36, 9, 5),
                   test::example("star-e454"), test::scene_at("1e-2510", "-1", "1e2500", 7000),
                   test::scene_at("1e-4010", "1", "1e4000", 11000),
                   test::scene_at("-1.9999991175", "1e-400", "3e399", 2000));
  const Viewport viewport = engine::viewport_of(scene);
  const int64_t bits = 256 - viewport.reach_exponent();
  const BigFloat cx = big_float(bits, scene.re);
  const BigFloat cy = big_float(bits, scene.im);
  BigFloat x = big_float(bits, scene.re);
  BigFloat y = big_float(bits, scene.im);
  BigFloat next = big_float(bits);
  Reference reference(viewport);
  Crew crew(3);
  // Until the view's own width has grown to the orbit's size.
  while (reference.growth().exponent + viewport.reach_exponent() < 0 &&
         reference.z().exponent < 2 && reference.index() < 20000) {
    const WideComplex expected = joined({rounded(raw(x)), rounded(raw(y))});
    const int32_t allowed = std::max(expected.exponent - 50,
                                     reference.growth().exponent + viewport.reach_exponent() - 50);
    if ((reference.z() - expected).exponent > allowed)
      FAIL("step " << reference.index() << " at zoom " << scene.zoom);
    mpfr_fmms(raw(next), raw(x), raw(x), raw(y), raw(y), MPFR_RNDN);
    mpfr_mul(raw(y), raw(x), raw(y), MPFR_RNDN);
    mpfr_mul_2ui(raw(y), raw(y), 1, MPFR_RNDN);
    mpfr_add(raw(x), raw(next), raw(cx), MPFR_RNDN);
    mpfr_add(raw(y), raw(y), raw(cy), MPFR_RNDN);
    reference.step(crew);
  }
  CHECK(reference.index() > 500);
}

TEST_CASE("The ladder's size follows the zoom and not the iterations", "[perturbation]") {
  // The orbit takes pi / sqrt(c - 1/4) steps to pass the cusp.
  const Viewport viewport = {"0.2500000001", "0", "1e20", 64, 36};
  LadderBuilder builder(viewport);
  builder.build_to(1'000'000'000);
  CHECK(builder.is_complete());
  const auto rungs = std::move(builder).finish();
  CHECK(rungs.back().length > 314000);
  CHECK(std::ssize(rungs) <= -viewport.reach_exponent());
}

// A rung that lands where delta is far smaller than Z rounds away what tells pixels apart.
TEST_CASE("Every rung lands where delta is nearly as large as Z", "[perturbation]") {
  const test::Minibrot minibrot = test::random_minibrot(GENERATE(range(0, 6)), 4);
  LadderBuilder builder(engine::viewport_of(test::view_of(minibrot, -minibrot.log10_size, 64, 36)));
  builder.build_to(1'000'000);
  const auto rungs = std::move(builder).finish();
  REQUIRE(rungs.size() > 10);
  CHECK(rungs.back().length == minibrot.period);
  for (const SavedRung& rung : rungs) CHECK(rung.series.scale().exponent - rung.z.exponent > -13);
}

TEST_CASE("The reference proves a view inside the set, and no view at a parabolic gap",
          "[perturbation]") {
  LadderBuilder inside({"-0.1", "0.1", "1e50", 64, 36});
  inside.build_to(1'000'000'000);
  CHECK(inside.reference().settling().view_is_trapped());
  CHECK(inside.reference().index() < 100);

  LadderBuilder gap({"0.2500000001", "0", "1e30", 64, 36});
  gap.build_to(1'000'000'000);
  CHECK_FALSE(gap.reference().settling().centre_is_trapped());
}

}  // namespace hadal::perturbation
