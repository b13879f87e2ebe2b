#include "tests/support/minibrots.hpp"

#include <array>
#include <boost/multiprecision/mpfr.hpp>
#include <optional>
#include <random>

#include "tests/support/scenes.hpp"

namespace hadal::test {
namespace {

constexpr int kBigDigits = 250;
using Big = boost::multiprecision::number<boost::multiprecision::mpfr_float_backend<kBigDigits>,
                                          boost::multiprecision::et_off>;

struct BigPoint {
  Big re;
  Big im;

  BigPoint operator+(const BigPoint& other) const { return {re + other.re, im + other.im}; }
  BigPoint operator*(const BigPoint& other) const {
    return {re * other.re - im * other.im, re * other.im + im * other.re};
  }
  [[nodiscard]] Big norm() const { return re * re + im * im; }
  [[nodiscard]] BigPoint inverse() const { return {re / norm(), -im / norm()}; }
};

struct CriticalOrbit {
  BigPoint z;
  BigPoint slope;

  void step(const BigPoint& c) {
    slope = (z + z) * slope + BigPoint{1, 0};
    z = z * z + c;
  }
};

struct Nucleus {
  BigPoint c;
  int64_t period;
  Big size;
};

// The first step at which a disc about c covers 0, and then Newton's method on that step.
std::optional<Nucleus> nucleus_within(BigPoint c, const Big& radius, int64_t longest) {
  CriticalOrbit orbit;
  int64_t period = 0;
  do {
    orbit.step(c);
    if (++period > longest || orbit.z.norm() > 16) return std::nullopt;
  } while (orbit.z.norm() > orbit.slope.norm() * radius * radius);

  for (int attempt = 0; attempt < 24; ++attempt) {
    const BigPoint correction = orbit.z * orbit.slope.inverse();
    c = {c.re - correction.re, c.im - correction.im};
    if (correction.norm() > 100 * radius * radius) break;
    if (correction.norm() < Big("1e-400")) return Nucleus{c, period, 1 / orbit.slope.norm()};
    orbit = {};
    for (int64_t step = 0; step < period; ++step) orbit.step(c);
  }
  return std::nullopt;
}

}  // namespace

Minibrot random_minibrot(uint32_t seed, int hops) {
  constexpr std::array<std::array<double, 2>, 6> kStarts = {{{-1.7686, 0.0017},
                                                             {-0.1011, 0.9563},
                                                             {-1.4773, 0.0035},
                                                             {-1.7497, 0.0001},
                                                             {-0.7746, 0.1242},
                                                             {-0.5622, 0.6428}}};
  std::mt19937 random(seed);
  const auto& start = kStarts.at(seed % kStarts.size());
  Nucleus here = {{start[0], start[1]}, 100, 0};
  Big distance = 1e-3;
  for (int hop = 0, misses = 0; hop <= hops;) {
    const double angle = static_cast<double>(random() % 6283) / 1000;
    const Big reach = distance * (0.3 + static_cast<double>(random() % 700) / 1000);
    const auto next =
        nucleus_within(here.c + BigPoint{reach * std::cos(angle), reach * std::sin(angle)},
                       distance / 30, 4 * here.period);
    if (next && next->period != here.period && next->size < distance / 1000) {
      misses = 0;
      here = *next;
      // Where the minibrot's embedded Julia set lies.
      distance = sqrt(here.size * distance / 30);
      ++hop;
    } else if (++misses % 50 == 0) {
      // Nothing simple enough is this close.
      distance *= 4;
    }
  }
  return {here.c.re.str(), here.c.im.str(), here.period, static_cast<double>(log10(here.size))};
}

Scene view_of(const Minibrot& minibrot, double log10_zoom, int width, int height, double right,
              double up) {
  const std::string zoom = pow(Big(10), log10_zoom).str(6, std::ios::scientific);
  const Big spacing = 4 / (Big(zoom) * height);
  return scene_at((Big(minibrot.re) - spacing * right).str(),
                  (Big(minibrot.im) - spacing * up).str(), zoom, 60 * minibrot.period, width,
                  height);
}

}  // namespace hadal::test
