#include "engine/checks/checked_frame.hpp"

#include "engine/render/stopwatch.hpp"
#include "engine/render/stream.hpp"

namespace hadal::engine {
namespace {

class PickingSink final : public BandSink {
 public:
  PickingSink(std::span<const PixelPosition> pixels, std::span<kernels::Sample<>> found)
      : pixels_(pixels), found_(found) {}

  std::function<void()> encode(const Band& band) override {
    for (size_t index = 0; index < pixels_.size(); ++index) {
      const int64_t row = pixels_[index].y - band.first_row;
      if (row >= 0 && row < band.rows)
        found_[index] = load(band.samples, row * band.width + pixels_[index].x);
    }
    return [] {};
  }

  void finish() override {}

 private:
  std::span<const PixelPosition> pixels_;
  std::span<kernels::Sample<>> found_;
};

}  // namespace

CheckedFrame render_and_check(const Scene& scene, const Truth& truth, Control* control,
                              const Overrides& overrides) {
  const Stopwatch stopwatch;
  Reporter reporter(control);
  Frame frame(scene, {contents_of(scene.channels)}, reporter, overrides);
  std::vector<kernels::Sample<>> found(truth.pixels.size(), kernels::no_escape(kernels::kGlitched));
  const std::unique_ptr<BandSink> sink = std::make_unique<PickingSink>(truth.pixels, found);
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
