#include "engine/render/place.hpp"

#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "engine/render/job_tables.hpp"
#include "engine/render/reference_cache.hpp"
#include "engine/render/stopwatch.hpp"

namespace hadal::engine {
namespace {

// A jump, with the regrouping of lanes around it, costs about as much as this many bare steps.
constexpr int64_t kShortestPayingRung = 48;
// No benchmark or ordinary render should meet a cached reference unless it asked to.
constexpr double kWorthCachingSeconds = 30;
// What a kill can cost. The largest ladders are saved less often, for a twentieth of the time.
constexpr double kCheckpointSeconds = 2;
constexpr double kWorkPerCheckpoint = 20;

// A bare step from |z|^2 = 2^-level rounds away `level` more bits of what tells pixels apart. Of
// the digits, the picture's radius takes its share, a jump's landing 6, and 2^-15 of a pixel the
// rest.
int32_t deepest_bare_level(Precision precision, double radius) {
  constexpr int kReservedBits = 21;
  constexpr int kShallowestLevel = 2;
  return std::max(kShallowestLevel,
                  digits_of(precision) - kReservedBits - std::ilogb(std::max(radius, 1024.0)));
}

// Runs a builder in slices of about 20 ms, whatever a step costs, and calls `between` after each.
template <class Builder, class Between>
void build_in_slices(Builder& builder, int64_t limit, const Reporter& reporter, Between between) {
  constexpr double kSliceSeconds = 0.02;
  constexpr int64_t kMostSliceSteps = 1 << 16;
  const int threads =
      std::min(tbb::this_task_arena::max_concurrency(), tbb::info::default_concurrency());
  int64_t steps = 1;
  while (!builder.is_complete() && builder.reference().index() < limit && !reporter.stop()) {
    const Stopwatch slice;
    builder.build_to(std::min(limit, builder.reference().index() + steps), threads);
    steps = std::clamp<int64_t>(slice.seconds() < kSliceSeconds ? 2 * steps : steps / 2, 1,
                                kMostSliceSteps);
    between();
  }
}

}  // namespace

Place::Place(const Scene& scene, Reporter& reporter)
    : scene_(scene), viewport_(viewport_of(scene)), reporter_(reporter) {
  if (viewport_.formula.pure_power != 2 || !viewport_.start.empty() || scene.axes != Scene().axes ||
      scene.rotate != 0 || scene.stretch != 1 || scene.reflect || scene.fraction != Fraction::kLog)
    throw InputError("only an untransformed z^2 + c can be drawn");
}

kernels::Job<double> Place::job(Method method, Precision precision, int64_t limit) {
  kernels::Job<double> job = {};
  const int32_t reach = viewport_.reach_exponent();
  const double escape_norm = scene_.escape_radius * scene_.escape_radius;
  job.view = {
      viewport_.rounded_centre(), reach, in_units_of(viewport_.spacing(), reach), escape_norm,
      1 / std::log2(escape_norm), limit};
  if (method == Method::kSeries) {
    const auto& tables = ladder();
    const int32_t paying = tables.rungs.back().length < kShortestPayingRung
                               ? INT32_MAX
                               : tables.first_level_reaching(kShortestPayingRung);
    job.ladder = {
        table_of(tables.rungs), table_of(tables.rung_of_level),
        std::ldexp(1.0, -std::min(paying, deepest_bare_level(precision, viewport_.radius()))),
        scene_.escape_radius < perturbation::kSmoothRadius};
  } else if (method == Method::kPerturbation) {
    const auto& tables = orbit(limit);
    job.orbit = {table_of(tables.points), table_of(tables.landmark_of_point),
                 table_of(tables.landmarks)};
  }
  return job;
}

const perturbation::LadderTables& Place::ladder() {
  if (ladder_) return *ladder_;
  const Stopwatch stopwatch;
  perturbation::LadderBuilder builder(viewport_);
  build_ladder(builder);
  reporter_.throw_if_stopped();
  ladder_complete_ = builder.is_complete();
  all_interior_ = all_interior_ || builder.reference().view_is_trapped();
  ladder_ = perturbation::ladder_tables(builder.rungs(), perturbation::series_tolerance(viewport_));
  reference_seconds_ += stopwatch.seconds();
  return *ladder_;
}

void Place::build_ladder(perturbation::LadderBuilder& builder) {
  const int64_t limit = scene_.iterations.value_or(kLongestAutomaticReference);
  const double least_seconds = scene_.cache == Cache::kOn ? 0 : kWorthCachingSeconds;
  const std::filesystem::path folder = cache_folder();
  std::optional<ReferenceCache> cache;
  if (scene_.cache != Cache::kOff && !folder.empty()) cache.emplace(folder, viewport_);
  const std::optional<double> earlier_seconds =
      cache ? cache->load(builder, least_seconds) : std::nullopt;
  from_cache_ = earlier_seconds.has_value();
  if (builder.is_complete() || builder.reference().index() >= limit) return;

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
      reporter_.warn(std::string("the reference will not be cached: ") + error.what());
      cache.reset();
    }
    since_checkpoint = {};
  };
  build_in_slices(builder, limit, reporter_, [&] {
    reporter_.progress(Phase::kReference, builder.reference().progress(limit));
    if (since_checkpoint.seconds() > interval) checkpoint();
  });
  checkpoint();
}

const perturbation::OrbitTables& Place::orbit(int64_t limit) {
  if (orbit_) return *orbit_;
  const Stopwatch stopwatch;
  perturbation::OrbitBuilder builder(viewport_, scene_.escape_radius);
  build_in_slices(builder, limit, reporter_, [&] {
    reporter_.progress(Phase::kReference, builder.reference().progress(limit));
  });
  reporter_.throw_if_stopped();
  all_interior_ = all_interior_ || builder.reference().view_is_trapped();
  orbit_ = std::move(builder).finish();
  reference_seconds_ += stopwatch.seconds();
  return *orbit_;
}

}  // namespace hadal::engine
