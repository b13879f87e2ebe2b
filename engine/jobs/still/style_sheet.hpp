// One place in every built-in style, from one pass of iteration.
#pragma once

#include "engine/bands/band.hpp"
#include "engine/formats/scenes/styles.hpp"
#include "engine/support/reporter.hpp"

namespace hadal::engine {

// Full HD. All of the panels are in memory at once.
constexpr int64_t kMostPanelPixels = 1920 * 1080;

// For each style that reads only what the formula has: what a render of the scene in that style
// would give, were its sampling not adaptive. Throws as render() does.
std::vector<std::vector<Rgb>> style_panels(const Scene& scene, Reporter& reporter);

// Those panels in a grid, each under its name. Returns how many there are.
size_t write_style_sheet(const Scene& scene, const std::vector<std::filesystem::path>& outputs,
                         Reporter& reporter);

}  // namespace hadal::engine
