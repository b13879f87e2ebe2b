// From the first point past the escape radius to the values that a pixel reports.
#pragma once

#include <cfloat>
#include <numbers>

#include "kernels/arithmetic/elementary.hpp"
#include "kernels/arithmetic/wide.hpp"
#include "kernels/core/stages.hpp"
#include "kernels/pixels.hpp"

namespace hadal::kernels {

// conj(z ln|z| / dz), in pixels. A distance past float's range keeps its direction and stops at the
// range's end; one whose derivative overflowed is the least there is. It is never zero or NaN,
// which readers take for "none".
template <class Word, class Int>
HADAL_FN Complex<Word> distance_estimate(const Complex<Word>& z, const Word& log2_norm,
                                         const Wide<Complex<Word>, Int>& derivative) {
  constexpr int kMaxExponent = FLT_MAX_EXP - 3;
  const auto slope = normalised(derivative);
  const Word slope_norm = norm(slope.mantissa);
  const Word factor = log2_norm * Word(std::numbers::ln2 / 2) / slope_norm;
  const auto distance = normalised(conjugate(z) * slope.mantissa * factor, -slope.exponent);
  const Int exponent = max_of(min_of(distance.exponent, Int(kMaxExponent)), Int(-kMaxExponent));
  const Word extreme =
      shifted(Word(1), select(slope_norm < Word(1), Int(kMaxExponent), Int(-kMaxExponent)));
  return select(slope_norm >= Word(1), shifted(distance.mantissa, exponent),
                Complex<Word>{extreme, Word(0)});
}

// The values of pixels that reached kEscaped. Stages overrun the limit, so a count may lie past it.
template <class Kernel>
HADAL_FN auto measure(const Kernel& kernel, const typename Kernel::Pixel& pixel, bool wants_phase) {
  using Word = typename Kernel::Lanes::Word;
  const Complex<Word> z = kernel.position(pixel);
  const Word log2_norm = binary_log(norm(z));
  const Word overshoot = binary_log(log2_norm * Word(kernel.job.view.inverse_log_escape));
  const Word fraction = neg_mul_add(overshoot, Word(1 / Kernel::Formula::kLog2Power), Word(1));
  Sample<typename Kernel::Lanes::Count, Word> sample = {
      pixel.count, max_of(min_of(fraction, Word(1)), Word(0)), Word(0), complex_zero<Word>()};
  if (wants_phase) sample.phase = turns(z);
  if constexpr (Kernel::kDerivative) {
    sample.distance = distance_estimate(z, log2_norm, kernel.derivative(pixel));
  }
  return sample;
}

// The values of a pixel that ended in any other stage, or escaped too late.
HADAL_FN Sample<> no_escape(int stage) {
  const int64_t count = stage == kTrapped ? +kCountTrapped : +kCountUnfinished;
  return {stage == kGlitched ? +kCountGlitched : count, 0, 0, {0, 0}};
}

}  // namespace hadal::kernels
