// Pictures flow through the engine in bands of whole rows, so memory follows the band.
#pragma once

#include <functional>
#include <vector>

#include "hadal/scene.hpp"
#include "kernels/gpu/tile_runner.hpp"
#include "kernels/pixels.hpp"

namespace hadal::engine {

// Which of the optional values to compute.
using Contents = kernels::TileContents;

inline Contents contents_of(const Channels& channels) {
  return {channels.phase, channels.distance_x || channels.distance_y};
}
inline Contents contents_of(const kernels::Samples& samples) {
  return {samples.wants_phase(), samples.wants_distance()};
}

struct SampleBuffer {
  SampleBuffer(size_t size, Contents contents)
      : count(size),
        fraction(size),
        phase(contents.phase ? size : 0),
        distance_x(contents.distance ? size : 0),
        distance_y(distance_x.size()) {}

  kernels::Samples samples() {
    const auto or_null = [](std::vector<float>& values) {
      return values.empty() ? nullptr : values.data();
    };
    return {count.data(), fraction.data(), or_null(phase), or_null(distance_x),
            or_null(distance_y)};
  }

  std::vector<int64_t> count;
  std::vector<float> fraction;
  std::vector<float> phase;
  std::vector<float> distance_x;
  std::vector<float> distance_y;
};

// Every band but the last is a multiple of this many rows, the height of an EXR block.
constexpr int32_t kBandRowMultiple = 16;

struct Band {
  int32_t first_row;
  int32_t rows;
  int32_t width;
  kernels::Samples samples;
};

// Something that takes a picture's bands.
class BandSink {
 public:
  virtual ~BandSink() = default;

  // Does the slow part, on any thread and in any order. What it returns is then called for each
  // band from the top down, one at a time, by when the samples may be gone.
  virtual std::function<void()> encode(const Band& band) = 0;

  virtual void finish() = 0;
};

}  // namespace hadal::engine
