// Perturbation with rebasing, for any formula: follows delta, each pixel's difference from a
// reference orbit. With BLA (bilinear approximation) and bare steps it is the fast path for
// formulas that have no ladder, and with bare steps alone it is their direct iteration. With
// neither it assumes little, and is the cross-check on everything else.
//
// Every stage takes whole cycles of the formula's lines, so all lanes are always on the same line.
#pragma once

#include "kernels/escape/measure.hpp"
#include "kernels/escape/perturbed_pixel.hpp"
#include "kernels/formulas/step_arithmetic.hpp"

namespace hadal::kernels {

template <template <class> class FormulaOf, class LaneType, bool kWithDerivative>
struct PerturbationKernel {
  using Lanes = LaneType;
  using Number = typename Lanes::Number;
  using Formula = FormulaOf<Number>;
  using Real = typename Lanes::Real;
  using Word = typename Lanes::Word;
  using Int = typename Lanes::Int;
  using Mask = typename Lanes::Mask;
  using Count = typename Lanes::Count;
  using Scaled = Wide<Complex<Real>, Int>;
  using Slope = Wide<LinearMap<Real>, Int>;
  static constexpr bool kDerivative = kWithDerivative;
  template <class OtherLanes>
  using On = PerturbationKernel<FormulaOf, OtherLanes, kDerivative>;

  enum Stage : int {
    kBla = kFirstWorkingStage,  // Many cycles at once, while delta stays linear.
    kBatchedSteps,              // Rescaled steps, tested together and undone if need be.
    kRescaledSteps,             // Steps that may rebase, but leave the exponents alone.
    kBareSteps,                 // Steps of z itself.
    kWideCycle,                 // One cycle in floatexp, which handles every case.
    kStages
  };
  static constexpr int kFirstRareStage = kStages;

  static constexpr bool waits_on_latency(int /*stage*/) { return false; }

  // These change a float slope by 2^64 at power 2, which its range has room for.
  static constexpr int kBareRun = 32;
  // Mantissas drift by up to 2^±kDrift between wide cycles. A sixth of the exponent range leaves
  // room for a product, and for its norm or its second word.
  static constexpr int kDrift = NumberTraits<Number>::kBias / 6;
  static constexpr int kEffortPerStage = 4;

  // Its delta's exponent is 0 when the plain value is well in range.
  using Place = PerturbedPlace<Lanes>;

  // The step that escaped.
  struct LastStep {
    Word norm_before;
    Word inverse_log_degree;
  };

  struct Pixel {
    // An escape drops the reference, so that delta is z itself.
    Place place;
    Complex<Real> offset;
    std::conditional_t<kDerivative, Slope, NoDerivative> derivative;
    Count count;
    Int effort;
    Place checkpoint;
    LastStep last_step;

    template <class Visitor>
    HADAL_FN void for_each_field(int stage, Visitor& visit) {
      visit(place.delta);
      visit(count);
      if constexpr (kDerivative) visit(derivative);
      if (stage == kEscaped) {
        visit(last_step.norm_before);
        visit(last_step.inverse_log_degree);
        return;
      }
      visit(place.cycle);
      visit(offset);
      visit(effort);
      visit(checkpoint.delta);
      visit(checkpoint.cycle);
    }
  };

  Job<Number> job;
  // The parameter's change for a step of one pixel. A GPU reads it here as a constant, where it
  // would otherwise hold it in eight registers throughout.
  LinearMap<Number> parameter_steps = job.view.per_pixel(job.view.parameter_axes);

  HADAL_FN Int start(Pixel& pixel, const Complex<Real>& point) const {
    const View<Number>& view = job.view;
    const LinearMap<Real> start_slope = map_cast<Real>(view.per_pixel(view.start_axes));
    const Int reach(view.reach_exponent);
    pixel.place = {{start_slope(point), reach}, Int(job.orbits.opening)};
    pixel.offset = map_cast<Real>(parameter_steps)(point);
    if constexpr (kDerivative) pixel.derivative = {start_slope, reach};
    pixel.count = Count(0);
    pixel.effort = Int(0);
    pixel.checkpoint = {pixel.place.delta, Int(-1)};
    pixel.last_step = {Word(0), Word(0)};
    if (job.orbits.bare_share > 0) return Int(+kWideCycle);
    pixel.place = {{complex_cast<Real>(view.start) + plain(pixel.place.delta), Int(0)},
                   Int(+kNowhere)};
    return Int(+kBareSteps);
  }

