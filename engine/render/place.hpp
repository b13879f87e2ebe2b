// A scene's place in the plane, and the tables computed there. Each is built when first asked for.
#pragma once

#include <optional>

#include "engine/render/reporter.hpp"
#include "engine/scene/dynamics.hpp"
#include "hadal/scene.hpp"
#include "kernels/tables.hpp"
#include "perturbation/ladder_tables.hpp"
#include "perturbation/orbit_builder.hpp"
#include "perturbation/viewport.hpp"

namespace hadal::engine {

// Where a search for the limit gives up on a view in which nothing has happened yet: a reference
// this long takes minutes.
constexpr int64_t kLongestAutomaticReference = int64_t{1} << 30;

class Place {
 public:
  Place(const Scene& scene, Reporter& reporter);

  [[nodiscard]] const perturbation::Viewport& viewport() const { return viewport_; }

  // A job in double, fit to be rounded to `precision`. Its tables belong to the place. An orbit is
  // built once, for the first limit given.
  kernels::Job<double> job(Method method, Precision precision, int64_t limit);

  // How far every pixel's first jump goes.
  int64_t longest_rung() { return ladder().rungs.back().length; }
  // Whether the ladder ended of itself, and so serves any limit.
  bool ladder_is_complete() { return ladder(), ladder_complete_; }

  // Whether a reference run so far has proved all of the view to be interior.
  [[nodiscard]] bool is_all_interior() const { return all_interior_; }
  [[nodiscard]] double reference_seconds() const { return reference_seconds_; }
  [[nodiscard]] bool came_from_cache() const { return from_cache_; }

 private:
  const perturbation::LadderTables& ladder();
  const perturbation::OrbitTables& orbit(int64_t limit);
  void build_ladder(perturbation::LadderBuilder& builder);

  Scene scene_;
  perturbation::Viewport viewport_;
  Reporter& reporter_;
  std::optional<perturbation::LadderTables> ladder_;
  std::optional<perturbation::OrbitTables> orbit_;
  bool ladder_complete_ = false;
  bool all_interior_ = false;
  bool from_cache_ = false;
  double reference_seconds_ = 0;
};

}  // namespace hadal::engine
