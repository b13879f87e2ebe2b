#include "engine/checks/checked_frame.hpp"

#include "engine/render/stopwatch.hpp"
#include "engine/render/stream.hpp"

namespace hadal::engine {

CheckedFrame render_and_check(const Scene& scene, const Truth& truth, Control* control,
                              const Overrides& overrides) {
  const Stopwatch stopwatch;
  Reporter reporter(control);
  Frame frame(scene, {contents_of(scene.channels)}, reporter, overrides);
  std::vector<kernels::Sample<>> found(truth.pixels.size(), kernels::no_escape(kernels::kGlitched));
  const auto sink = sink_calling([&](const Band& band) {
    for (size_t index = 0; index < found.size(); ++index) {
      const int32_t row = truth.pixels[index].y - band.first_row;
      if (row >= 0 && row < band.rows)
        found[index] = load(band.samples, band.index(truth.pixels[index].x, row));
    }
  });
  const Stats stats = stream_frame(frame, {&sink, 1}, reporter, stopwatch.seconds());
  const double steps = overrides.seek_traps ? frame.survey().steps_per_pixel(frame.plan().method) *
                                                  scene.width * scene.height
                                            : stats.total_iterations;
  return {
      stats,
      judge(truth.pixels, found, truth.values, {stats.error_bound, scene.channels}, truth.limit),
      frame.source().kernel_seconds(), frame.has_spirals() ? 0 : steps};
}

}  // namespace hadal::engine
