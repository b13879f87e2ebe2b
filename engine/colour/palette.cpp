#include "engine/colour/palette.hpp"

#include <algorithm>
#include <cmath>

namespace hadal::engine {
namespace {

using Matrix = std::array<Rgb, 3>;

// Oklab is linear in the cube roots of these cone responses, so mixing them is mixing in Oklab.
constexpr Matrix kConesFromRgb = {{{0.4122214708F, 0.5363325363F, 0.0514459929F},
                                   {0.2119034982F, 0.6806995451F, 0.1073969566F},
                                   {0.0883024619F, 0.2817188376F, 0.6299787005F}}};
constexpr Matrix kRgbFromCones = {{{4.0767416621F, -3.3077115913F, 0.2309699292F},
                                   {-1.2684380046F, 2.6097574011F, -0.3413193965F},
                                   {-0.0041960863F, -0.7034186147F, 1.7076147010F}}};

Rgb transformed(const Matrix& matrix, const Rgb& v) {
  Rgb result = {};
  for (size_t k = 0; k < 3; ++k)
    result[k] = matrix[k][0] * v[0] + matrix[k][1] * v[1] + matrix[k][2] * v[2];
  return result;
}

float catmull_rom(float before, float from, float to, float after, float t) {
  return from + t / 2 *
                    (to - before +
                     t * (2 * before - 5 * from + 4 * to - after +
                          t * (3 * (from - to) + after - before)));
}

}  // namespace

Rgb from_hex(uint32_t hex) {
  const auto linear = [&](int shift) {
    const float value = static_cast<float>(hex >> shift & 0xFF) / 255;
    return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
  };
  return {linear(16), linear(8), linear(0)};
}

float encode_srgb(float linear) {
  return 255 *
         (linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F);
}

Palette::Palette(std::span<const uint32_t> hex_colours) : table_(kEntries) {
  std::vector<Rgb> keys;
  for (const uint32_t hex : hex_colours) {
    for (float& cone : keys.emplace_back(transformed(kConesFromRgb, from_hex(hex))))
      cone = std::cbrt(cone);
  }
  for (size_t entry = 0; entry < kEntries; ++entry) {
    const size_t key = entry * keys.size() / kEntries;
    const float t = static_cast<float>(entry * keys.size() % kEntries) / kEntries;
    const auto around = [&](size_t offset, size_t k) {
      return keys[(key + offset + keys.size() - 1) % keys.size()][k];
    };
    Rgb cones = {};
    for (size_t k = 0; k < 3; ++k) {
      const float root = catmull_rom(around(0, k), around(1, k), around(2, k), around(3, k), t);
      cones[k] = root * root * root;
    }
    table_[entry] = transformed(kRgbFromCones, cones);
    for (float& light : table_[entry]) light = std::clamp(light, 0.0F, 1.0F);
  }
}

}  // namespace hadal::engine
