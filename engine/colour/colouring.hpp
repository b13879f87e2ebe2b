// The default look: hue from the smooth count, relief and fine lines from the distance estimate.
// Each pixel's colour follows from its own values, so bands are coloured as they arrive.
#pragma once

#include <span>
#include <vector>

#include "engine/colour/palette.hpp"
#include "engine/render/band.hpp"

namespace hadal::engine {

class Colouring {
 public:
  // Fits the palette to the spread of counts in `survey`, so that any depth shows all of it.
  Colouring(std::span<const kernels::Sample<>> survey, int32_t picture_height);

  // Dithered sRGB, three bytes a pixel. The band must hold distances.
  [[nodiscard]] std::vector<uint8_t> paint(const Band& band) const;

 private:
  [[nodiscard]] float depth_of(const kernels::Sample<>& sample) const;
  [[nodiscard]] Rgb shade(const kernels::Sample<>& sample) const;

  Palette palette_;
  Rgb interior_;
  std::vector<float> srgb_of_root_;
  // The smooth count at which the palette starts, and how far past it the scale turns logarithmic.
  int64_t first_count_ = 0;
  float first_fraction_ = 0;
  float knee_ = 1;
  float turns_per_depth_ = 1;
  float relief_;
  float line_width_;
};

}  // namespace hadal::engine
