#include "engine/scene/limits.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "engine/scene/numbers.hpp"
#include "perturbation/viewport.hpp"

namespace hadal::engine {
namespace {

// The reference's whole part is one limb, which must hold C^2.
constexpr double kFarthestCentre = 1e9;
// Exponents have 29 bits, and the series squares a pixel's size. A number this deep takes 4 MB.
constexpr double kDeepestZoomDigits = 1e7;
// With these, |z|^2 one step past the radius fits a double.
constexpr double kWidestZoomDigits = -30;
constexpr double kLargestRadius = 1e30;

void require(bool holds, const std::string& message) {
  if (!holds) throw InputError(message);
}

std::string checked_coordinate(std::string_view key, const std::string& text) {
  std::string decimal = read_decimal(key, text);
  require(std::abs(plain(perturbation::rounded_decimal(decimal))) <= kFarthestCentre,
          fmt::format("{}: {} is farther than 1e9 from 0", key, excerpt(text)));
  return decimal;
}

std::string checked_zoom(const std::string& text) {
  std::string decimal = read_decimal("zoom", text);
  const kernels::WideReal zoom = perturbation::rounded_decimal(decimal);
  require(zoom.mantissa > 0, fmt::format("zoom: {} is not above 0", excerpt(text)));
  const double digits = std::round(perturbation::log2_of(zoom) * std::log10(2.0));
  require(digits >= kWidestZoomDigits && digits <= kDeepestZoomDigits,
          fmt::format("zoom: {} is not from 1e-30 to 1e10000000", excerpt(text)));
  return decimal;
}

}  // namespace

Scene validated(Scene scene) {
  scene.re = checked_coordinate("re", scene.re);
  scene.im = checked_coordinate("im", scene.im);
  scene.zoom = checked_zoom(scene.zoom);
  const int64_t limit = scene.iterations.value_or(1);
  require(limit >= 1 && limit <= kMostIterations,
          fmt::format("iterations: {} is not from 1 to 1e18", limit));
  require(scene.width >= 1 && scene.height >= 1 && scene.width <= kLongestSide &&
              scene.height <= kLongestSide,
          fmt::format("size: each side of {}x{} must be from 1 to {}", scene.width, scene.height,
                      kLongestSide));
  require(int64_t{scene.width} * scene.height <= kMostPixels,
          fmt::format("size: {}x{} is more than the limit of {} pixels", scene.width, scene.height,
                      kMostPixels));
  require(scene.formula == "mandelbrot",
          fmt::format("formula: {} is not one that Hadal draws; it has mandelbrot",
                      excerpt(scene.formula)));
  require(scene.power == 2, fmt::format("power: Hadal draws power 2, not {}", scene.power));
  require(scene.escape_radius >= 2 && scene.escape_radius <= kLargestRadius,
          fmt::format("escape-radius: {} is not from 2 to 1e30", scene.escape_radius));
  require(scene.threads >= 0 && scene.threads <= kMostThreads,
          fmt::format("threads: {} is not from 0 to {}", scene.threads, kMostThreads));
  const Channels& has = scene.channels;
  require(has.count || has.fraction || has.phase || has.distance_x || has.distance_y,
          "channels: none is named");
  require(std::set(scene.devices.begin(), scene.devices.end()).size() == scene.devices.size(),
          "devices: one is named twice");
  return scene;
}

}  // namespace hadal::engine
