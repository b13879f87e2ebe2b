// Perturbation with rebasing for the formulas that divide, whose orbits may end by converging. Like
// the perturbation kernel, it is direct iteration if it takes bare steps alone.
//
// The quick stages take only steps in which nothing happens, and leave the rest to the wide step.
// To keep the build short there is one kernel for both formulas, in double and with the derivative.
#pragma once

#include "kernels/escape/measure.hpp"
#include "kernels/escape/perturbed_pixel.hpp"
#include "kernels/formulas/magnet.hpp"
#include "kernels/formulas/nova.hpp"

namespace hadal::kernels {

template <class LaneType>
struct RationalKernel {
  using Lanes = LaneType;
  using Number = typename Lanes::Number;
  using Real = typename Lanes::Real;
  using Int = typename Lanes::Int;
  using Mask = typename Lanes::Mask;
  using Count = typename Lanes::Count;
  using Scaled = Wide<Complex<Real>, Int>;
  using Slope = Wide<LinearMap<Real>, Int>;
  template <class OtherLanes>
  using On = RationalKernel<OtherLanes>;
  static constexpr bool kMeasuresItself = true;

  enum Stage : int {
    kBla = kFirstWorkingStage,  // Many steps at once, while delta stays linear.
    kRescaledSteps,             // Steps of delta, within the reference's room.
    kBareSteps,                 // Steps of z itself.
    kWideStep,                  // One step in floatexp, which handles every case.
    kStages
  };
  static constexpr int kFirstRareStage = kStages;

  static constexpr bool waits_on_latency(int /*stage*/) { return false; }

  // A cycle is one step.
  using Place = PerturbedPlace<Lanes>;

  // As in an Ending.
  struct LastStep {
    Real fraction;
    Complex<Real> direction;
    Complex<Real> distance;
  };

  struct Pixel {
    Place place;
    Complex<Real> offset;
    Slope derivative;
    Count count;
    Int effort;
    Place checkpoint;
    LastStep last_step;

    template <class Visitor>
    HADAL_FN void for_each_field(int stage, Visitor& visit) {
      visit(count);
      if (stage == kEscaped) {
        visit(last_step.fraction);
        visit(last_step.direction);
        visit(last_step.distance);
        return;
      }
      visit(place.delta);
      visit(place.cycle);
      visit(offset);
      visit(derivative);
      visit(effort);
      visit(checkpoint.delta);
      visit(checkpoint.cycle);
    }
  };

  Job<Number> job;
  LinearMap<Number> parameter_steps = job.view.per_pixel(job.view.parameter_axes);

  HADAL_FN Int start(Pixel& pixel, const Complex<Real>& point) const {
    const View<Number>& view = job.view;
    const LinearMap<Real> start_slope = map_cast<Real>(view.per_pixel(view.start_axes));
    const Int reach(view.reach_exponent);
    pixel.place = {{start_slope(point), reach}, Int(job.orbits.opening)};
    pixel.offset = map_cast<Real>(parameter_steps)(point);
    pixel.derivative = {start_slope, reach};
    pixel.count = Count(0);
    pixel.effort = Int(0);
    pixel.checkpoint = {pixel.place.delta, Int(-1)};
    pixel.last_step = {Real(0), complex_zero<Real>(), complex_zero<Real>()};
    if (has_references()) return Int(+kWideStep);
    pixel.place = {{complex_cast<Real>(view.start) + plain(pixel.place.delta), Int(0)},
                   Int(+kNowhere)};
    return Int(+kBareSteps);
  }

  template <int kStage>
  HADAL_FN Int advance(Pixel& pixel) const {
    if constexpr (kStage == kWideStep) {
      return wide_step(pixel);
    } else if constexpr (kStage == kBla) {
      apply_bla(pixel);
      return after_work(pixel, Mask(true), Int(+kRescaledSteps));
    } else {
      // A rescaled run ends where a BLA may start.
      const Int most =
          kStage == kBareSteps
              ? Int(+kBareRun)
              : Int(+kRescaledRun) - (pixel.place.cycle & Int(job.blas.unaligned_bits));
      const Int steps = with_formula([&](auto formula) {
        return kStage == kBareSteps ? bare_steps(formula, pixel)
                                    : rescaled_steps(formula, pixel, most);
      });
      pixel.count = pixel.count + Count(steps);
      return after_work(pixel, steps > Int(0), select(steps == most, Int(kStage), Int(+kWideStep)));
    }
  }

