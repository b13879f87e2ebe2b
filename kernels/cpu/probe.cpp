#include "kernels/cpu/probe.hpp"

#include "kernels/cpu/one_pixel.hpp"

namespace hadal::kernels {

Probe::Probe(const Job<double>& job, std::span<const Point> points)
    : job_(job), pixels_(points.size()), stages_(points.size()) {
  const Kernel kernel = {job_};
  for (size_t index = 0; index < points.size(); ++index)
    stages_[index] = kernel.start(pixels_[index], points[index]);
}

Sample<> Probe::advance(size_t index, int64_t limit, const std::atomic<bool>& stop) {
  Kernel kernel = {job_};
  kernel.job.view.limit = limit;
  Kernel::Pixel& pixel = pixels_[index];
  int& stage = stages_[index];
  if (stage == kUnfinished) stage = kernel.next_stage(pixel);
  stage = run_to_end(kernel, pixel, stage, stop);

  Sample<> sample = {};
  report(kernel, pixel, stage,
         {&sample.count, &sample.fraction, nullptr, &sample.distance.re, &sample.distance.im}, 0);
  return sample;
}

std::vector<Complex<double>> Probe::slow_stretches(const Job<double>& job, Point point,
                                                   size_t most) {
  // Twice the shortest leap, and then a few milliseconds in all.
  constexpr int kFewestSprints = 8;
  constexpr int kMostRounds = 1 << 13;
  const Kernel kernel = {job};
  Kernel::Pixel pixel = {};
  int stage = kernel.start(pixel, point);
  std::vector<Complex<double>> starts;
  Complex<double> start = {};
  int sprints = 0;
  for (int round = 0; round < kMostRounds && starts.size() < most && stage >= kFirstWorkingStage;
       ++round) {
    if (stage == Kernel::kJump || stage == Kernel::kWalk) sprints = 0;
    if (stage == Kernel::kSprint && sprints == 0) start = pixel.z.mantissa;
    if (stage == Kernel::kSprint && ++sprints == kFewestSprints) starts.push_back(start);
    with_fma([&] { stage = run_stage(kernel, pixel, stage); });
  }
  return starts;
}

}  // namespace hadal::kernels
