#include "engine/video/frame_sampler.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>

#include "engine/video/strip_layout.hpp"

namespace hadal::engine {
namespace {

// Averaging and then interpolating blurs more than a pixel's own square does. Texels this many
// octaves smaller than the pixel make up for most of that, and do not yet shimmer.
constexpr double kSharpening = 0.5;
// In pixels. Only the middle one of an odd size is nearer the centre.
constexpr double kLeastRadius = 0.5;
// A block's texels stay in the cache, which those of a whole row of the frame would not.
constexpr int32_t kBlockColumns = 32;

}  // namespace

FrameReach::FrameReach(const Scene& frame, int32_t strip_height, int64_t strips)
    : heights_(level_heights(strip_height)),
      strips_(strips),
      corner_level_(
          std::log2(kStripAspect * strip_height / (2 * std::numbers::pi * corner_radius(frame))) -
          kSharpening),
      centre_octaves_(std::log2(corner_radius(frame) / kLeastRadius)) {}

FrameReach::Rows FrameReach::rows_at(double corner, size_t level) const {
  const auto octaves_at_level = [&](double at) {
    return std::clamp(at - corner_level_, 0.0, centre_octaves_);
  };
  const double outer = level == 0 ? 0 : octaves_at_level(static_cast<double>(level) - 1);
  const double inner = level + 1 == heights_.size()
                           ? centre_octaves_
                           : octaves_at_level(static_cast<double>(level) + 1);
  // A strip's first row lies on its outer edge, and not half a row within it.
  const double height = heights_[level];
  const double corner_row = (0.5 / heights_.front() - corner) * height - 0.5;
  // One spare row each way allows for rounding.
  const double first = std::floor(corner_row + outer * height) - 1;
  return {static_cast<int64_t>(first),
          static_cast<int64_t>(std::floor(corner_row + inner * height)) + 2, corner_row - first};
}

std::pair<int64_t, int32_t> FrameReach::place_of(int64_t row, size_t level) const {
  const int64_t height = heights_[level];
  const int64_t from_outside =
      std::clamp<int64_t>(row + (strips_ - 1) * height, 0, strips_ * height - 1);
  return {strips_ - 1 - from_outside / height, from_outside % height};
}

StripRange FrameReach::strips_at(double corner) const {
  StripRange range = {strips_, 0};
  for (size_t level = 0; level < heights_.size(); ++level) {
    const Rows rows = rows_at(corner, level);
    range = {std::min(range.innermost, place_of(rows.last, level).first),
             std::max(range.outermost, place_of(rows.first, level).first)};
  }
  return range;
}

FrameSampler::FrameSampler(const Scene& frame, FrameReach reach, Load load)
    : reach_(std::move(reach)),
      load_(std::move(load)),
      pixels_(int64_t{frame.width} * frame.height) {
  const double corner = corner_radius(frame);
  tbb::parallel_for(0, frame.height, [&](int32_t row) {
    for (int32_t column = 0; column < frame.width; ++column) {
      const double right = column + 0.5 - frame.width / 2.0;
      const double down = row + 0.5 - frame.height / 2.0;
      const double turns = std::atan2(down, right) / (2 * std::numbers::pi);
      pixels_[int64_t{row} * frame.width + column] = {
          static_cast<float>(turns - std::floor(turns)),
          static_cast<float>(std::log2(corner / std::max(kLeastRadius, std::hypot(right, down))))};
    }
  });
}

void FrameSampler::aim(double corner, double turns) {
  turns_ = static_cast<float>(std::ceil(turns) - turns);
  auto earlier = std::exchange(loaded_, {});
  levels_.clear();
  for (size_t level = 0; level < reach_.heights().size(); ++level) {
    const int32_t height = reach_.heights()[level];
    const FrameReach::Rows rows = reach_.rows_at(corner, level);
    const auto width = static_cast<float>(kStripAspect * height);
    // Likewise, the first column lies at 0 turns.
    const float first_column =
        width + 0.5F * static_cast<float>(height) / static_cast<float>(reach_.heights().front()) -
        0.5F;
    levels_.push_back(
        {{}, static_cast<float>(rows.corner), static_cast<float>(height), width, first_column});
    for (int64_t row = rows.first; row <= rows.last; ++row) {
      const auto [strip, within] = reach_.place_of(row, level);
      std::vector<Texel>& texels = loaded_[{strip, level}];
      if (texels.empty()) texels = std::move(earlier[{strip, level}]);
      if (texels.empty()) texels = load_(strip, level);
      levels_.back().rows.push_back(&texels[within * texels_per_row(height)]);
    }
  }
}

inline TexelLight FrameSampler::Level::at(Polar place) const {
  const float y = corner_row + place.octaves * height;
  float x = first_column + place.turns * width;
  x -= x >= width ? width : 0;
  x -= x >= width ? width : 0;
  const auto row = static_cast<int32_t>(y);
  const auto column = static_cast<int32_t>(x);
  const auto along = [&, right = x - static_cast<float>(column)](const Texel* texels) {
    const TexelLight left = light_of(texels[column]);
    return left + (light_of(texels[column + 1]) - left) * right;
  };
  const TexelLight outer = along(rows[row]);
  return outer + (along(rows[row + 1]) - outer) * (y - static_cast<float>(row));
}

void FrameSampler::paint(const Band& band, std::span<Rgb> light) const {
  const auto corner_level = static_cast<float>(reach_.corner_level());
  const auto coarsest = static_cast<float>(levels_.size() - 1);
  const Polar* const pixels = &pixels_[band.index(0, band.first_row)];
  for (int32_t block = 0; block < band.width; block += kBlockColumns) {
    for (int32_t row = 0; row < band.rows; ++row) {
      const int64_t end = band.index(std::min(block + kBlockColumns, band.width), row);
      for (int64_t index = band.index(block, row); index < end; ++index) {
        Polar place = {pixels[index].turns + turns_, pixels[index].octaves};
        place.turns -= place.turns >= 1 ? 1 : 0;
        const float level = std::clamp(corner_level + place.octaves, 0.0F, coarsest);
        const auto finer = static_cast<int32_t>(level);
        const float share = level - static_cast<float>(finer);
        TexelLight sum = levels_[finer].at(place);
        if (share > 0) sum += (levels_[finer + 1].at(place) - sum) * share;
        light[index] = rgb_of(sum);
      }
    }
  }
}

}  // namespace hadal::engine
