#include "kernels/cpu/probe.hpp"

#include "kernels/cpu/one_pixel.hpp"

namespace hadal::kernels {

Probe::Probe(const Job<double>& job, std::span<const Point> points) : job_(job), pixels_(points.size()), stages_(points.size()) {
  const Kernel kernel = {job_};
  for (size_t index = 0; index < points.size(); ++index) stages_[index] = kernel.start(pixels_[index], points[index]);
}

Sample<> Probe::advance(size_t index, int64_t limit, const std::atomic<bool>& stop) {
  Kernel kernel = {job_};
  kernel.job.view.limit = limit;
  Kernel::Pixel& pixel = pixels_[index];
  int& stage = stages_[index];
  if (stage == kUnfinished) stage = kernel.next_stage(pixel);
  stage = run_to_end(kernel, pixel, stage, stop);

  Sample<> sample = {};
  report(kernel, pixel, stage, {&sample.count, &sample.fraction, nullptr, &sample.distance.re, &sample.distance.im}, 0);
  return sample;
}

}  // namespace hadal::kernels
