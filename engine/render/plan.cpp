#include "engine/render/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/render/job_tables.hpp"
#include "engine/render/place.hpp"
#include "engine/scene/options.hpp"

namespace hadal::engine {
namespace {

// Roundings add up over an orbit to about this many times the largest one.
constexpr double kRoundingsPerOrbit = 16;
// The survey moves c by two to four times its real rounding, but sees only a few points.
constexpr double kNudgeMargin = 2;
// A trial of the real kernel on those points exaggerates nothing, so all of its margin is here.
constexpr double kTrialMargin = 16;
// Past this a picture is visibly blocky, and even a forced float is refused.
constexpr double kCoarsestFloatShift = 1;
// |z|^2 one step past the radius must fit a float.
constexpr double kLargestFloatStep = 1e18;
// Below this, no jump pays for itself.
constexpr int64_t kLadderWorthUsing = 256;

// Loading the driver, making a context and pinning buffers.
constexpr double kGpuStartSeconds = 0.3;
// A bare step is four operations, and divergence leaves about a third of the peak.
constexpr double kGpuOperationsPerStep = 12;
// A float pair's step is about 50 float operations to double's 4, so it wins from this ratio up.
constexpr int kSlowDouble = 16;
constexpr int kOldestArchitecture = 75;

double farthest_value(const perturbation::Viewport& viewport) {
  using perturbation::absolute;
  return std::max(absolute(viewport.rounded_centre()), absolute(viewport.rounded_start())) +
         plain(viewport.reach());
}

// The least spacing at which direct iteration moves no pixel by more than `shift`. An orbit's
// values are of order 1 wherever the view is, and a critical point may raise the spacing to a
// power.
double finest_direct_spacing(const perturbation::Viewport& viewport, Precision precision,
                             double shift) {
  const double rounding =
      std::ldexp(std::max(farthest_value(viewport), 0.5), -digits_of(precision));
  return std::pow(kRoundingsPerOrbit * rounding / shift, 1.0 / viewport.crowding());
}

// How far direct iteration may move a pixel.
double direct_shift(const perturbation::Viewport& viewport, Precision precision) {
  return std::pow(finest_direct_spacing(viewport, precision, 1) / plain(viewport.least_spacing()),
                  viewport.crowding());
}

// The perturbation kernel takes the step past the radius with an exponent of its own.
bool fits_float_range(const Scene& scene) {
  const perturbation::Viewport viewport = viewport_of(scene);
  return std::pow(scene.escape_radius, has_ladder(scene) ? viewport.formula.degree() : 2) +
             farthest_value(viewport) <=
         1.5 * kLargestFloatStep;
}

double allowed_shift(Precision precision) {
  return precision == Precision::kFloat ? kCoarsestFloatShift : kPromisedShift;
}

void refuse_without_reference(const Scene& scene, bool allow_unresolved) {
  if (scene.method == Method::kExact &&
      (scene.precision != Precision::kAuto ||
       (scene.backend != Backend::kAuto && scene.backend != Backend::kCpu))) {
    throw InputError(
        "the exact method runs in MPFR on the CPU, so it takes no precision and no GPU");
  }
  const Precision precision =
      scene.precision == Precision::kAuto ? Precision::kDouble : scene.precision;
  if (precision != Precision::kDouble && !fits_float_range(scene)) {
    throw InputError(fmt::format(
        "{} would overflow: it takes an escape radius up to {:.3g} and a view within 1e17 of 0",
        name_of(precision),
        std::pow(kLargestFloatStep, has_ladder(scene) ? 1.0 / formula_of(scene).degree() : 0.5)));
  }
  if (!allow_unresolved && scene.method == Method::kDirect &&
      direct_shift(viewport_of(scene), precision) > allowed_shift(precision)) {
    const perturbation::Viewport viewport = viewport_of(scene);
    const double deepest =
        plain(perturbation::rounded_decimal(scene.zoom) * viewport.least_spacing()) /
        finest_direct_spacing(viewport, precision, allowed_shift(precision));
    throw InputError(
        fmt::format("direct iteration in {} cannot resolve this view: at this place and size its "
                    "digits give out at a zoom of {:.0e}; use the series method",
                    name_of(precision), deepest));
  }
}

kernels::Devices chosen_gpus(const Scene& scene, const Evidence& evidence) {
  const kernels::Devices all = evidence.find_gpus();
  kernels::Devices chosen;
  for (const int number : scene.devices) {
    if (number < 0 || number >= std::ssize(all))
      throw InputError(fmt::format("devices: there is no GPU {}; they are numbered 0 to {}", number,
                                   all.size() - 1));
    chosen.push_back(all[number]);
  }
  if (scene.devices.empty()) chosen = all;
  const auto too_old = [](const auto& device) {
    return device->info().architecture > 0 && device->info().architecture < kOldestArchitecture;
  };
  const auto old = std::ranges::find_if(chosen, too_old);
  if (old != chosen.end() && (!scene.devices.empty() || std::ranges::all_of(chosen, too_old))) {
    throw kernels::DeviceError(
        fmt::format("{} is too old: Hadal needs compute capability 7.5", (*old)->info().name));
  }
  std::erase_if(chosen, too_old);
  return chosen;
}

class Planner {
 public:
  Planner(const Scene& scene, const Evidence& evidence, bool allow_unresolved)
      : scene_(scene),
        evidence_(evidence),
        viewport_(viewport_of(scene)),
        allow_unresolved_(allow_unresolved) {}

