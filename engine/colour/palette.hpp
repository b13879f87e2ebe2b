// Colours, and gradients that are even to the eye.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace hadal::engine {

// Red, green and blue in linear light.
using Rgb = std::array<float, 3>;

// From 0xRRGGBB in sRGB.
Rgb from_hex(uint32_t hex);

// The sRGB value, from 0 to 255, of linear light from 0 to 1.
float encode_srgb(float linear);

// A closed loop through evenly spaced colours, as a spline in Oklab: it has no kinks, which would
// show as bright or dark rings.
class Palette {
 public:
  explicit Palette(std::span<const uint32_t> hex_colours);

  // One turn of the loop for each unit.
  [[nodiscard]] const Rgb& at(float position) const {
    return table_[static_cast<size_t>(static_cast<int64_t>(position * kEntries)) % kEntries];
  }

 private:
  // Neighbouring entries differ by under a quarter of an 8-bit step.
  static constexpr size_t kEntries = 8192;

  std::vector<Rgb> table_;
};

}  // namespace hadal::engine