  struct Unwatched {
    template <class Value>
    HADAL_FN void operator()(const Mask& /*real*/, const Int& /*steps*/, const Value& /*z*/) const {
    }
  };

  // Bare steps and wide cycles call watch(real, steps, z) at each point, with the lanes whose
  // orbits do reach it and its distance from the pixel's count. They may go back, and show a point
  // again.
  template <int kStage, class Watch = Unwatched>
  HADAL_FN Int advance(Pixel& pixel, Watch watch = {}) const {
    if constexpr (kStage == kBla) {
      apply_bla(pixel);
      return after_work(pixel, Mask(true), choose_stage(pixel, reference_sum(pixel), Mask(false)));
    } else if constexpr (kStage == kBatchedSteps) {
      const Mask clear = batched_steps(pixel);
      const Int stage = choose_stage(pixel, reference_sum(pixel), Mask(false));
      return after_work(
          pixel, clear,
          select(!clear && stage == Int(+kBatchedSteps), Int(+kRescaledSteps), stage));
    } else if constexpr (kStage == kRescaledSteps) {
      const Run run = rescaled_steps(pixel);
      return after_work(pixel, run.moved, choose_stage(pixel, reference_sum(pixel), run.blocked));
    } else if constexpr (kStage == kBareSteps) {
      const Run run = bare_steps(pixel, watch);
      return after_work(pixel, run.moved, select(run.blocked, Int(+kWideCycle), Int(+kBareSteps)));
    } else {
      return wide_cycle(pixel, watch);
    }
  }

  // Where a pixel that stopped at the limit goes on.
  HADAL_FN static Int next_stage(const Pixel& /*pixel*/) { return Int(+kWideCycle); }

  [[nodiscard]] HADAL_FN Escape<Lanes> escape(const Pixel& pixel) const {
    Escape<Lanes> last = {{leading(pixel.place.delta.mantissa), pixel.place.delta.exponent},
                          pixel.last_step.inverse_log_degree,
                          pixel.last_step.norm_before,
                          {}};
    if constexpr (kDerivative) last.gradient = outward_slope(pixel.place.delta, pixel.derivative);
    return last;
  }

 private:
  static constexpr int32_t kNowhere = Orbits<Number>::kNowhere;

  struct Run {
    Mask moved;
    // Stopped before a cycle that only a wide one can take.
    Mask blocked;
  };

  [[nodiscard]] HADAL_FN Formula formula() const { return Formula(job.program); }
  [[nodiscard]] HADAL_FN int32_t lines() const { return job.program.lines.size; }
  [[nodiscard]] HADAL_FN int32_t rows_per_cycle() const {
    return lines() * job.orbits.rows_per_step;
  }

  [[nodiscard]] HADAL_FN Int critical_cycle(int32_t line, int32_t critical) const {
    return Int(job.orbits.critical_cycles[line * formula().critical_points() + critical]);
  }

  HADAL_FN static Int slope_exponent(const Pixel& pixel) {
    if constexpr (kDerivative) return pixel.derivative.exponent;
    return Int(0);
  }

  // Drops the exponent wherever the plain value is well in range.
  HADAL_FN static Scaled rescaled(const Scaled& delta) {
    return select(delta.exponent > Int(-kDrift / 2), Scaled{plain(delta), Int(0)}, delta);
  }

  // The pixel's z, or NaN on a wide row.
  [[nodiscard]] HADAL_FN Complex<Real> reference_sum(const Pixel& pixel) const {
    return Lanes::cursor(job.orbits.rows, pixel.place.cycle, rows_per_cycle())(0) +
           plain(pixel.place.delta);
  }

  [[nodiscard]] HADAL_FN Mask is_aligned(const Int& cycle) const {
    return (cycle & Int(job.blas.unaligned_bits)) == Int(0);
  }

