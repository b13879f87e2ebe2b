// What the kernels that perturb and rebase do alike. A `pixel` here has the fields place,
// checkpoint, effort and count.
#pragma once

#include "kernels/escape/stages.hpp"
#include "kernels/tables/job.hpp"

namespace hadal::kernels {

template <class Lanes>
struct PerturbedPlace {
  using Int = typename Lanes::Int;
  using Number = typename Lanes::Number;

  // z less the reference's point.
  Wide<Complex<typename Lanes::Real>, Int> delta;
  // Where that point is, in cycles of the formula's lines.
  Int cycle;

  [[nodiscard]] HADAL_FN auto can_take_bla(const Job<Number>& job) const {
    return level() < Lanes::cursor(job.blas.level_of_cycle, cycle, 1)(0);
  }

  // The rows of the longest BLAs that hold from here. Every lane must be able to take one.
  [[nodiscard]] HADAL_FN auto longest_bla(const Job<Number>& job) const {
    using Row = Bla<Number>;
    const Int own_level = level();
    Int chosen = Lanes::cursor(job.blas.longest_of_cycle, cycle, 1)(0);
    auto bla = Lanes::rows_at(job.blas.blas, chosen);
    for (typename Lanes::Mask too_long; any(too_long = own_level >= bla.get(&Row::level));) {
      chosen = select(too_long, bla.get(&Row::shorter), chosen);
      bla = Lanes::rows_at(job.blas.blas, chosen);
    }
    return bla;
  }

 private:
  [[nodiscard]] HADAL_FN Int level() const {
    return exponent_of(norm(delta.mantissa)) + twice(delta.exponent);
  }
};

// The offset's own slope is added at every step, so it must stay in range of the derivative's
// units.
template <class Slope>
HADAL_FN Slope in_units_above_offset(const Slope& derivative, int32_t offset_exponent) {
  const Slope slope = normalised(derivative);
  const auto exponent = max_of(slope.exponent, decltype(slope.exponent)(offset_exponent));
  return {in_units_of(slope, exponent), exponent};
}

// Counts a stage's effort, and returns `stage` for the lanes that have more to do.
//
// By Brent's cycle detection, the checkpoint is the pixel's place when its effort last doubled. If
// it has moved and is there again, it never escapes.
template <class Lanes, class Pixel>
HADAL_FN auto finish_stage(Pixel& pixel, const View<typename Lanes::Number>& view, int effort,
                           const typename Lanes::Mask& moved, const typename Lanes::Int& stage) {
  using Int = typename Lanes::Int;
  using Mask = typename Lanes::Mask;
  const PerturbedPlace<Lanes>& place = pixel.place;
  PerturbedPlace<Lanes>& checkpoint = pixel.checkpoint;
  const Mask repeats =
      moved && Mask(view.detect_interior) && place.cycle == checkpoint.cycle &&
      place.delta.exponent == checkpoint.delta.exponent &&
      magnitude(place.delta.mantissa - checkpoint.delta.mantissa) == typename Lanes::Word(0);
  const Int before = pixel.effort;
  pixel.effort = (before + Int(effort)) & Int(+kEffortMask);
  const Mask doubled = (before ^ pixel.effort) > before;
  checkpoint = {select(doubled, place.delta, checkpoint.delta),
                select(doubled, place.cycle, checkpoint.cycle)};
  const Mask at_limit = pixel.count >= typename Lanes::Count(view.limit);
  return select(repeats, Int(+kInterior), select(at_limit, Int(+kUnfinished), stage));
}

}  // namespace hadal::kernels
