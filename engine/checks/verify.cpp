#include "engine/checks/verify.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <cmath>
#include <numbers>
#include <random>
#include <set>

#include "engine/formats/exr_reader.hpp"
#include "engine/render/accuracy.hpp"
#include "engine/render/stream.hpp"
#include "engine/scene/limits.hpp"

namespace hadal::engine {
namespace {

using kernels::Sample;

// An interior value is settled while the allowed shift moves no point of its orbit by more than
// this.
constexpr double kSettledOrbit = 1e-3;
// The phase and the distance change much faster than the count, so they are compared only where the
// allowed shift is a small part of the distance itself.
constexpr double kSteadyIterations = 1.0 / 16;
constexpr double kDistanceTolerance = 0.05;

bool distance_agrees(const Sample<>& found, const Sample<>& expected, const Channels& channels) {
  const double size = std::hypot(double{expected.distance.re}, double{expected.distance.im});
  const auto close = [&](float a, float b) {
    return std::abs(double{a} - b) <= kDistanceTolerance * size;
  };
  // Both are pinned to the end of float's range.
  constexpr double kOutOfRange = 1e30;
  if (size > kOutOfRange) return true;
  return (!channels.distance_x || close(found.distance.re, expected.distance.re)) &&
         (!channels.distance_y || close(found.distance.im, expected.distance.im));
}

// The angle turns about ten times as fast as the count, times its radius' logarithm over 2 pi.
bool phase_agrees(const Sample<>& found, const Sample<>& expected, double allowed_iterations) {
  constexpr double kTurnsPerIteration = 16;
  return found.count != expected.count ||
         std::abs(std::remainder(found.phase - expected.phase, 1.0)) <=
             kTurnsPerIteration * allowed_iterations;
}

PixelVerdict judge_pixel(PixelPosition position, Sample<> found,
                         const perturbation::ExactSample& truth, const Standard& standard,
                         int64_t limit) {
  const Sample<>& expected = truth.sample;
  const double gradient = std::exp2(truth.sensitivity);
  const double reach = standard.shift * gradient;
  PixelVerdict verdict = {
      position, found, expected, reach < (expected.count < 0 ? kSettledOrbit : kSettledIterations),
      false,    0,     0};
  if (found.count == kernels::kCountGlitched || !std::isfinite(found.fraction)) {
    verdict.settled = true;
    return verdict;
  }
  if (expected.count < 0 || found.count < 0) {
    const bool just_past_limit =
        expected.count >= 0 &&
        static_cast<double>(limit - expected.count) + 1 - expected.fraction <= reach;
    verdict.right = (expected.count < 0 && found.count < 0) || just_past_limit;
    return verdict;
  }

  const double allowed = kCountTolerance + reach;
  const auto whole = static_cast<double>(found.count - expected.count);
  // With no fraction to go by, take the nearest that the count allows.
  if (!standard.channels.fraction)
    found.fraction = std::clamp(expected.fraction - static_cast<float>(whole), 0.0F, 1.0F);
  verdict.error = std::abs(whole + found.fraction - expected.fraction);
  constexpr double kFractionRounding = 1e-6;
  verdict.shift = verdict.error > kFractionRounding
                      ? (verdict.error - kFractionRounding) /
                            std::max(gradient, kCountTolerance / kPromisedShift)
                      : 0;
  verdict.right = verdict.error <= allowed;
  if (reach < kSteadyIterations) {
    // On a fold, the distance from either side is right.
    const bool on_fold = truth.fold_distance <= standard.shift;
    verdict.right = verdict.right &&
                    (on_fold || distance_agrees(found, expected, standard.channels)) &&
                    (!standard.channels.phase || phase_agrees(found, expected, allowed));
  }
  return verdict;
}

}  // namespace

std::vector<PixelPosition> sample_pixels(const Scene& scene, int64_t count, uint64_t seed) {
  const int64_t total = int64_t{scene.width} * scene.height;
  std::mt19937_64 random(seed);
  // Floyd's sampling without replacement.
  std::set<int64_t> chosen;
  for (int64_t last = std::max<int64_t>(0, total - count); last < total; ++last) {
    if (!chosen.insert(static_cast<int64_t>(random() % (last + 1))).second) chosen.insert(last);
  }
  std::vector<PixelPosition> pixels;
  pixels.reserve(chosen.size());
  for (const int64_t index : chosen)
    pixels.push_back(
        {static_cast<int32_t>(index % scene.width), static_cast<int32_t>(index / scene.width)});
  return pixels;
}

std::vector<perturbation::ExactSample> iterate_exactly(const Scene& scene,
                                                       std::span<const PixelPosition> pixels,
                                                       const Reporter& reporter) {
  const perturbation::Viewport viewport = viewport_of(scene);
  const perturbation::ExactIterator iterator(viewport, bailout_of(scene), scene.iterations.value());
  std::vector<perturbation::ExactSample> truth(pixels.size());
  std::atomic<size_t> done = 0;
  reporter.progress(Phase::kPixels, 0);
  tbb::parallel_for(size_t{0}, pixels.size(), [&](size_t index) {
    truth[index] =
        iterator.iterate(viewport.point(pixels[index].x, pixels[index].y), reporter.stop());
    reporter.throw_if_stopped();
    reporter.progress(Phase::kPixels,
                      static_cast<double>(++done) / static_cast<double>(pixels.size()));
  });
  return truth;
}

Verdict judge(std::span<const PixelPosition> pixels, std::span<const Sample<>> found,
              std::span<const perturbation::ExactSample> truth, const Standard& standard,
              int64_t limit) {
  Verdict verdict;
  verdict.pixels = std::ssize(pixels);
  for (size_t index = 0; index < pixels.size(); ++index) {
    const PixelVerdict pixel =
        judge_pixel(pixels[index], found[index], truth[index], standard, limit);
    if (!pixel.settled) continue;
    ++verdict.settled;
    verdict.worst_error = std::max(verdict.worst_error, pixel.error);
    verdict.worst_shift = std::max(verdict.worst_shift, pixel.shift);
    if (!pixel.right) verdict.wrong.push_back(pixel);
  }
  return verdict;
}

std::vector<Sample<>> compute_pixels(Frame& frame, std::span<const PixelPosition> pixels) {
  std::vector<kernels::Point> points;
  for (const PixelPosition& pixel : pixels)
    points.push_back(frame.viewport().point(pixel.x, pixel.y));
  SampleBuffer buffer(points.size(), frame.contents());
  frame.compute({static_cast<int32_t>(points.size()), points.data()}, buffer.samples());
  std::vector<Sample<>> found;
  for (int64_t index = 0; index < std::ssize(points); ++index)
    found.push_back(load(buffer.samples(), index));
  return found;
}

Verdict verify_scene(const Scene& scene, const VerifyRequest& request, Control* control) {
  Reporter reporter(control);
  const Scene valid = validated(scene);
  Verdict verdict;
  with_threads(valid.threads, [&] {
    Frame frame(valid, {contents_of(valid.channels)}, reporter);
    const auto pixels = sample_pixels(valid, request.samples, request.seed);
    const auto found = compute_pixels(frame, pixels);
    verdict = judge(pixels, found, iterate_exactly(frame.scene(), pixels, reporter),
                    {request.shift.value_or(frame.plan().error_bound), valid.channels},
                    frame.scene().iterations.value());
  });
  return verdict;
}

Verdict verify_exr(const std::filesystem::path& path, const Scene& scene,
                   const VerifyRequest& request, Control* control) {
  const Reporter reporter(control);
  const Scene valid = validated(scene);
  ExrReader reader(path);
  if (reader.width() != valid.width || reader.height() != valid.height) {
    throw InputError(fmt::format("{} is {}x{}, but its scene says {}x{}", path.string(),
                                 reader.width(), reader.height(), valid.width, valid.height));
  }
  if (!reader.channels().count || !valid.iterations)
    throw InputError(fmt::format("{} has no counts, or no limit, to check", path.string()));

  const auto pixels = sample_pixels(valid, request.samples, request.seed);
  std::vector<Sample<>> found;
  std::optional<SampleBuffer> row;
  for (size_t index = 0; index < pixels.size(); ++index) {
    reporter.throw_if_stopped();
    if (index == 0 || pixels[index].y != pixels[index - 1].y)
      row = reader.read_row(pixels[index].y);
    found.push_back(load(row.value().samples(), pixels[index].x));
  }
  Verdict verdict;
  with_threads(valid.threads, [&] {
    verdict = judge(pixels, found, iterate_exactly(valid, pixels, reporter),
                    {request.shift.value_or(kPromisedShift), reader.channels()}, *valid.iterations);
  });
  return verdict;
}

}  // namespace hadal::engine