  HADAL_FN static Mask in_range(const Word& least_norm, const Word& greatest_norm) {
    constexpr auto kHighestNorm = power_of_two<WordOf<Number>>(2 * kDrift);
    return least_norm > Word(1 / kHighestNorm) && greatest_norm < Word(kHighestNorm);
  }

  [[nodiscard]] HADAL_FN Mask clears_fold(const Pixel& pixel) const {
    const Scaled& delta = pixel.place.delta;
    return magnitude(leading(delta.mantissa.im)) >=
           shifted(magnitude(leading(pixel.offset.im)),
                   Int(job.view.parameter_exponent + kFoldMarginBits) - delta.exponent);
  }

  // The quickest stage that can take a pixel at z, which drops its reference if that is kBareSteps.
  HADAL_FN Int choose_stage(Pixel& pixel, const Complex<Real>& z, const Mask& blocked) const {
    Place& place = pixel.place;
    // A delta this large soon needs a rebase.
    constexpr auto kRebaseSoonShare = power_of_two<WordOf<Number>>(-12);
    const Word z_norm = norm(z);
    const Word delta_norm = norm(plain(place.delta));
    const Mask seeks_bla = !is_aligned(place.cycle) && delta_norm < z_norm * Word(job.blas.share);
    const Mask may_batch = delta_norm < z_norm * Word(kRebaseSoonShare) && !seeks_bla;
    Int stage = select(blocked || !(z_norm > Word(0)), Int(+kWideCycle),
                       select(may_batch, Int(+kBatchedSteps), Int(+kRescaledSteps)));
    if (job.blas.blas.size > 0) {
      Mask holds = place.can_take_bla(job);
      if (job.blas.any_on_fold) holds = holds && clears_fold(pixel);
      stage = select(holds, Int(+kBla), stage);
    }
    const Mask bare = delta_norm >= z_norm * Word(job.orbits.bare_share) &&
                      z_norm >= Word(job.orbits.critical_norm);
    place = {select(bare, Scaled{z, Int(0)}, place.delta),
             select(bare, Int(+kNowhere), place.cycle)};
    return select(bare, Int(+kBareSteps), stage);
  }

  HADAL_FN Int after_work(Pixel& pixel, const Mask& moved, const Int& stage) const {
    if constexpr (kDerivative)
      pixel.derivative = in_units_above_offset(pixel.derivative, job.view.parameter_exponent);
    return finish_stage<Lanes>(pixel, job.view, kEffortPerStage, moved, stage);
  }

  HADAL_FN void apply_bla(Pixel& pixel) const {
    using Row = Bla<Number>;
    Place& place = pixel.place;
    const auto bla = place.longest_bla(job);
    LinearMap<Real> by_delta = bla.get(&Row::by_delta);
    if (job.blas.any_on_fold) {
      by_delta.up.im =
          select(bla.get(&Row::on_fold) > Int(0),
                 times_sign_of(by_delta.up.im, place.delta.mantissa.im), by_delta.up.im);
    }
    const LinearMap<Real> by_offset = bla.get(&Row::by_offset);
    const Int delta_exponent = bla.get(&Row::delta_exponent);
    const Int offset_exponent = bla.get(&Row::offset_exponent);
    place.delta =
        rescaled(normalised(by_delta(place.delta.mantissa), place.delta.exponent + delta_exponent) +
                 Scaled{by_offset(pixel.offset), offset_exponent});
    if constexpr (kDerivative) {
      const LinearMap<Real> offset_slope = map_cast<Real>(parameter_steps);
      pixel.derivative =
          Slope{by_delta * pixel.derivative.mantissa, pixel.derivative.exponent + delta_exponent} +
          Slope{by_offset * offset_slope, offset_exponent};
    }
    place.cycle = place.cycle + bla.get(&Row::cycles);
    pixel.count = pixel.count + bla.get(&Row::steps);
  }

  // Lanes run on past whatever stops them, while the pixel keeps its last good cycle. That keeps
  // the tests out of the chain of operations that each step must wait for.
  template <class Jet>
  HADAL_FN static void keep_where(const Mask& good, Pixel& pixel, const Complex<Real>& delta,
                                  const Jet& jet) {
    pixel.place.delta.mantissa = select(good, delta, pixel.place.delta.mantissa);
    if constexpr (kDerivative)
      pixel.derivative.mantissa = select(good, jet.slope, pixel.derivative.mantissa);
  }