  // Where a pixel that stopped at the limit goes on.
  HADAL_FN static Int next_stage(const Pixel& /*pixel*/) { return Int(+kWideStep); }

 private:
  static constexpr int32_t kNowhere = Orbits<Number>::kNowhere;
  static constexpr int kBareRun = 32;
  // A run of bare steps this steep still leaves the derivative's mantissa in range.
  static constexpr double kSteepestBareNorm = power_of_two(2 * 24);
  // A plain z, or a mantissa of delta, stays within 2^±this, so that the norm of a cube fits.
  static constexpr int kPlainExponent = NumberTraits<Number>::kBias / 8;
  // A stage costs about as much as 128 steps of z^2 + c.
  static constexpr int kEffortPerStage = 128 / kStepsPerEffort;

  using Floatexp = WideArithmetic<Lanes, true>;

  template <class Use>
  HADAL_FN auto with_formula(Use use) const {
    return job.program.rational == Rational::kNova ? use(Nova()) : use(Magnet());
  }

  [[nodiscard]] HADAL_FN bool has_references() const { return job.orbits.bare_share > 0; }

  HADAL_FN Int after_work(Pixel& pixel, const Mask& moved, Int stage) const {
    if (job.blas.blas.size > 0) stage = select(pixel.place.can_take_bla(job), Int(+kBla), stage);
    pixel.derivative = in_units_above_offset(pixel.derivative, job.view.parameter_exponent);
    return finish_stage<Lanes>(pixel, job.view, kEffortPerStage, moved, stage);
  }

  // Both formulas keep angles, so each of a BLA's maps is a complex product.
  HADAL_FN void apply_bla(Pixel& pixel) const {
    using Row = Bla<Number>;
    Place& place = pixel.place;
    const auto bla = place.longest_bla(job);
    const Scaled by_delta = {bla.get(&Row::by_delta).across, bla.get(&Row::delta_exponent)};
    const Complex<Real> by_offset = bla.get(&Row::by_offset).across;
    const Int offset_exponent = bla.get(&Row::offset_exponent);
    place = {by_delta * place.delta + Scaled{by_offset * pixel.offset, offset_exponent},
             place.cycle + bla.get(&Row::cycles)};
    pixel.derivative = by_delta * pixel.derivative +
                       Slope{by_offset * map_cast<Real>(parameter_steps), offset_exponent};
    pixel.count = pixel.count + bla.get(&Row::steps);
  }

  // In both runs, lanes go on past whatever stops them, while the pixel keeps its last good point.
  // Each returns how many steps that is.
  template <class Formula>
  HADAL_FN Int rescaled_steps(Formula /*formula*/, Pixel& pixel, const Int& most) const {
    using Arithmetic = RescaledArithmetic<Lanes, true>;
    constexpr double kHighestNorm = power_of_two(2 * kPlainExponent);
    const Scaled delta = normalised(pixel.place.delta);
    const Int exponent = max_of(delta.exponent, Int(job.view.parameter_exponent));
    Arithmetic arithmetic(job.view, parameter_steps, pixel.offset, pixel.derivative.exponent,
                          exponent);
    arithmetic.rows = Lanes::cursor(job.orbits.rows, pixel.place.cycle, job.orbits.rows_per_step);
    typename Arithmetic::Jet jet = {{}, in_units_of(delta, exponent), pixel.derivative.mantissa};
    const Real offset_norm = norm(arithmetic.actual_offset);
    // The room is NaN wherever a row needs floatexp, and at an orbit's end.
    const auto has_room = [&] {
      const Real room = arithmetic.row(kRoomRow).re;
      return norm(arithmetic.actual(jet.delta)) + offset_norm < room * room;
    };

    Int steps(0);
    Mask good = has_room();
    HADAL_GPU_UNROLL(1)
    for (int step = 0; step < kRescaledRun && any(good); ++step) {
      Formula::perturbed_step(arithmetic, jet);
      arithmetic.first_row += job.orbits.rows_per_step;
      const Real size = norm(jet.delta);
      good = good && Int(step) < most && has_room() && size > Real(1 / kHighestNorm) &&
             size < Real(kHighestNorm);
      pixel.place.delta = select(good, Scaled{jet.delta, exponent}, pixel.place.delta);
      pixel.derivative.mantissa = select(good, jet.slope, pixel.derivative.mantissa);
      steps = Lanes::count_where(good, steps);
    }
    pixel.place.cycle = pixel.place.cycle + steps;
    return steps;
  }

