#include "engine/colour/colouring.hpp"

#include <algorithm>
#include <cmath>

namespace hadal::engine {
namespace {

// From the trench up to the surface and the sunset, and down again.
constexpr std::array<uint32_t, 10> kHadalColours = {0x0a1233, 0x10336b, 0x13709f, 0x3db8c4,
                                                    0xcdeee0, 0xffe3a1, 0xf9a03f, 0xd8503a,
                                                    0x86224f, 0x341648};
constexpr uint32_t kInteriorColour = 0x04060f;

// These were chosen by eye, over views from 1e0 to 1e8000.
constexpr double kFirstQuantile = 0.01;
constexpr double kKneeQuantile = 0.5;
constexpr double kLastQuantile = 0.97;
constexpr float kTurnsToLastQuantile = 0.72F;
constexpr float kStartingTurn = 0.04F;
// Where the set is this share of the picture's height away, the ground slopes at 45 degrees.
constexpr float kReliefShare = 1.0F / 90;
constexpr float kLightStrength = 0.62F;
// Detail finer than this many pixels cannot be drawn, and fades to a tone instead of turning to
// noise.
constexpr float kLineWidth = 0.12F;
// In a view that is nearly all such detail, lines thin out so that it does not all go dark.
constexpr float kLineShareOfMedian = 0.25F;
constexpr float kLineBrightness = 0.1F;

// The transfer curve is tabulated against the square root, where it is nearly straight.
constexpr int kTransferEntries = 4096;

// A low-discrepancy lattice, from 0 to 1: even over any small patch, and fixed to the pixel.
float dither(uint32_t x, uint32_t y) {
  constexpr uint32_t kStepX = 0xC13FA9A9;
  constexpr uint32_t kStepY = 0x91E10DA5;
  return static_cast<float>((x * kStepX + y * kStepY) >> 16) / 65536;
}

}  // namespace

Colouring::Colouring(std::span<const kernels::Sample<>> survey, int32_t picture_height)
    : palette_(kHadalColours),
      interior_(from_hex(kInteriorColour)),
      relief_(kReliefShare * static_cast<float>(picture_height)),
      line_width_(kLineWidth) {
  for (int entry = 0; entry <= kTransferEntries; ++entry) {
    const float root = static_cast<float>(entry) / kTransferEntries;
    srgb_of_root_.push_back(std::min(encode_srgb(root * root), 255.0F));
  }

  std::vector<kernels::Sample<>> escaped;
  std::ranges::copy_if(survey, std::back_inserter(escaped),
                       [](const auto& sample) { return sample.count >= 0; });
  if (escaped.empty()) return;
  const auto distance_of = [](const auto& sample) {
    return std::hypot(sample.distance.re, sample.distance.im);
  };
  const auto median = escaped.begin() + std::ssize(escaped) / 2;
  std::ranges::nth_element(escaped, median, {}, distance_of);
  line_width_ = std::min(kLineWidth, kLineShareOfMedian * distance_of(*median));

  std::ranges::sort(escaped, {},
                    [](const auto& sample) { return std::pair(sample.count, sample.fraction); });
  const auto quantile = [&](double share) {
    return escaped[static_cast<size_t>(share * static_cast<double>(escaped.size()))];
  };
  first_count_ = quantile(kFirstQuantile).count;
  first_fraction_ = quantile(kFirstQuantile).fraction;
  const auto middle = quantile(kKneeQuantile);
  knee_ = std::max(
      0.5F, static_cast<float>(middle.count - first_count_) + middle.fraction - first_fraction_);
  turns_per_depth_ = kTurnsToLastQuantile / std::max(1.0F, depth_of(quantile(kLastQuantile)));
}

// Counts are subtracted as integers, so colour stays smooth however large they are.
float Colouring::depth_of(const kernels::Sample<>& sample) const {
  const float past =
      (static_cast<float>(sample.count - first_count_) + (sample.fraction - first_fraction_)) /
      knee_;
  return std::copysign(std::log(1 + std::abs(past)), past);
}

Rgb Colouring::shade(const kernels::Sample<>& sample) const {
  if (sample.count < 0) return interior_;
  // The estimate points away from the set, mirrored in the real axis. Light comes from the top
  // left.
  const double x = sample.distance.re;
  const double y = sample.distance.im;
  const double distance = std::sqrt(x * x + y * y);
  const auto facing = static_cast<float>((x + y) * 0.7071 / distance);
  const auto steepness = static_cast<float>(relief_ / (relief_ + distance));
  const auto resolved = static_cast<float>(distance / (distance + line_width_));
  const float light = (1 + kLightStrength * facing * steepness * resolved) *
                      (kLineBrightness + (1 - kLineBrightness) * resolved);

  Rgb colour = palette_.at(kStartingTurn + turns_per_depth_ * depth_of(sample));
  for (float& part : colour) part = std::min(part * light, 1.0F);
  return colour;
}

std::vector<uint8_t> Colouring::paint(const Band& band) const {
  std::vector<uint8_t> rgb(size_t{3} * band.width * band.rows);
  size_t pixel = 0;
  for (int32_t row = 0; row < band.rows; ++row) {
    for (int32_t column = 0; column < band.width; ++column, ++pixel) {
      const kernels::Sample<> sample = load(band.samples, static_cast<int64_t>(pixel));
      const Rgb colour = shade(sample);
      const float noise = sample.count < 0 ? 0.5F : dither(column, band.first_row + row);
      for (size_t k = 0; k < 3; ++k) {
        rgb[3 * pixel + k] = static_cast<uint8_t>(
            srgb_of_root_[static_cast<int>(std::sqrt(colour[k]) * kTransferEntries)] + noise);
      }
    }
  }
  return rgb;
}

}  // namespace hadal::engine
