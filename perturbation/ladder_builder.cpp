#include "perturbation/ladder_builder.hpp"

namespace hadal::perturbation {

double series_tolerance(const Viewport& viewport) {
  // A jump lands with about 2^-6 of z left to tell the picture's edge from its centre, so an error of
  // 2^-24 / radius moves a pixel by 2^-18 of its width. That leaves 2^8 for later jumps.
  constexpr double kErrorTimesRadius = kernels::power_of_two(-24);
  constexpr double kUsualRadius = 4096;
  constexpr double kClassRatio = 16;
  double radius = kUsualRadius;
  while (radius < viewport.radius()) radius *= kClassRatio;
  return kErrorTimesRadius / radius;
}

LadderBuilder::LadderBuilder(const Viewport& viewport) : reference_(viewport), series_(viewport.reach_exponent(), series_tolerance(viewport)) {}

void LadderBuilder::build_to(int64_t index) {
  // Past 4 the whole view is escaping: every pixel is within half of |Z| of the reference.
  constexpr int32_t kEscapingExponent = 2;
  while (!complete_ && reference_.index() < index) {
    complete_ = reference_.z().exponent >= kEscapingExponent || reference_.has_settled() || !pass_point();
    if (!complete_) reference_.step();
  }
}

bool LadderBuilder::pass_point() {
  const WideComplex& z = reference_.z();
  if (series_.try_pass(z)) return true;
  rungs_.push_back({reference_.index(), z, series_});
  while (series_.narrow_for(z)) {
    if (series_.try_pass(z)) return true;
  }
  return false;
}

std::vector<SavedRung> LadderBuilder::rungs() const {
  std::vector<SavedRung> rungs = rungs_;
  if (rungs.empty() || rungs.back().length < reference_.index()) rungs.push_back({reference_.index(), reference_.z(), series_});
  return rungs;
}

}  // namespace hadal::perturbation
