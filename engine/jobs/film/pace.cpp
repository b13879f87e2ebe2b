#include "engine/jobs/film/pace.hpp"

#include <cmath>

#include "engine/jobs/film/strip_survey.hpp"

namespace hadal::engine {
namespace {

// The pattern at a depth is the grain of this many strips, which fill 98% of a frame. It repeats if
// it was seen within the last few seconds, which are this many octaves at the usual speed.
constexpr int64_t kPatternStrips = 3;
constexpr int64_t kRememberedStrips = 12;
// In doublings of the grain. A steady spiral differs from itself by 0.1, through the surveys'
// noise, and the way into a new pattern by 1 or more.
constexpr double kUsualNovelty = 0.4;
// A strip with this share inside the set crosses a minibrot.
constexpr double kMinibrotShare = 0.1;
// No depth gets more than this many times the usual time, or less than its inverse.
constexpr double kMostLingering = 3;
// The eye is on the ring this many octaves in from a frame's corners, half way to its top edge.
constexpr double kWatchedOctaves = 2;
// The pace changes over no less than these.
constexpr double kLeastSmoothingOctaves = 1;
constexpr double kLeastSmoothingSeconds = 0.5;

double grain_difference_squared(const StripSurvey& one, const StripSurvey& other) {
  // The median varies twice as widely.
  return std::pow(std::log2(one.grain.farthest / other.grain.farthest), 2) +
         std::pow(std::log2(one.grain.median / other.grain.median) / 2, 2);
}

// How far the pattern that ends at this strip is from the nearest that came before it.
double novelty_of(std::span<const StripSurvey> strips, int64_t strip) {
  const auto at = [&](int64_t number) {
    return strips[std::min<int64_t>(number, std::ssize(strips) - 1)];
  };
  double least = HUGE_VAL;
  for (int64_t lag = 1; lag <= kRememberedStrips; ++lag) {
    double sum = 0;
    for (int64_t part = strip; part < strip + kPatternStrips; ++part)
      sum += grain_difference_squared(at(part), at(part + lag));
    least = std::min(least, sum);
  }
  return std::sqrt(least / (2 * kPatternStrips));
}

double lingering_at(std::span<const StripSurvey> strips, int64_t strip) {
  const double escaping = strips[strip].escaping_share;
  const double minibrot = kMostLingering * std::min(escaping, 1 - escaping) / kMinibrotShare;
  return std::clamp(std::max(minibrot, novelty_of(strips, strip) / kUsualNovelty),
                    1 / kMostLingering, kMostLingering);
}

// A Gaussian mean about this octave, where strip k reaches from k - 1 out to k.
double smoothed(std::span<const double> by_strip, double octave, double width) {
  const double middle = std::clamp(octave + 0.5, 0.0, static_cast<double>(by_strip.size() - 1));
  constexpr double kWidthsEachWay = 4;
  double sum = 0;
  double weights = 0;
  for (auto strip = static_cast<size_t>(std::max(0.0, middle - kWidthsEachWay * width));
       strip < by_strip.size() && static_cast<double>(strip) <= middle + kWidthsEachWay * width;
       ++strip) {
    const double weight = std::exp(-std::pow((static_cast<double>(strip) - middle) / width, 2) / 2);
    sum += weight * by_strip[strip];
    weights += weight;
  }
  return sum / weights;
}

}  // namespace

PaceCurve::PaceCurve(std::span<const StripSurvey> strips, const Zoom& zoom) {
  if (zoom.octaves == 0 || zoom.seconds == 0) return;
  std::vector<double> lingering;
  for (int64_t strip = 0; strip < std::ssize(strips); ++strip)
    lingering.push_back(lingering_at(strips, strip));
  const double width =
      std::max(kLeastSmoothingOctaves, kLeastSmoothingSeconds * zoom.octaves / zoom.seconds);
  const auto pieces = static_cast<int64_t>(std::ceil(2 * zoom.octaves / width));
  const auto octaves_at = [&](double piece) {
    return zoom.octaves * (piece / static_cast<double>(pieces));
  };
  knots_.push_back({0, 0, 0});
  for (int64_t piece = 1; piece <= pieces; ++piece) {
    const double watched =
        zoom.last_corner - kWatchedOctaves + octaves_at(static_cast<double>(piece) - 0.5);
    knots_.push_back({knots_.back().x + smoothed(lingering, watched, width),
                      octaves_at(static_cast<double>(piece)), 0});
  }
  const double total = knots_.back().x;
  for (Knot& knot : knots_) knot.x = zoom.octaves * (knot.x / total);
  set_monotone_slopes(knots_);
}

double PaceCurve::operator()(double steady_octaves) const {
  const auto next = std::ranges::upper_bound(knots_, steady_octaves, {}, &Knot::x);
  if (next == knots_.begin() || next == knots_.end()) return steady_octaves;
  const Knot& from = next[-1];
  const double length = next->x - from.x;
  return hermite(from.y, next->y, from.slope * length, next->slope * length,
                 (steady_octaves - from.x) / length);
}

}  // namespace hadal::engine
