// The one place that chooses a method, a number type and a back end.
#pragma once

#include <functional>

#include "engine/render/accuracy.hpp"
#include "hadal/scene.hpp"
#include "kernels/gpu/device.hpp"

namespace hadal::engine {

// Nothing in it is kAuto.
struct Plan {
  Method method;
  Precision precision;
  Backend backend;
  kernels::Devices devices;
  // In pixels: the promise, or float's coarser bound.
  double error_bound = kPromisedShift;
};

// What the planner may ask about the view and the machine. Each costs time, so it asks only as
// needed.
struct Evidence {
  std::function<int64_t()> longest_rung;
  std::function<double(Method)> steps_per_pixel;
  std::function<int64_t()> latest_escape;
  // As measured on the survey's points: with c moved by one rounding, and by the kernel itself.
  std::function<double(Precision)> nudged_shift;
  std::function<double(Method, Precision)> trial_shift;
  // Throws a DeviceError if there are none.
  std::function<kernels::Devices()> find_gpus;
  double cpu_steps_per_second;
};

// What a survey of the scene runs, in double.
Method survey_method(const Scene& scene);

// Throws an InputError if a forced method or precision cannot resolve the view, and a DeviceError
// if a forced back end is missing. Refusals that need no reference come before any is computed.
Plan make_plan(const Scene& scene, const Evidence& evidence, bool allow_unresolved = false);

}  // namespace hadal::engine
