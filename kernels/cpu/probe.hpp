// A few pixels on the series kernel that keep their state, so that raising the limit continues the
// unfinished ones. It rounds alike on every processor, so what is decided from it is reproducible.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "kernels/core/one_lane.hpp"
#include "kernels/core/series_kernel.hpp"
#include "kernels/formulas/mandelbrot.hpp"
#include "kernels/pixels.hpp"

namespace hadal::kernels {

class Probe {
 public:
  // The job's tables must outlive the probe.
  Probe(const Job<double>& job, std::span<const Point> points);

  // Runs one pixel until it ends or reaches `limit`. Different pixels may run on different threads.
  Sample<> advance(size_t index, int64_t limit, const std::atomic<bool>& stop);

  // Walks, sprints and jumps spent on a pixel so far, in units of about 16 bare steps.
  [[nodiscard]] int64_t effort(size_t index) const { return pixels_[index].effort; }

  // The points at which a fresh pixel sets out on its first few long stretches of bare steps.
  static std::vector<Complex<double>> slow_stretches(const Job<double>& job, Point point,
                                                     size_t most);

 private:
  using Kernel = SeriesKernel<Mandelbrot, OneLane<double>, true>;

  Job<double> job_;
  std::vector<Kernel::Pixel> pixels_;
  std::vector<int> stages_;
};

}  // namespace hadal::kernels