  // It takes whole blocks, so a pixel that could start a BLA still can. A wide row's NaN and an
  // overflow both last to the end.
  HADAL_FN Mask batched_steps(Pixel& pixel) const {
    using Arithmetic = RescaledArithmetic<Lanes, kDerivative>;
    Arithmetic arithmetic(job.view, parameter_steps, pixel.offset, slope_exponent(pixel),
                          pixel.place.delta.exponent);
    arithmetic.rows = Lanes::cursor(job.orbits.rows, pixel.place.cycle, rows_per_cycle());
    typename Arithmetic::Jet jet = {{}, pixel.place.delta.mantissa, {}};
    if constexpr (kDerivative) jet.slope = pixel.derivative.mantissa;
    const int32_t cycles = kernels::max_of(kRescaledRun / lines() & ~job.blas.unaligned_bits, 1);
    const Word rebase_scale =
        leading(arithmetic.scale * arithmetic.scale) * Word(job.orbits.rebase_ratio);

    Word size;
    Word z_norm;
    Word least_size(1);
    // Negative once the pixel is past the radius, or near enough to a critical point to rebase.
    Word least_margin(0);
    for (int32_t steps_left = cycles * lines(), line = 0;; --steps_left) {
      jet.z = arithmetic.row(0);
      size = norm(jet.delta);
      z_norm = norm(arithmetic.pixel(jet));
      Word margin = Word(job.view.escape_norm) - z_norm;
      HADAL_GPU_UNROLL(1)
      for (int32_t critical = 0; critical < formula().critical_points(); ++critical) {
        const Word near_norm = norm(formula().from_critical_point(arithmetic, critical, jet.z) +
                                    arithmetic.actual(jet.delta));
        margin = min_of(margin, neg_mul_add(size, rebase_scale, near_norm));
      }
      least_margin = min_of(least_margin, margin);
      least_size = min_of(least_size, size);
      if (steps_left == 0) break;
      formula().step(line, arithmetic, jet);
      arithmetic.first_row += job.orbits.rows_per_step;
      line = line + 1 == lines() ? 0 : line + 1;
    }
    const Mask clear = least_margin >= Word(0) && z_norm >= Word(0) && in_range(least_size, size);
    keep_where(clear, pixel, jet.delta, jet);
    pixel.place.cycle = pixel.place.cycle + select(clear, Int(cycles), Int(0));
    pixel.count = pixel.count + Count(select(clear, Int(cycles * lines()), Int(0)));
    return clear;
  }

  HADAL_FN Run rescaled_steps(Pixel& pixel) const {
    using Arithmetic = RescaledArithmetic<Lanes, kDerivative>;
    Arithmetic arithmetic(job.view, parameter_steps, pixel.offset, slope_exponent(pixel),
                          pixel.place.delta.exponent);
    // Only an unscaled lane can rebase here, and only with enough digits left.
    const Word least_share = select(pixel.place.delta.exponent == Int(0),
                                    Word(job.view.cancelled_norm), Word(job.orbits.rebase_ratio));
    Int cycle = pixel.place.cycle;
    arithmetic.rows = Lanes::cursor(job.orbits.rows, cycle, rows_per_cycle());
    typename Arithmetic::Jet jet = {{}, pixel.place.delta.mantissa, {}};
    if constexpr (kDerivative) jet.slope = pixel.derivative.mantissa;

    Int steps(0);
    Mask moving(true);
    Mask good(true);
    Mask blocked(false);
    for (int32_t step = 0, line = 0;; ++step) {
      jet.z = arithmetic.row(0);
      const Complex<Real> delta = arithmetic.actual(jet.delta);
      const Word delta_norm = norm(delta);
      const Word z_norm = norm(jet.z + delta);
      const Word size = norm(jet.delta);
      good = good && z_norm <= Word(job.view.escape_norm) && in_range(size, size);

      Mask rebased(false);
      Word least = delta_norm * Word(job.orbits.rebase_ratio);
      HADAL_GPU_UNROLL(1)
      for (int32_t critical = 0; critical < formula().critical_points(); ++critical) {
        const Complex<Real> near =
            formula().from_critical_point(arithmetic, critical, jet.z) + delta;
        const Word near_norm = norm(near);
        const Mask nearer = near_norm < least && good;
        if (!any(nearer)) continue;
        least = select(nearer, near_norm, least);
        jet.delta = select(nearer, near, jet.delta);
        cycle = select(nearer, critical_cycle(line, critical), cycle);
        rebased = rebased || nearer;
      }
      if (any(rebased)) {
        good = good && least >= delta_norm * least_share;
        arithmetic.rows = Lanes::cursor(job.orbits.rows, cycle, rows_per_cycle());
        arithmetic.first_row = line * job.orbits.rows_per_step;
        jet.z = arithmetic.row(0);
      }

      if (line == 0 && step > 0) {
        blocked = blocked || (moving && !good);
        moving = moving && good;
        keep_where(moving, pixel, jet.delta, jet);
        steps = select(moving, Int(step), steps);
        pixel.place.cycle = select(moving, cycle, pixel.place.cycle);
        const Mask may_take_bla = is_aligned(cycle) && delta_norm < z_norm * Word(job.blas.share);
        good = moving = moving && !may_take_bla;
        if (step >= kRescaledRun || !any(moving)) break;
      }
      formula().step(line, arithmetic, jet);
      arithmetic.first_row += job.orbits.rows_per_step;
      line = line + 1 == lines() ? 0 : line + 1;
      if (line == 0) cycle = cycle + Int(1);
    }
    pixel.count = pixel.count + Count(steps);
    return {steps > Int(0), blocked};
  }

