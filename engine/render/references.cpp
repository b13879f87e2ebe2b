#include "engine/render/references.hpp"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

#include "engine/render/reference_cache.hpp"
#include "engine/render/stopwatch.hpp"
#include "perturbation/orbit_builder.hpp"

namespace hadal::engine {
namespace {

using perturbation::Course;
using perturbation::LadderBuilder;

// No benchmark or ordinary render should meet a cached reference unless it asked to.
constexpr double kWorthCachingSeconds = 30;
// What a kill can cost. The largest ladders are saved less often, for a twentieth of the time.
constexpr double kCheckpointSeconds = 2;
constexpr double kWorkPerCheckpoint = 20;

// Calls advance(steps) for slices of about 20 ms, whatever a step costs, until it returns false.
template <class Advance>
void run_in_slices(const Reporter& reporter, Advance advance) {
  constexpr double kSliceSeconds = 0.02;
  constexpr int64_t kMostSliceSteps = 1 << 16;
  for (int64_t steps = 1; !reporter.stop();) {
    const Stopwatch slice;
    if (!advance(steps)) return;
    steps = std::clamp<int64_t>(slice.seconds() < kSliceSeconds ? 2 * steps : steps / 2, 1,
                                kMostSliceSteps);
  }
}

// Returns whether the cache had any of it.
bool run_course(LadderBuilder& builder, std::optional<ReferenceCache> cache, double least_seconds,
                int64_t limit, Reporter& reporter) {
  const std::optional<double> earlier_seconds =
      cache ? cache->load(builder, least_seconds) : std::nullopt;
  const auto unfinished = [&] {
    return !builder.is_complete() && builder.reference().index() < limit;
  };
  if (!unfinished()) return earlier_seconds.has_value();

  const Stopwatch stopwatch;
  Stopwatch since_checkpoint;
  double interval = kCheckpointSeconds;
  const auto checkpoint = [&] {
    const double seconds = earlier_seconds.value_or(0) + stopwatch.seconds();
    if (!cache || seconds < least_seconds) return;
    try {
      const Stopwatch saving;
      cache->save(builder, seconds);
      interval = std::max(kCheckpointSeconds, kWorkPerCheckpoint * saving.seconds());
    } catch (const std::exception& error) {
      reporter.warn(std::string("the reference will not be cached: ") + error.what());
      cache.reset();
    }
    since_checkpoint = {};
  };
  const int threads =
      std::min(tbb::this_task_arena::max_concurrency(), tbb::info::default_concurrency());
  run_in_slices(reporter, [&](int64_t steps) {
    builder.build_to(std::min(limit, builder.reference().index() + steps), threads);
    reporter.progress(Phase::kReference, builder.reference().progress(limit));
    if (since_checkpoint.seconds() > interval) checkpoint();
    return unfinished();
  });
  checkpoint();
  reporter.throw_if_stopped();
  return earlier_seconds.has_value();
}

}  // namespace

BuiltLadder build_ladder(const perturbation::Viewport& viewport, int64_t limit, Cache caching,
                         Reporter& reporter) {
  BuiltLadder built = {{}, {limit}};
  const auto rungs_of = [&](Course course) {
    const std::filesystem::path folder = cache_folder();
    std::optional<ReferenceCache> cache;
    if (caching != Cache::kOff && !folder.empty()) cache.emplace(folder, viewport, course);
    LadderBuilder builder(viewport, course);
    built.from_cache |=
        run_course(builder, std::move(cache), caching == Cache::kOn ? 0 : kWorthCachingSeconds,
                   limit, reporter);
    built.all_interior |= builder.reference().settling().view_is_trapped();
    built.extent.complete &= builder.is_complete();
    built.extent.longest = std::max(built.extent.longest, builder.reference().index());
    return std::move(builder).finish();
  };
  std::optional<perturbation::SavedRung> opening;
  if (!viewport.parameter_varies()) opening = rungs_of(Course::kOpening).back();
  built.tables = ladder_tables(rungs_of(Course::kCritical), opening ? &*opening : nullptr,
                               series_tolerance(viewport));
  built.extent.opening = built.tables.rungs.back().length;
  return built;
}

BuiltOrbits build_orbits(const perturbation::Viewport& viewport, double escape_radius,
                         int64_t limit, bool with_skips, const Reporter& reporter) {
  perturbation::OrbitBuilder builder(viewport, escape_radius, limit, with_skips);
  run_in_slices(reporter, [&](int64_t steps) {
    reporter.progress(Phase::kReference, builder.progress());
    return builder.advance(steps);
  });
  reporter.throw_if_stopped();
  perturbation::OrbitTables tables = std::move(builder).finish();
  const Extent extent = {limit, tables.complete, tables.opening_steps, tables.longest_steps};
  return {std::move(tables), extent};
}

}  // namespace hadal::engine
