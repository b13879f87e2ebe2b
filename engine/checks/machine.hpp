// What this machine can compute on.
#pragma once

#include <string>
#include <vector>

#include "kernels/cpu/targets.hpp"
#include "kernels/gpu/device.hpp"

namespace hadal::engine {

struct Machine {
  std::string processor;
  int cores;
  std::vector<kernels::CpuTarget> cpu_targets;
  kernels::Devices gpus;
  // Empty if there are some.
  std::string why_no_gpus;
};

Machine this_machine();

// Multiply-adds of double lanes a second on all of the current arena's threads, measured. 0 for the
// scalar target.
double measure_peak_rate(const kernels::CpuTarget& target);

}  // namespace hadal::engine
