// Follows each pixel's difference from the reference orbit, one iteration at a time. It skips
// nothing and assumes little, so it is the cross-check on the series and the cure for its glitches.
#pragma once

#include <type_traits>

#include "kernels/core/stages.hpp"
#include "kernels/tables.hpp"

namespace hadal::kernels {

template <class FormulaType, class LaneType, bool kWithDerivative>
struct PerturbationKernel {
  using Formula = FormulaType;
  using Lanes = LaneType;
  using Number = typename Lanes::Number;
  using Real = typename Lanes::Real;
  using Word = typename Lanes::Word;
  using Int = typename Lanes::Int;
  using Mask = typename Lanes::Mask;
  using Count = typename Lanes::Count;
  using Scaled = Wide<Complex<Real>, Int>;
  static constexpr bool kDerivative = kWithDerivative;
  template <class OtherLanes>
  using On = PerturbationKernel<Formula, OtherLanes, kDerivative>;
  static constexpr bool waits_on_latency(int /*stage*/) { return false; }

  static constexpr int kSprint =
      kFirstWorkingStage;  // Plain steps, tested together and undone if need be.
  static constexpr int kCruise =
      kSprint + 1;  // Steps that may rebase, but leave the exponents alone.
  static constexpr int kFullStep = kCruise + 1;  // One step that handles everything.
  static constexpr int kStages = kFullStep + 1;

  // A cruise gets past whatever stopped a sprint. A sprint changes a mantissa by at most 2^32,
  // which even float has room for beyond kDrift.
  static constexpr int kSprintSteps = 16;
  static constexpr int kCruiseSteps = kSprintSteps;
  // Mantissas drift by up to 2^±kDrift between full steps. A sixth of the exponent range leaves
  // room for a product, and for its norm or its second word.
  static constexpr int kDrift = NumberTraits<Number>::kBias / 6;

  struct Pixel {
    // z less the reference's point. The exponent is 0 when the plain value is well in range.
    Scaled delta;
    Complex<Real> offset;
    [[no_unique_address]] std::conditional_t<kDerivative, Scaled, NoDerivative> derivative;
    Count count;
    Int reference;

    template <class Visitor>
    HADAL_FN void for_each_field(int stage, Visitor& visit) {
      visit(delta);
      visit(count);
      if constexpr (kDerivative) visit(derivative);
      if (stage == kEscaped) return;
      visit(offset);
      visit(reference);
    }
  };

  Job<Number> job;

  HADAL_FN Int start(Pixel& pixel, const Complex<Real>& point) const {
    pixel.delta = {complex_zero<Real>(), Int(+kZeroExponent)};
    pixel.offset = point * Real(job.view.pixel_size);
    if constexpr (kDerivative) pixel.derivative = pixel.delta;
    pixel.count = Count(0);
    pixel.reference = Int(0);
    return Int(+kFullStep);
  }

  template <int kStage>
  HADAL_FN Int advance(Pixel& pixel) const {
    if constexpr (kStage == kSprint) {
      return sprint(pixel);
    } else if constexpr (kStage == kCruise) {
      return cruise(pixel);
    } else {
      return full_step(pixel);
    }
  }

  // An escape rebases, so delta is z itself.
  [[nodiscard]] HADAL_FN Complex<Word> position(const Pixel& pixel) const {
    return leading(pixel.delta.mantissa);
  }

  [[nodiscard]] HADAL_FN Wide<Complex<Word>, Int> derivative(const Pixel& pixel) const {
    return {leading(pixel.derivative.mantissa), pixel.derivative.exponent};
  }

 private:
  struct ReferencePoint {
    Scaled z;
    Mask is_landmark;
    Wide<Real, Int> margin;
  };

  HADAL_FN static Mask in_range(const Word& mantissa_norm) {
    constexpr auto kHighest = power_of_two<WordOf<Number>>(2 * kDrift);
    return mantissa_norm < Word(kHighest) && mantissa_norm > Word(1 / kHighest);
  }

