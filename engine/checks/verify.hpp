// Checks pixels against direct iteration in MPFR.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "engine/render/frame.hpp"
#include "perturbation/exact.hpp"

namespace hadal::engine {

struct PixelPosition {
  int32_t x;
  int32_t y;

  auto operator<=>(const PixelPosition&) const = default;
};

struct PixelVerdict {
  PixelPosition position;
  kernels::Sample<> found;
  kernels::Sample<> expected;
  bool settled;
  bool right;
  // The smooth count's error in iterations, and the shift in pixels that would explain it.
  double error;
  double shift;
};

struct Verdict {
  int64_t pixels = 0;
  int64_t settled = 0;
  // Among the settled.
  double worst_error = 0;
  double worst_shift = 0;
  std::vector<PixelVerdict> wrong;
};

// What a pixel is held to.
struct Standard {
  double shift = kPromisedShift;
  // The values that were found; the rest are not compared.
  Channels channels;
};

// Distinct pixels in reading order, or all of them if there are no more.
std::vector<PixelPosition> sample_pixels(const Scene& scene, int64_t count, uint64_t seed);

// The scene's limit must be set.
std::vector<perturbation::ExactSample> iterate_exactly(const Scene& scene,
                                                       std::span<const PixelPosition> pixels,
                                                       const Reporter& reporter);

Verdict judge(std::span<const PixelPosition> pixels, std::span<const kernels::Sample<>> found,
              std::span<const perturbation::ExactSample> truth, const Standard& standard,
              int64_t limit);

// These pixels of a frame, which are the same as in the whole picture.
std::vector<kernels::Sample<>> compute_pixels(Frame& frame, std::span<const PixelPosition> pixels);

struct VerifyRequest {
  int64_t samples = 100;
  uint64_t seed = 1;
  // In place of the promise, or of a forced float's bound.
  std::optional<double> shift;
};

Verdict verify_scene(const Scene& scene, const VerifyRequest& request, Control* control);

// `scene` is the one embedded in the file.
Verdict verify_exr(const std::filesystem::path& path, const Scene& scene,
                   const VerifyRequest& request, Control* control);

}  // namespace hadal::engine
