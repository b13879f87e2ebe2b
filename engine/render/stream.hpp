// Runs a frame's bands through computing, encoding and writing, all at once.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "engine/render/band.hpp"
#include "engine/render/frame.hpp"

namespace hadal::engine {

// Runs `work` with at most this many threads, or all cores for 0.
void with_threads(int threads, const std::function<void()>& work);

// Returns the frame's statistics, with `setup_seconds` counted into compute_seconds.
Stats stream_frame(Frame& frame, std::span<const std::unique_ptr<BandSink>> sinks,
                   const Reporter& reporter, double setup_seconds);

// A whole frame in memory. The scene must be valid.
Field iterate_field(const Scene& scene, Control* control, const Overrides& overrides = {});

}  // namespace hadal::engine
