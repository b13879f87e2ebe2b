// The instruction sets that this processor can run the kernels on.
#pragma once

#include <atomic>
#include <string_view>
#include <vector>

#include "kernels/cpu/entry_points.hpp"

namespace hadal::kernels {

// Float pairs have nothing to gain on a CPU, and the perturbation kernel in float too little to be
// worth compiling for each target. They run one pixel at a time.
bool runs_on_vectors(const AnyJob& job);

struct CpuTarget {
  std::string_view name;
  int double_lanes;
  EntryPoint* entry;
  PeakLoop* multiply_add;

  // Computes `pixels` on the calling thread, or returns early once `stop` is set.
  void run(const AnyJob& job, const Pixels& pixels, const Samples& samples,
           const std::atomic<bool>& stop) const;
};

// Fastest first. The last is "scalar", which runs anywhere.
std::vector<CpuTarget> cpu_targets();

}  // namespace hadal::kernels
