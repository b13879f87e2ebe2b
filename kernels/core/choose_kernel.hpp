// The one list of kernels. Every back end instantiates the core through it.
#pragma once

#include "kernels/core/perturbation_kernel.hpp"
#include "kernels/core/series_kernel.hpp"
#include "kernels/formulas/mandelbrot.hpp"

namespace hadal::kernels {

// Calls `use` with the kernel that runs `job` on these lanes.
template <class Lanes, class Use>
auto with_kernel(const Job<typename Lanes::Number>& job, bool derivative, Use use) {
  if (job.orbit.points.size > 0) {
    return derivative ? use(PerturbationKernel<Mandelbrot, Lanes, true>{job})
                      : use(PerturbationKernel<Mandelbrot, Lanes, false>{job});
  }
  return derivative ? use(SeriesKernel<Mandelbrot, Lanes, true>{job})
                    : use(SeriesKernel<Mandelbrot, Lanes, false>{job});
}

}  // namespace hadal::kernels
