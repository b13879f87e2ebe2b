#include "engine/render/survey.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/render/accuracy.hpp"
#include "engine/render/job_tables.hpp"
#include "engine/scene/limits.hpp"
#include "kernels/cpu/probe.hpp"

namespace hadal::engine {
namespace {

using Values = std::vector<kernels::Sample<>>;

// A point costs about 16 pixels, since it runs without vectors.
constexpr int64_t kPixelsPerPoint = 16;
constexpr int64_t kQuickPoints = 128;
constexpr int64_t kThoroughPoints = 2048;
constexpr double kStepsPerEffort = 16;

// The limit doubles from here.
constexpr int64_t kFirstLimit = 1024;
// Once every point has ended, pixels between them may still need more. They are few, so they can
// have this much more at little cost.
constexpr int64_t kHeadroom = 16;
// Near-neutral points may never end. The search stops after this many doublings in which at most
// one point escaped, or when the frame would take this many bare steps a pixel: a quarter of an
// hour for 1920x1080 on two cores.
constexpr int kQuietDoublings = 4;
constexpr double kMostStepsPerPixel = 5e6;
// References that fall short are run again, this much farther, which wastes little.
constexpr int64_t kHorizonGrowth = 16;

class SurveyRun {
 public:
  SurveyRun(const kernels::Job<double>& job, std::span<const kernels::Point> points,
            const Reporter& reporter)
      : values(points.size()), probe_(make_probe(job, points)), reporter_(reporter) {}

  void advance_to(int64_t limit) {
    std::atomic<size_t> done = 0;
    tbb::parallel_for(size_t{0}, values.size(), [&](size_t index) {
      values[index] = probe_->advance(index, limit, reporter_.stop());
      reporter_.progress(Phase::kSurvey,
                         static_cast<double>(++done) / static_cast<double>(values.size()));
    });
    reporter_.throw_if_stopped();
  }

  [[nodiscard]] double mean_steps(size_t points) const {
    double effort = 0;
    for (size_t index = 0; index < points; ++index)
      effort += static_cast<double>(probe_->effort(index));
    return kStepsPerEffort * effort / static_cast<double>(points);
  }

  Values values;

