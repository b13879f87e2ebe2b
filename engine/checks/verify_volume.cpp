#include "engine/checks/verify_volume.hpp"

#include <tbb/parallel_for.h>

#include "engine/render/stream.hpp"
#include "engine/scene/limits.hpp"
#include "engine/volume/vti_file.hpp"

namespace hadal::engine {

Verdict verify_volume(const std::filesystem::path& path, int threads, const VerifyRequest& request,
                      Control* control) {
  VtiReader reader(path);
  const Volume& volume = reader.volume();
  const int32_t rows = volume.size()[1];
  Scene stacked;
  stacked.width = volume.size()[0];
  stacked.height = rows * volume.size()[2];
  const auto points = sample_pixels(stacked, request.samples, request.seed);
  std::vector<kernels::Sample<>> found;
  found.reserve(points.size());
  for (const PixelPosition& point : points)
    found.push_back(reader.read(point.x, point.y % rows, point.y / rows));

  const Reporter whole(control);
  const Reporter of_points(control, Reporter::kNoProgress);
  std::vector<perturbation::ExactSample> truth(points.size());
  std::atomic<size_t> done = 0;
  with_threads(threads, [&] {
    tbb::parallel_for(size_t{0}, points.size(), [&](size_t index) {
      const PixelPosition in_slice = {points[index].x, points[index].y % rows};
      truth[index] = iterate_exactly(validated(volume.slice(points[index].y / rows)),
                                     {&in_slice, 1}, of_points)
                         .front();
      whole.progress(Phase::kPixels,
                     static_cast<double>(++done) / static_cast<double>(points.size()));
    });
  });
  return judge(points, found, truth,
               {request.shift.value_or(kPromisedShift), {true, true, false, false, false}},
               volume.scene().iterations.value());
}

}  // namespace hadal::engine
