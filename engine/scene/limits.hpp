// What a scene may ask for. docs/command.md lists the same limits.
#pragma once

#include <cstdint>

#include "hadal/scene.hpp"

namespace hadal::engine {

// Counts in float lanes have 60 bits.
constexpr int64_t kMostIterations = 1'000'000'000'000'000'000;
// Exponents have 29 bits, and the series squares a pixel's size. A number this deep takes 4 MB.
constexpr double kDeepestZoomDigits = 1e7;
// Sixteen rows, an EXR block, of a picture this wide take 100 MB.
constexpr int32_t kLongestSide = 1 << 18;
// An EXR this large fills 150 GB; more is likelier a slip than a print.
constexpr int64_t kMostPixels = int64_t{1} << 33;
// Offsets then differ by 1e8 between directions, which leaves a double 1e-8 of the shorter.
constexpr double kMostStretch = 1e4;
constexpr int kMostThreads = 4096;

// The scene with its decimals tidied. Throws an InputError for the first field that is out of
// range.
Scene validated(Scene scene);

}  // namespace hadal::engine
