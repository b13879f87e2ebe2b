// Escape counts for arrays of points, in host or GPU memory.
#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "hadal/render.hpp"

namespace hadal {

// Later versions may add fields, so set them by name.
struct ArrayOptions {
  // As in a Scene. With `julia`, each point is a z_0.
  std::string formula = "mandelbrot";
  int power = 2;
  std::optional<Point> julia;
  // The GPU whose memory holds both arrays, and which does the work. Whatever wrote the points
  // there must have finished.
  std::optional<int> gpu;
  // 0 for every core.
  int threads = 0;
};

// Writes to counts[k] the first n up to `limit` with |z_n| > escape_radius for c = points[k], or -1
// if there is none. Neither array is copied. A point that is not finite escapes at step 0 or 1.
// Throws InputError, Cancelled, or another std::exception for any other failure.
HADAL_API void escape_counts(const std::complex<double>* points, size_t size, int64_t* counts,
                             int64_t limit, double escape_radius, const ArrayOptions& options = {},
                             Control* control = nullptr);
HADAL_API void escape_counts(const std::complex<float>* points, size_t size, int64_t* counts,
                             int64_t limit, double escape_radius, const ArrayOptions& options = {},
                             Control* control = nullptr);

// Decimals of any length and exponent.
struct Origin {
  std::string re = "0";
  std::string im = "0";
  std::string unit = "1";
};

// The same for c = re + i im + unit * offsets[k], at any depth. Each count is that of a point
// within two millionths of the longest offset from its own. Offsets must be finite.
HADAL_API void escape_counts(const Origin& origin, const std::complex<double>* offsets, size_t size,
                             int64_t* counts, int64_t limit, double escape_radius,
                             const ArrayOptions& options = {}, Control* control = nullptr);
HADAL_API void escape_counts(const Origin& origin, const std::complex<float>* offsets, size_t size,
                             int64_t* counts, int64_t limit, double escape_radius,
                             const ArrayOptions& options = {}, Control* control = nullptr);

}  // namespace hadal