  template <class Formula>
  HADAL_FN Int bare_steps(Formula /*formula*/, Pixel& pixel) const {
    const DirectArithmetic<Lanes, true> arithmetic(job.view, parameter_steps, pixel.offset,
                                                   pixel.derivative.exponent);
    const Complex<Real>& c = arithmetic.c;
    Complex<Real> z = pixel.place.delta.mantissa;
    LinearMap<Real> slope = pixel.derivative.mantissa;
    Int steps(0);
    Mask good(true);
    HADAL_GPU_UNROLL(1)
    for (int taken = 0;; ++taken) {
      const auto step = Formula::own_step(z, Formula::from_pole(z, c), c);
      good = good && !Formula::may_end(z, step, c, job.view);
      pixel.place.delta.mantissa = select(good, z, pixel.place.delta.mantissa);
      pixel.derivative.mantissa = select(good, slope, pixel.derivative.mantissa);
      steps = select(good, Int(taken), steps);
      // Beside a critical point, a step draws neighbours together until its rounding shows.
      const Real gain = norm(step.by_z);
      good = good && gain < Real(+kSteepestBareNorm) &&
             gain * norm(z) >= (norm(z) + norm(step.next)) * Real(job.orbits.critical_norm);
      if (taken == kBareRun || !any(good)) return steps;
      slope = Formula::carry(step, slope, arithmetic.offset_slope);
      z = step.next;
    }
  }

  // Whether |a|^2 < ratio |b|^2.
  HADAL_FN static Mask is_under(const Scaled& a, const Scaled& b, double ratio = 1) {
    return norm(in_units_of(a, b.exponent)) < norm(b.mantissa) * Real(ratio);
  }

  [[nodiscard]] HADAL_FN Mask is_at_last(const Floatexp& arithmetic) const {
    return Lanes::rows_at(job.orbits.wide_rows, arithmetic.wide_indices(kPointRow))
               .get(&WideRow<Number>::is_last) > Int(0);
  }

  // Moves to the orbit of the nearest critical point, if that is nearer than the pole, and either
  // nearer than the reference or the reference has ended. Returns the glitches, where that has
  // cancelled too many digits.
  HADAL_FN Mask rebase(const Floatexp& arithmetic, const Scaled& from_pole, Place& place) const {
    const Scaled delta = place.delta;
    Scaled least = select(is_at_last(arithmetic) || is_under(from_pole, delta), from_pole, delta);
    const int32_t points = job.orbits.critical_cycles.size;
    HADAL_GPU_UNROLL(1)
    for (int32_t point = 0; point < points; ++point) {
      const Scaled near = arithmetic.row(job.orbits.rows_per_step - points + point) + delta;
      const Mask nearer = is_under(near, least);
      least = select(nearer, near, least);
      place = {select(nearer, near, place.delta),
               select(nearer, Int(job.orbits.critical_cycles[point]), place.cycle)};
    }
    return is_under(place.delta, delta, job.view.cancelled_norm);
  }

  // Returns the lanes whose counts are lost in rounding. The promise allows about a thousandth of
  // an iteration, and as much of the count's change in a pixel.
  HADAL_FN static Mask measure_end(const Ending<Lanes>& ending, LastStep& last) {
    constexpr double kAllowed = power_of_two(-10);
    const auto& [slope, exponent] = ending.rate;
    const Escape<Lanes> unit = {{{Real(1), Real(0)}, Int(0)},
                                Real(0),
                                Real(0),
                                normalised(Complex<Real>{slope.across.re, slope.up.re}, exponent)};
    last = {ending.fraction, ending.direction,
            distance_estimate(unit, ending.height * Real(2 * std::numbers::log2e))};
    const Real distance = magnitude(last.distance);
    return ending.has_ended && ending.noise * distance > (distance + Real(1)) * Real(kAllowed);
  }