  [[nodiscard]] HADAL_FN Int unless_at_limit(const Pixel& pixel, const Int& stage) const {
    return select(pixel.count >= Count(job.view.limit), Int(+kUnfinished), stage);
  }

  // The reference is read at places known in advance, so no load waits for a test. A landmark's NaN
  // and an escape both last to the end, so only the need to rebase is watched on the way.
  HADAL_FN Int sprint(Pixel& pixel) const {
    const int32_t last_start = job.orbit.points.size - 1 - kSprintSteps;
    if (last_start < 0) return Int(+kCruise);
    const auto reference =
        Lanes::stretch(job.orbit.points, min_of(pixel.reference, Int(last_start)));
    const Int reach(job.view.reach_exponent);
    const Real scale = shifted(Real(1), pixel.delta.exponent);
    const Complex<Real> d = shifted(pixel.offset, reach - pixel.delta.exponent);
    Real dc(0);
    if constexpr (kDerivative)
      dc = shifted(Real(job.view.pixel_size), reach - pixel.derivative.exponent);

    Complex<Real> mantissa = pixel.delta.mantissa;
    auto derivative = pixel.derivative;
    Word least_lead(0);
    for (int step = 0; step < kSprintSteps; ++step) {
      const Complex<Real> from = reference(step);
      const Complex<Real> delta = mantissa * scale;
      const Complex<Real> z = from + delta;
      least_lead = min_of(least_lead, norm(z) - norm(delta));
      if constexpr (kDerivative)
        derivative.mantissa = mul_add(Formula::slope(z), derivative.mantissa, dc);
      mantissa = mul_add(Formula::secant(from, delta), mantissa, d);
    }
    const Complex<Real> delta = mantissa * scale;
    const Word z_norm = norm(reference(kSprintSteps) + delta);
    Mask clear = pixel.reference <= Int(last_start) && least_lead >= Word(0) &&
                 z_norm >= norm(delta) && z_norm <= Word(job.view.escape_norm) &&
                 in_range(norm(mantissa));
    if constexpr (kDerivative) {
      clear = clear && in_range(norm(derivative.mantissa));
      pixel.derivative.mantissa = select(clear, derivative.mantissa, pixel.derivative.mantissa);
    }
    pixel.delta.mantissa = select(clear, mantissa, pixel.delta.mantissa);
    const Int steps = select(clear, Int(+kSprintSteps), Int(0));
    pixel.reference = pixel.reference + steps;
    pixel.count = pixel.count + Count(steps);
    return unless_at_limit(pixel, select(clear, Int(+kSprint), Int(+kCruise)));
  }

  // A lane whose next step needs more than this stays where it is, for a full step to take.
  HADAL_FN Int cruise(Pixel& pixel) const {
    const Int reach(job.view.reach_exponent);
    const Real scale = shifted(Real(1), pixel.delta.exponent);
    const Complex<Real> d = shifted(pixel.offset, reach - pixel.delta.exponent);
    const Mask unscaled = pixel.delta.exponent == Int(0);
    // Only an unscaled lane can rebase here, and only with enough digits left.
    const Word least_ratio = select(unscaled, Word(job.view.cancelled_norm), Word(1));
    Real dc(0);
    if constexpr (kDerivative)
      dc = shifted(Real(job.view.pixel_size), reach - pixel.derivative.exponent);

    Complex<Real>& mantissa = pixel.delta.mantissa;
    Complex<Real> reference = Lanes::look_up(job.orbit.points, pixel.reference);
    Int steps(0);
    Mask moving(true);
    for (int step = 0; step < kCruiseSteps; ++step) {
      const Complex<Real> delta = mantissa * scale;
      const Complex<Real> next = mul_add(Formula::secant(reference, delta), mantissa, d);
      const Complex<Real> next_reference =
          Lanes::look_up(job.orbit.points, pixel.reference + Int(1));
      const Complex<Real> next_delta = next * scale;
      const Complex<Real> z = next_reference + next_delta;
      const Word z_norm = norm(z);
      const Word delta_norm = norm(next_delta);
      moving = z_norm <= Word(job.view.escape_norm) && z_norm >= delta_norm * least_ratio &&
               in_range(norm(next));
      if constexpr (kDerivative) {
        const Complex<Real> slope =
            mul_add(Formula::slope(reference + delta), pixel.derivative.mantissa, dc);
        moving = moving && in_range(norm(slope));
        pixel.derivative.mantissa = select(moving, slope, pixel.derivative.mantissa);
      }
      if (Lanes::all_stopped(moving, step)) break;

      const Mask rebase = moving && z_norm < delta_norm;
      mantissa = select(rebase, z, select(moving, next, mantissa));
      reference = select(rebase, complex_zero<Real>(), select(moving, next_reference, reference));
      pixel.reference = select(rebase, Int(0), Lanes::count_where(moving, pixel.reference));
      steps = Lanes::count_where(moving, steps);
    }
    pixel.count = pixel.count + Count(steps);
    const Mask rebased = pixel.reference < Int(+kCruiseSteps);
    return unless_at_limit(
        pixel, select(moving, select(rebased, Int(+kCruise), Int(+kSprint)), Int(+kFullStep)));
  }