 private:
  std::unique_ptr<kernels::Probe> probe_;
  const Reporter& reporter_;
};

// Nothing if it lies past what the references reach.
std::optional<int64_t> find_limit(SurveyRun& run, const Extent& extent, Reporter& reporter) {
  int64_t escaped = 0;
  int quiet = 0;
  // Tables that no orbit outruns need not be built again for the limit.
  const int64_t least = extent.complete ? extent.longest : extent.opening;
  for (auto limit = std::max(kFirstLimit, static_cast<int64_t>(std::bit_ceil<uint64_t>(least)));
       extent.complete || limit <= extent.horizon; limit *= 2) {
    run.advance_to(limit);
    if (std::ranges::count(run.values, kernels::kCountUnfinished, &kernels::Sample<>::count) == 0)
      return limit * kHeadroom;
    const int64_t before = std::exchange(
        escaped,
        std::ranges::count_if(run.values, [](const auto& value) { return value.count >= 0; }));
    const bool anything_ended = std::ranges::any_of(
        run.values, [](const auto& value) { return value.count != kernels::kCountUnfinished; });
    quiet = anything_ended && escaped - before <= 1 ? quiet + 1 : 0;
    if (quiet == kQuietDoublings) return limit;
    if (run.mean_steps(run.values.size()) > kMostStepsPerPixel ||
        limit > kMostIterations / (2 * kHeadroom)) {
      reporter.warn(fmt::format(
          "the picture was still changing at {} iterations; set --iterations to go further",
          limit));
      return limit;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<kernels::Point> scattered_points(const perturbation::Viewport& viewport, size_t count) {
  // The inverse powers of the plastic number, the two-dimensional kin of the golden ratio.
  constexpr double kStepX = 0.7548776662466927;
  constexpr double kStepY = 0.5698402909980532;
  std::vector<kernels::Point> points;
  for (size_t index = 1; index <= count; ++index) {
    const auto along = [&](double step) {
      return std::remainder(static_cast<double>(index) * step, 1.0);
    };
    const kernels::Point flat = {along(kStepX) * viewport.width, along(kStepY) * viewport.height};
    points.push_back(viewport.exponential
                         ? viewport.direction(flat.re) *
                               viewport.ring_radius(viewport.height / 2.0 - flat.im)
                         : flat);
  }
  return points;
}

Survey::Survey(Place& place, Method method, std::optional<int64_t> limit, bool thorough,
               Reporter& reporter)
    : reporter_(reporter), degree_(place.viewport().formula.degree()) {
  const int64_t affordable =
      int64_t{place.viewport().width} * place.viewport().height / kPixelsPerPoint;
  points_ = scattered_points(
      place.viewport(),
      thorough || !limit ? std::clamp(affordable, kQuickPoints, kThoroughPoints) : kQuickPoints);
  const auto job_for = [&](int64_t horizon) {
    kernels::Job<double> job = place.job(method, Precision::kDouble, horizon);
    // A count that is a step or two late is good enough here.
    job.ladder.confirm_escape = false;
    return job;
  };
  std::optional<SurveyRun> run;
  if (limit) run.emplace(job_for(*limit), points_, reporter).advance_to(*limit);
  for (int64_t horizon = place.first_horizon(); !limit;
       horizon = std::min(horizon * kHorizonGrowth, place.last_horizon())) {
    run.emplace(job_for(horizon), points_, reporter);
    limit = find_limit(*run, place.extent(), reporter);
    if (limit || horizon < place.last_horizon()) continue;
    reporter.warn(fmt::format(
        "the view was still undecided at {} iterations; set --iterations to go further", horizon));
    limit = horizon;
  }
  quick_steps_ = run.value().mean_steps(kQuickPoints);
  samples_ = std::move(run.value().values);
  job_ = job_for(*limit);
}

double Survey::steps_per_pixel(Method method) const {
  if (method != Method::kPerturbation) return quick_steps_;
  constexpr double kBareStepsPerPerturbedStep = 5;
  double steps = 0;
  for (const auto& sample : samples_)
    steps += static_cast<double>(sample.count >= 0 ? sample.count : limit());
  return kBareStepsPerPerturbedStep * steps / static_cast<double>(samples_.size());
}

double Survey::rounding_shift(Precision precision) const {
  kernels::Job<double> nudged = job_;
  for (double* part : {&nudged.view.centre.re, &nudged.view.centre.im})
    *part += std::ldexp(std::max(std::abs(*part), 0.25), 1 - digits_of(precision));
  return shift_under(nudged);
}

double Survey::shift_under(const kernels::Job<double>& job) const {
  SurveyRun again(job, std::span(points_).first(kQuickPoints), reporter_);
  again.advance_to(limit());
  return shift_to(again.values);
}

double Survey::shift_under(PixelSource& source) const {
  SampleBuffer buffer(kQuickPoints, {});
  source.compute({kQuickPoints, points_.data()}, buffer.samples(), reporter_.stop());
  reporter_.throw_if_stopped();
  Values values;
  for (int64_t index = 0; index < kQuickPoints; ++index)
    values.push_back(load(buffer.samples(), index));
  return shift_to(values);
}

int64_t Survey::latest_escape() const {
  return std::max<int64_t>(
      1, std::ranges::max(std::span(samples_).first(kQuickPoints), {}, &kernels::Sample<>::count)
             .count);
}

double Survey::shift_to(std::span<const kernels::Sample<>> others) const {
  // Too small a change to matter, however far the picture must move to make it.
  constexpr double kHarmlessIterations = 1e-4;
  double shift = 0;
  for (size_t index = 0; index < others.size(); ++index) {
    const kernels::Sample<>& a = samples_[index];
    const kernels::Sample<>& b = others[index];
    const double gradient = count_gradient(a.distance, degree_);
    if (a.count < 0 || b.count < 0 || !is_settled(gradient)) continue;
    shift = std::max(shift, (count_difference(a, b) - kHarmlessIterations) / gradient);
  }
  return shift;
}

}  // namespace hadal::engine
