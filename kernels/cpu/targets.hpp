// The instruction sets that this processor can run the kernels on.
#pragma once

#include <atomic>
#include <string_view>
#include <vector>

#include "kernels/cpu/entry_points.hpp"

namespace hadal::kernels {

struct CpuTarget {
  std::string_view name;
  int double_lanes;
  EntryPoint* entry;
  PeakLoop* multiply_add;

  // Computes `pixels` on the calling thread, or returns early once `stop` is set. Float pairs have
  // nothing to gain on a CPU, and run one at a time on every target.
  void run(const AnyJob& job, const Pixels& pixels, const Samples& samples,
           const std::atomic<bool>& stop) const;
};

// Fastest first. The last is "scalar", which runs anywhere.
std::vector<CpuTarget> cpu_targets();

}  // namespace hadal::kernels