  template <class Watch>
  HADAL_FN Run bare_steps(Pixel& pixel, Watch& watch) const {
    HADAL_SLOW_ASSERT(
        !any(!(pixel.place.cycle == Int(+kNowhere) && pixel.place.delta.exponent == Int(0))));
    using Arithmetic = DirectArithmetic<Lanes, kDerivative>;
    const Arithmetic arithmetic(job.view, parameter_steps, pixel.offset, slope_exponent(pixel));
    typename Arithmetic::Jet jet = {pixel.place.delta.mantissa, {}, {}};
    if constexpr (kDerivative) jet.slope = pixel.derivative.mantissa;

    Int steps(0);
    Mask good(true);
    for (int32_t step = 0, line = 0;; ++step) {
      watch(good, Int(step), jet.z);
      good = good && norm(jet.z) <= Word(job.view.escape_norm);
      if (job.orbits.critical_norm > 0) {
        HADAL_GPU_UNROLL(1)
        for (int32_t critical = 0; critical < formula().critical_points(); ++critical)
          good = good && norm(formula().from_critical_point(arithmetic, critical, jet.z)) >=
                             Word(job.orbits.critical_norm);
      }
      if (line == 0 && step > 0) {
        keep_where(good, pixel, jet.z, jet);
        steps = select(good, Int(step), steps);
        if (step >= kBareRun || !any(good)) break;
      }
      formula().step(line, arithmetic, jet);
      line = line + 1 == lines() ? 0 : line + 1;
    }
    pixel.count = pixel.count + Count(steps);
    return {steps > Int(0), !good};
  }

  struct Arrival {
    Mask outside;
    Mask is_last;
  };

  // On a wide row, escape is the sign of (|Z|^2 - R^2) + Re(conj(2Z + delta) delta), which sees a
  // delta that Z + delta drops.
  template <class Arithmetic>
  [[nodiscard]] HADAL_FN Arrival arrive(const Arithmetic& arithmetic,
                                        const typename Arithmetic::Jet& jet,
                                        const Word& z_norm) const {
    using Row = WideRow<Number>;
    const Mask outside = !(z_norm <= Word(job.view.escape_norm));
    const Int wide_index = arithmetic.wide_indices(arithmetic.first_row);
    const Mask is_wide = wide_index > Int(0);
    if (!any(is_wide)) return {outside, is_wide};
    const auto wide_rows = Lanes::rows_at(job.orbits.wide_rows, wide_index);
    const Scaled sum = twice(jet.z) + jet.delta;
    const auto past =
        normalised((conjugate(sum.mantissa) * jet.delta.mantissa).re,
                   sum.exponent + jet.delta.exponent) +
        Wide<Real, Int>{wide_rows.get(&Row::margin), wide_rows.get(&Row::margin_exponent)};
    return {(is_wide && !(leading(past.mantissa) <= Word(0))) || (!is_wide && outside),
            wide_rows.get(&Row::is_last) > Int(0)};
  }

