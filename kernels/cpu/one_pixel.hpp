// Runs one pixel on the host.
#pragma once

#include <atomic>

#include "kernels/core/one_lane.hpp"
#include "kernels/cpu/with_fma.hpp"

namespace hadal::kernels {

// Returns the stage that ended the pixel, or a working stage if `stop` was set.
template <class Kernel>
int run_to_end(const Kernel& kernel, typename Kernel::Pixel& pixel, int stage,
               const std::atomic<bool>& stop) {
  // About a millisecond.
  constexpr int kRoundsBetweenChecks = 4096;
  while (stage >= kFirstWorkingStage && !stop) {
    with_fma([&] {
      // A copy can live in registers.
      typename Kernel::Pixel local = pixel;
      stage = run_rounds(kernel, local, stage, kRoundsBetweenChecks);
      pixel = local;
    });
  }
  return stage;
}

}  // namespace hadal::kernels