  [[nodiscard]] HADAL_FN ReferencePoint reference_at(const Int& index) const {
    using Row = Landmark<Number>;
    const Complex<Real> point = Lanes::look_up(job.orbit.points, index);
    const Mask is_landmark = !(norm(point) >= Word(0));
    return Lanes::with_rows(
        job.orbit.landmarks, job.orbit.landmark_of_point, index, [&](const auto& rows) {
          return ReferencePoint{normalised(select(is_landmark, rows.get(&Row::mantissa), point),
                                           rows.get(&Row::exponent)),
                                is_landmark,
                                {rows.get(&Row::margin), rows.get(&Row::margin_exponent)}};
        });
  }

  // The sign of (|Z|^2 - R^2) + Re(conj(2Z + delta) delta), which sees a delta that Z + delta
  // drops.
  HADAL_FN static Mask past_margin(const ReferencePoint& reference, const Scaled& delta) {
    const Scaled sum = twice(reference.z) + delta;
    const Wide<Real, Int> growth = {(conjugate(sum.mantissa) * delta.mantissa).re,
                                    sum.exponent + delta.exponent};
    const Int exponent = max_of(growth.exponent, reference.margin.exponent);
    return leading(in_units_of(growth, exponent) + in_units_of(reference.margin, exponent)) >
           Word(0);
  }

  HADAL_FN Int full_step(Pixel& pixel) const {
    const Int reach(job.view.reach_exponent);
    const Scaled from = reference_at(pixel.reference).z;
    Scaled delta = normalised(pixel.delta);
    if constexpr (kDerivative) {
      const Scaled dc = normalised(Complex<Real>{Real(job.view.pixel_size), Real(0)}, reach);
      pixel.derivative = Formula::slope(from + delta) * pixel.derivative + dc;
    }
    delta = Formula::secant(from, delta) * delta + normalised(pixel.offset, reach);
    pixel.reference = pixel.reference + Int(1);
    pixel.count = pixel.count + Count(1);

    const ReferencePoint to = reference_at(pixel.reference);
    const Scaled z = to.z + delta;
    const Mask escaped = (to.is_landmark && past_margin(to, delta)) ||
                         (!to.is_landmark && norm(plain(z)) > Word(job.view.escape_norm));
    const Word z_norm = norm(in_units_of(z, delta.exponent));
    const Word delta_norm = norm(delta.mantissa);
    const Mask rebase =
        escaped || z_norm < delta_norm || pixel.reference == Int(job.orbit.points.size - 1);
    delta = select(rebase, z, delta);
    pixel.reference = select(rebase, Int(0), pixel.reference);
    pixel.delta = select(delta.exponent > Int(-kDrift / 2), Scaled{plain(delta), Int(0)}, delta);

    const Mask cancelled = z_norm < delta_norm * Word(job.view.cancelled_norm);
    return select(cancelled, Int(+kGlitched),
                  select(escaped, Int(+kEscaped), unless_at_limit(pixel, Int(+kSprint))));
  }
};

}  // namespace hadal::kernels
