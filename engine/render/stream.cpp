#include "engine/render/stream.hpp"

#include <tbb/concurrent_queue.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <optional>

#include "engine/render/pixel_clock.hpp"

namespace hadal::engine {
namespace {

// Bands in flight hold at most this many pixels, 24 bytes each, unless two bands are more.
constexpr int64_t kMostPixelsInFlight = int64_t{1} << 23;
// Enough that a slow band does not hold up the ones behind it.
constexpr int64_t kBandsPerThread = 4;
// A GPU's band is encoded in strips of about this size, in parallel.
constexpr int64_t kStripPixels = 1 << 16;

using Writes = std::vector<std::function<void()>>;

int32_t rows_holding(int64_t pixels, int32_t width) {
  return static_cast<int32_t>(std::max<int64_t>(1, pixels / width / kBandRowMultiple) *
                              kBandRowMultiple);
}

class BandStream {
 public:
  BandStream(Frame& frame, std::span<const std::unique_ptr<BandSink>> sinks,
             const Reporter& reporter)
      : frame_(frame),
        sinks_(sinks),
        reporter_(reporter),
        width_(frame.scene().width),
        height_(frame.scene().height),
        band_rows_(std::min(height_, rows_holding(frame.source().band_pixels(), width_))),
        clock_(frame.plan().backend != Backend::kCuda) {}

  double run() {
    const int64_t bands =
        std::clamp<int64_t>(kMostPixelsInFlight / (int64_t{band_rows_} * width_), 2,
                            kBandsPerThread * tbb::this_task_arena::max_concurrency());
    int32_t next_row = 0;
    const auto deal = [&](tbb::flow_control& flow) {
      if (next_row >= height_) flow.stop();
      return std::exchange(next_row, next_row + band_rows_);
    };
    const auto write = [&](const Writes& writes) {
      clock_.encoding([&] {
        for (const auto& write_strip : writes) write_strip();
      });
    };
    reporter_.progress(Phase::kPixels, 0);
    tbb::parallel_pipeline(
        bands, tbb::make_filter<void, int32_t>(tbb::filter_mode::serial_in_order, deal) &
                   tbb::make_filter<int32_t, Writes>(tbb::filter_mode::parallel,
                                                     [&](int32_t row) { return process(row); }) &
                   tbb::make_filter<Writes, void>(tbb::filter_mode::serial_in_order, write));
    return clock_.seconds();
  }

 private:
  Writes process(int32_t first_row) {
    // Fresh memory costs more in page faults than shallow pixels do to compute.
    std::unique_ptr<SampleBuffer> buffer;
    if (!spare_buffers_.try_pop(buffer))
      buffer = std::make_unique<SampleBuffer>(int64_t{band_rows_} * width_, frame_.contents());
    const Band band = {first_row, std::min(band_rows_, height_ - first_row), width_,
                       buffer->samples()};
    // Isolated, so that a thread waiting for this band's tasks does not start on another band.
    Writes writes = tbb::this_task_arena::isolate([&] {
      clock_.computing(
          [&] { frame_.compute(frame_.viewport().rows(band.first_row, band.rows), band.samples); });
      reporter_.progress(Phase::kPixels, static_cast<double>(rows_done_ += band.rows) / height_);
      return encode(band);
    });
    spare_buffers_.push(std::move(buffer));
    return writes;
  }

  Writes encode(const Band& band) {
    const int32_t strip_rows = rows_holding(kStripPixels, width_);
    const size_t strips = (band.rows + strip_rows - 1) / strip_rows;
    Writes writes(strips * sinks_.size());
    tbb::parallel_for(size_t{0}, writes.size(), [&](size_t task) {
      reporter_.throw_if_stopped();
      const int32_t row = static_cast<int32_t>(task / sinks_.size()) * strip_rows;
      const Band strip = {band.first_row + row, std::min(strip_rows, band.rows - row), width_,
                          band.samples.from(int64_t{row} * width_)};
      clock_.encoding([&] { writes[task] = sinks_[task % sinks_.size()]->encode(strip); });
    });
    return writes;
  }

  Frame& frame_;
  std::span<const std::unique_ptr<BandSink>> sinks_;
  const Reporter& reporter_;
  int32_t width_;
  int32_t height_;
  int32_t band_rows_;
  PixelClock clock_;
  std::atomic<int32_t> rows_done_ = 0;
  tbb::concurrent_queue<std::unique_ptr<SampleBuffer>> spare_buffers_;
};

class CopySink final : public BandSink {
 public:
  explicit CopySink(const kernels::Samples& whole) : whole_(whole) {}

  std::function<void()> encode(const Band& band) override {
    copy_samples(band.samples, band.rows * band.width,
                 whole_.from(int64_t{band.first_row} * band.width));
    return [] {};
  }

  void finish() override {}

 private:
  kernels::Samples whole_;
};

}  // namespace

void with_threads(int threads, const std::function<void()>& work) {
  // TBB keeps to the number of cores unless it is allowed more.
  std::optional<tbb::global_control> more_than_cores;
  if (threads > tbb::info::default_concurrency())
    more_than_cores.emplace(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads > 0 ? threads : +tbb::task_arena::automatic).execute(work);
}

Stats stream_frame(Frame& frame, std::span<const std::unique_ptr<BandSink>> sinks,
                   const Reporter& reporter, double setup_seconds) {
  const double pixel_seconds = BandStream(frame, sinks, reporter).run();
  for (const auto& sink : sinks) sink->finish();
  Stats stats = frame.stats();
  stats.pixel_seconds = pixel_seconds;
  stats.compute_seconds = setup_seconds + pixel_seconds;
  return stats;
}

Field iterate_field(const Scene& scene, Control* control, const Overrides& overrides) {
  const Stopwatch stopwatch;
  Reporter reporter(control);
  SampleBuffer whole(int64_t{scene.width} * scene.height, contents_of(scene.channels));
  Stats stats;
  with_threads(scene.threads, [&] {
    Frame frame(scene, {contents_of(scene.channels)}, reporter, overrides);
    const std::unique_ptr<BandSink> sink = std::make_unique<CopySink>(whole.samples());
    stats = stream_frame(frame, {&sink, 1}, reporter, stopwatch.seconds());
  });
  for (int64_t& count : whole.count) count = std::max<int64_t>(count, -1);
  return {scene.width,
          scene.height,
          std::move(whole.count),
          std::move(whole.fraction),
          std::move(whole.phase),
          std::move(whole.distance_x),
          std::move(whole.distance_y),
          stats};
}

}  // namespace hadal::engine
