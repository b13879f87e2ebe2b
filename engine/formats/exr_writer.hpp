#pragma once

#include <memory>

#include "engine/formats/atomic_file.hpp"
#include "engine/render/band.hpp"

namespace hadal::engine {

// Writes the scene's channels as a raw iteration EXR. The scene's limit must be set.
std::unique_ptr<BandSink> exr_writer(AtomicFile& file, const Scene& scene);

}  // namespace hadal::engine