  // Rebasing: moves to the nearest critical point's orbit if that is near enough, or if `forced`.
  // Returns the glitches, where that has cancelled too many digits.
  template <class Arithmetic>
  HADAL_FN Mask rebase(const Arithmetic& arithmetic, int32_t line, Mask forced,
                       typename Arithmetic::Jet& jet, Int& cycle) const {
    const Scaled delta = jet.delta;
    Word ratio(job.orbits.rebase_ratio);
    HADAL_GPU_UNROLL(1)
    for (int32_t critical = 0; critical < formula().critical_points(); ++critical) {
      const Scaled near = formula().from_critical_point(arithmetic, critical, jet.z) + delta;
      const Mask nearer =
          forced || norm(in_units_of(near, jet.delta.exponent)) < norm(jet.delta.mantissa) * ratio;
      ratio = select(nearer, Word(1), ratio);
      jet.delta = select(nearer, near, jet.delta);
      cycle = select(nearer, critical_cycle(line, critical), cycle);
      forced = Mask(false);
    }
    return norm(in_units_of(jet.delta, delta.exponent)) <
           norm(delta.mantissa) * Word(job.view.cancelled_norm);
  }

  template <class Watch>
  HADAL_FN Int wide_cycle(Pixel& pixel, Watch& watch) const {
    using Arithmetic = WideArithmetic<Lanes, kDerivative>;
    Arithmetic arithmetic(job, parameter_steps, pixel.offset);
    typename Arithmetic::Jet jet = {{}, normalised(pixel.place.delta), {}};
    if constexpr (kDerivative) jet.slope = pixel.derivative;
    Int cycle = pixel.place.cycle;
    Scaled z = jet.delta;
    Word norm_before(0);
    Word inverse_log_degree(0);
    Int steps(0);
    Mask moving(true);
    Mask glitched(false);
    // Each point is visited twice: to arrive, and, wherever that has put it, to step.
    HADAL_GPU_UNROLL(1)
    for (int32_t visit = 0;; ++visit) {
      const int32_t line = visit == 2 * lines() ? 0 : visit / 2;
      if (visit == 2 * lines()) cycle = cycle + Int(1);
      arithmetic.move_to(cycle, rows_per_cycle(), line * job.orbits.rows_per_step);
      jet.z = arithmetic.row(0);
      if (visit % 2 == 1) {
        formula().step(line, arithmetic, jet);
        steps = Lanes::count_where(moving, steps);
        continue;
      }
      z = arithmetic.pixel(jet);
      watch(moving, steps, z);
      const Word z_norm = norm(plain(z));
      const Arrival arrival = arrive(arithmetic, jet, z_norm);
      pixel.place.delta = select(moving, z, pixel.place.delta);
      if constexpr (kDerivative) pixel.derivative = select(moving, jet.slope, pixel.derivative);
      const Line& last_line = job.program.lines[(line == 0 ? lines() : line) - 1];
      inverse_log_degree = select(moving, Word(last_line.inverse_log_degree), inverse_log_degree);
      moving = moving && !arrival.outside;
      norm_before = select(moving, z_norm, norm_before);
      glitched = (rebase(arithmetic, line, arrival.is_last, jet, cycle) && moving) || glitched;
      // Leaving here alone, one lane holds no second copy of the pixel while it steps.
      if (visit == 2 * lines() || !any(moving)) break;
    }
    pixel.count = pixel.count + Count(steps);
    pixel.last_step = {norm_before, inverse_log_degree};
    const Scaled escaped = pixel.place.delta;
    pixel.place = {rescaled(jet.delta), cycle};
    const Int stage = after_work(pixel, moving, choose_stage(pixel, plain(z), Mask(false)));
    pixel.place.delta = select(moving, pixel.place.delta, escaped);
    return select(glitched, Int(+kGlitched), select(moving, stage, Int(+kEscaped)));
  }
};

}  // namespace hadal::kernels