  Plan plan() {
    if (scene_.method == Method::kExact)
      return {Method::kExact, Precision::kDouble, Backend::kCpu, {}};
    if (scene_.backend == Backend::kCuda || scene_.backend == Backend::kCudaOnHost)
      return gpu_plan(chosen_gpus(scene_, evidence_));
    Plan on_cpu =
        plan_in(scene_.precision == Precision::kAuto ? Precision::kDouble : scene_.precision);
    if (scene_.backend == Backend::kCpu) return on_cpu;

    const double steps = evidence_.steps_per_pixel(on_cpu.method) * scene_.width * scene_.height;
    const double cpu_seconds = steps / evidence_.cpu_steps_per_second;
    if (cpu_seconds < kGpuStartSeconds) return on_cpu;
    try {
      Plan on_gpu = gpu_plan(chosen_gpus(scene_, evidence_));
      return kGpuStartSeconds + steps / steps_per_second(on_gpu) < cpu_seconds ? on_gpu : on_cpu;
    } catch (const kernels::DeviceError&) {
      return on_cpu;
    }
  }

 private:
  static double steps_per_second(const Plan& plan) {
    double rate = 0;
    for (const auto& device : plan.devices) {
      const int slowdown =
          plan.precision == Precision::kDouble ? device->info().double_slowdown : kSlowDouble;
      rate += device->info().float_rate / (plan.precision == Precision::kFloat ? 1 : slowdown);
    }
    return rate / kGpuOperationsPerStep;
  }

  Plan gpu_plan(kernels::Devices devices) {
    Precision precision = scene_.precision;
    if (precision == Precision::kAuto) {
      const bool slow_double = std::ranges::all_of(devices, [](const auto& device) {
        return device->info().double_slowdown >= kSlowDouble;
      });
      const Method quickest = scene_.method == Method::kAuto ? Method::kSeries : scene_.method;
      const bool pair_will_do = slow_double && fits_float_range(scene_) &&
                                shift_of(quickest, Precision::kFloatPair) <= kPromisedShift;
      precision = pair_will_do ? Precision::kFloatPair : Precision::kDouble;
    }
    Plan plan = plan_in(precision);
    plan.backend = scene_.backend == Backend::kCudaOnHost ? Backend::kCudaOnHost : Backend::kCuda;
    plan.devices = std::move(devices);
    return plan;
  }

  Plan plan_in(Precision precision) {
    const Method method =
        scene_.method == Method::kAuto ? quickest_method(precision) : scene_.method;
    const double shift = shift_of(method, precision);
    if (!allow_unresolved_ && shift > allowed_shift(precision)) {
      throw InputError(
          fmt::format("the {} method in {} cannot resolve this view: rounding would move the "
                      "picture by about {:.2g} pixels; leave the method or the precision at auto",
                      name_of(method), name_of(precision), shift));
    }
    return {method, precision, Backend::kCpu, {}, std::max(shift, kPromisedShift)};
  }

  Method quickest_method(Precision precision) {
    if (direct_shift(viewport_, precision) <= kPromisedShift &&
        evidence_.longest_rung() < kLadderWorthUsing)
      return Method::kDirect;
    return shift_of(Method::kSeries, precision) <= allowed_shift(precision) ? Method::kSeries
                                                                            : Method::kPerturbation;
  }

  // How far a method may move a pixel.
  double shift_of(Method method, Precision precision) {
    if (method == Method::kDirect) return direct_shift(viewport_, precision);
    const double offset_shift =
        kRoundingsPerOrbit *
        std::ldexp(viewport_.radius() * viewport_.skew(), -digits_of(precision));
    const bool in_double = precision == Precision::kDouble;
    if (method == Method::kSeries && (in_double || has_ladder(scene_)))
      return offset_shift + kNudgeMargin * evidence_.nudged_shift(precision);
    if (in_double) return offset_shift;
    const auto tried = [&] {
      return offset_shift + kTrialMargin * evidence_.trial_shift(method, precision);
    };
    if (method == Method::kSeries) return tried();
    // A reference that lingers at one point is rounded the same way at every step.
    const double worst =
        offset_shift * (1 + static_cast<double>(evidence_.latest_escape()) / kRoundingsPerOrbit);
    return worst <= kPromisedShift ? worst : std::min(worst, tried());
  }

  const Scene& scene_;
  const Evidence& evidence_;
  perturbation::Viewport viewport_;
  bool allow_unresolved_;
};

}  // namespace

Method survey_method(const Scene& scene) {
  const bool shallow = direct_shift(viewport_of(scene), Precision::kDouble) <= kPromisedShift;
  return shallow && !has_ladder(scene) ? Method::kDirect : Method::kSeries;
}

Plan make_plan(const Scene& scene, const Evidence& evidence, bool allow_unresolved) {
  refuse_without_reference(scene, allow_unresolved);
  return Planner(scene, evidence, allow_unresolved).plan();
}

}  // namespace hadal::engine