  HADAL_FN Int wide_step(Pixel& pixel) const {
    Floatexp arithmetic(job, parameter_steps, pixel.offset);
    const Scaled c = Floatexp::constant(job.view.centre) + arithmetic.offset;
    const auto from_reference_pole = [&](const Scaled& delta) {
      return with_formula(
          [&](auto formula) { return formula.from_pole(delta, arithmetic.offset); });
    };
    Place place = {normalised(pixel.place.delta), pixel.place.cycle};
    arithmetic.move_to(place.cycle, job.orbits.rows_per_step, 0);
    const typename Floatexp::Jet before = {
        arithmetic.row(kPointRow) + place.delta, {}, pixel.derivative};
    const Scaled from_pole = arithmetic.row(kPoleRow) + from_reference_pole(place.delta);

    // A reference that is much nearer to the pole than its pixel is thrown far beyond it, and then
    // Z + delta has no digits left. But delta is then as large as z is from the pole, so the pixel
    // loses nothing by a step of its own.
    Mask alone(true);
    Mask glitched(false);
    if (has_references()) {
      glitched = rebase(arithmetic, from_pole, place);
      arithmetic.move_to(place.cycle, job.orbits.rows_per_step, 0);
      alone = is_at_last(arithmetic) ||
              !is_under(from_reference_pole(place.delta), arithmetic.row(kPoleRow), 1.0 / 4);
    }

    typename Floatexp::Jet after = {{}, place.delta, pixel.derivative};
    if (any(!alone)) {
      with_formula([&](auto formula) { formula.perturbed_step(arithmetic, after); });
      after.z = arithmetic.row(job.orbits.rows_per_step + kPointRow) + after.delta;
    }
    if (any(alone)) {
      with_formula([&](auto formula) {
        const auto step = formula.own_step(before.z, from_pole, c);
        after.z = select(alone, step.next, after.z);
        after.slope =
            select(alone, formula.carry(step, before.slope, arithmetic.offset_slope), after.slope);
      });
    }
    const Ending<Lanes> ending = with_formula([&](auto formula) {
      return decltype(formula)::template ending<Lanes>(before, after, c, arithmetic.offset_slope,
                                                       job.view);
    });

    const Mask bare = Mask(job.orbits.bare_share < 1) &&
                      (alone || !is_under(after.delta, after.z, job.orbits.bare_share)) &&
                      after.z.exponent > Int(-kPlainExponent) &&
                      after.z.exponent < Int(+kPlainExponent);
    pixel.place = {
        select(bare, Scaled{plain(after.z), Int(0)}, select(alone, after.z, after.delta)),
        select(bare || alone, Int(+kNowhere), place.cycle + Int(1))};
    pixel.derivative = after.slope;
    pixel.count = pixel.count + Count(1);
    Mask is_doubtful = ending.is_doubtful;
    if (any(ending.has_ended)) is_doubtful = measure_end(ending, pixel.last_step) || is_doubtful;
    const Int next =
        select(bare, Int(+kBareSteps), select(alone, Int(+kWideStep), Int(+kRescaledSteps)));
    // An orbit that meets the pole exactly stays at infinity.
    const Mask is_infinite = after.z.exponent > Int(-kZeroExponent / 2);
    const Int stage = select(is_infinite, Int(+kInterior), after_work(pixel, Mask(true), next));
    glitched = glitched || (is_doubtful && Mask(job.view.cancelled_norm > 0));
    return select(glitched, Int(+kGlitched), select(ending.has_ended, Int(+kEscaped), stage));
  }
};

// In place of measure.hpp's, as the last step has measured the pixel already.
template <class Kernel>
requires Kernel::kMeasuresItself HADAL_FN auto measure(const Kernel& /*kernel*/,
                                                       const typename Kernel::Pixel& pixel,
                                                       bool wants_phase) {
  using Real = typename Kernel::Real;
  const auto& last = pixel.last_step;
  return Sample<typename Kernel::Count, Real>{
      pixel.count, last.fraction, wants_phase ? turns(last.direction) : Real(0), last.distance};
}

}  // namespace hadal::kernels
