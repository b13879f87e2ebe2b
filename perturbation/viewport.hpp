// Where a picture lies in the plane, to any depth.
#pragma once

#include <string>

#include "kernels/arithmetic/linear_map.hpp"
#include "kernels/pixels.hpp"
#include "perturbation/formula.hpp"
#include "perturbation/wide_math.hpp"

namespace hadal::perturbation {

// Rounds a decimal of any length and exponent. Throws std::invalid_argument if it is not one.
WideReal rounded_decimal(const std::string& decimal);

struct Viewport {
  // Decimals, kept as written so that each user can read them at its own precision.
  std::string re;
  std::string im;
  std::string zoom;
  int32_t width = 0;
  int32_t height = 0;
  Formula formula = {};
  // z_0, as terms that are constant or in the parameter.
  std::vector<Term> start = {};
  // What a step of one pixel adds to the parameter, and to z_0 besides, in units of the spacing.
  kernels::LinearMap<double> parameter_axes = {{1, 0}, {0, 1}};
  kernels::LinearMap<double> start_axes = {{0, 0}, {0, 0}};

  [[nodiscard]] Complex rounded_centre() const;
  // The distance between neighbouring pixels.
  [[nodiscard]] WideReal spacing() const;
  // Half the diagonal, in pixels.
  [[nodiscard]] double radius() const { return std::hypot(width, height) / 2; }
  // The least e for which no point of the picture is farther than 2^e from the centre.
  [[nodiscard]] int32_t reach_exponent() const;

  [[nodiscard]] kernels::Point point(int32_t x, int32_t y) const {
    return {x + 0.5 - width / 2.0, height / 2.0 - y - 0.5};
  }

  [[nodiscard]] kernels::Pixels rows(int32_t first, int32_t count) const {
    return {count * width, nullptr, width, point(0, first)};
  }
};

}  // namespace hadal::perturbation
