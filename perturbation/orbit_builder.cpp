#include "perturbation/orbit_builder.hpp"

#include <limits>
#include <stdexcept>
#include <utility>

namespace hadal::perturbation {
namespace {

// Reaching the end costs a pixel a full step, which this many plain ones pay for.
constexpr int64_t kShortestUsefulOrbit = 4096;
// Farther than this from the radius, in proportion, only a delta that float can see crosses it.
constexpr double kNearRadius = kernels::power_of_two(-10);

}  // namespace

OrbitBuilder::OrbitBuilder(const Viewport& viewport, double escape_radius)
    : reference_(viewport),
      escape_radius_(escape_radius),
      spacing_exponent_(viewport.spacing().exponent),
      tables_{{{0, 0}}, {0}, {{}}} {}

void OrbitBuilder::build_to(int64_t index, int threads) {
  Crew crew(threads);
  while (!is_complete() && reference_.index() < index) {
    if (reference_.index() == std::numeric_limits<int32_t>::max() - 1) {
      throw std::length_error(
          "the reference orbit is too long to store: only the series method can render this view");
    }
    record(false);
    reference_.step(crew);
  }
}

// Pixels rebase at the orbit's end, which rounds delta into Z. That is harmless once the reference
// has escaped or settled, or once neighbouring pixels are as far apart as Z is large.
bool OrbitBuilder::is_complete() const {
  const WideComplex& z = reference_.z();
  const bool parted = reference_.growth().exponent + spacing_exponent_ > z.exponent;
  return plain(absolute(z)) > kSmoothRadius || reference_.view_is_trapped() ||
         (reference_.index() >= kShortestUsefulOrbit && (parted || reference_.has_settled()));
}

void OrbitBuilder::record(bool last) {
  const WideComplex& z = reference_.z();
  const bool near_radius = std::abs(plain(absolute(z)) / escape_radius_ - 1) < kNearRadius;
  if (!last && !near_radius && z.exponent >= kernels::kTinyOrbitExponent) {
    tables_.points.push_back(plain(z));
    tables_.landmark_of_point.push_back(0);
    return;
  }
  const WideReal radius = kernels::normalised(escape_radius_, 0);
  const WideReal margin =
      near_radius ? reference_.margin(escape_radius_) : absolute(z) * absolute(z) - radius * radius;
  constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
  tables_.points.push_back({kNaN, kNaN});
  tables_.landmark_of_point.push_back(static_cast<int32_t>(tables_.landmarks.size()));
  tables_.landmarks.push_back({z.mantissa, margin.mantissa, z.exponent, margin.exponent});
}

OrbitTables OrbitBuilder::finish() && {
  record(true);
  return std::move(tables_);
}

}  // namespace hadal::perturbation
