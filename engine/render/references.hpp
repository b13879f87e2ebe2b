// Runs reference orbits for a render: with progress, a way to stop, and the cache.
#pragma once

#include "engine/render/reporter.hpp"
#include "hadal/scene.hpp"
#include "perturbation/ladder_tables.hpp"
#include "perturbation/orbit_tables.hpp"
#include "perturbation/viewport.hpp"

namespace hadal::engine {

// A pixel's smooth count is continuous to 1/2000 across any escape radius from this up, so it no
// longer matters which step is the first past it.
constexpr double kSmoothRadius = 256;

// How far some references ran.
struct Extent {
  // The limit that they were built for, and whether all of them ended before it.
  int64_t horizon = 0;
  bool complete = true;
  // The steps that every pixel follows at first, and the longest orbit's.
  int64_t opening = 0;
  int64_t longest = 0;

  // Whether building them for this limit would give the same.
  [[nodiscard]] bool serves(int64_t limit) const {
    return limit == horizon || (complete && longest <= limit);
  }
};

struct BuiltLadder {
  perturbation::LadderTables tables;
  Extent extent;
  bool all_interior = false;
  bool from_cache = false;
};

struct BuiltOrbits {
  perturbation::OrbitTables tables;
  Extent extent;
};

BuiltLadder build_ladder(const perturbation::Viewport& viewport, int64_t limit, Cache caching,
                         Reporter& reporter);

BuiltOrbits build_orbits(const perturbation::Viewport& viewport, double escape_radius,
                         int64_t limit, bool with_skips, const Reporter& reporter);

}  // namespace hadal::engine
