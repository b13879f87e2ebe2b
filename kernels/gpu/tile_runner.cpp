#include "kernels/gpu/tile_runner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "kernels/core/choose_kernel.hpp"

namespace hadal::kernels {
namespace {

// Display watchdogs fire at two seconds and Ctrl-C is due in one. This leaves a factor of twenty
// for divergence and other streams, and is still thousands of times the cost of a launch.
constexpr double kLaunchSeconds = 0.05;
// A sprint of z^2 + c, with the derivative.
constexpr double kOperationsPerRound = 1000;
// A float pair's multiply-add is 15 float operations.
constexpr double kFloatPairSlowdown = 15;

// A round's work against z^2 + c's. The perturbation kernel's four stages take about three sprints'
// worth for each operation of a line, or each row of a polynomial's step.
template <class Number>
double formula_weight(const Job<Number>& job) {
  constexpr double kSprintsPerOperation = 3;
  const Program<Number>& program = job.program;
  if (program.lines.size == 0) return 2 * std::log2(job.ladder.power) - 1;
  return kSprintsPerOperation * (program.operations.size + job.orbits.rows_per_step);
}

size_t saved_bytes(const AnyJob& job, bool derivative) {
  const auto size = []<class Kernel>(const Kernel&) { return sizeof(SavedPixel<Kernel>); };
  return std::visit(
      [&]<class Number>(const Job<Number>& typed) {
        return with_kernel<OneLane<Number>>(typed, derivative, size);
      },
      job);
}

size_t result_bytes(TileContents contents, int32_t count) {
  const size_t floats = 1 + (contents.phase ? 1 : 0) + (contents.distance ? 2 : 0);
  return count * (sizeof(int64_t) + floats * sizeof(float));
}

// The arrays lie end to end, so that one copy fetches them all.
Samples lay_out(void* block, TileContents contents, int32_t count) {
  Samples samples;
  samples.count = static_cast<int64_t*>(block);
  auto* next = reinterpret_cast<float*>(samples.count + count);
  const auto take = [&] { return std::exchange(next, next + count); };
  samples.fraction = take();
  if (contents.phase) samples.phase = take();
  if (contents.distance) {
    samples.distance_x = take();
    samples.distance_y = take();
  }
  return samples;
}

}  // namespace

int32_t rounds_per_launch(const DeviceInfo& device, const AnyJob& job, int32_t threads) {
  double rate = device.float_rate;
  if (std::holds_alternative<Job<double>>(job)) rate /= device.double_slowdown;
  if (std::holds_alternative<Job<FloatPair>>(job)) rate /= kFloatPairSlowdown;
  rate /= std::visit([](const auto& typed) { return formula_weight(typed); }, job);
  const double rounds =
      kLaunchSeconds * rate / (kOperationsPerRound * std::max(threads, device.resident_threads));
  return static_cast<int32_t>(std::clamp(rounds, 1.0, 1e9));
}

TileRunner::TileRunner(Device& device, const AnyJob& job, TileContents contents, int32_t capacity)
    : device_(device.info()),
      job_(job),
      contents_(contents),
      capacity_(capacity),
      saved_(device.allocate(capacity * saved_bytes(job, contents.distance))),
      points_(device.allocate(capacity * sizeof(Point))),
      survivors_(device.allocate((2 * static_cast<size_t>(capacity) + 1) * sizeof(int32_t))),
      results_(device.allocate(result_bytes(contents, capacity))),
      pinned_results_(device.allocate_pinned(result_bytes(contents, capacity))),
      pinned_count_(device.allocate_pinned(sizeof(int32_t))),
      stream_(device.open_stream()) {}

void TileRunner::run(const Pixels& pixels, const Samples& samples, const std::atomic<bool>& stop) {
  Pixels on_device = pixels;
  if (pixels.list != nullptr) {
    stream_->upload(points_.get(), pixels.list, pixels.count * sizeof(Point));
    on_device.list = static_cast<const Point*>(points_.get());
  }
  launch_until_done(on_device, lay_out(results_.get(), contents_, pixels.count), stop);
  if (stop) return;
  stream_->download(pinned_results_.get(), results_.get(), result_bytes(contents_, pixels.count));
  stream_->wait();
  copy_samples(lay_out(pinned_results_.get(), contents_, pixels.count), pixels.count, samples);
}

void TileRunner::launch_until_done(const Pixels& pixels, const Samples& on_device,
                                   const std::atomic<bool>& stop) {
  auto* survivors = static_cast<int32_t*>(survivors_.get());
  int32_t* spare = survivors + capacity_;
  int32_t* const counter = spare + capacity_;
  const int32_t* resumed = nullptr;
  int32_t threads = starting_threads(pixels);
  do {
    stream_->zero(counter, sizeof *counter);
    stream_->launch(job_, {pixels, on_device, saved_.get(), resumed, survivors, counter, threads,
                           rounds_per_launch(device_, job_, threads)});
    stream_->download(pinned_count_.get(), counter, sizeof *counter);
    kernel_seconds_ += stream_->wait();
    threads = *static_cast<const int32_t*>(pinned_count_.get());
    resumed = survivors;
    std::swap(survivors, spare);
  } while (threads > 0 && !stop);
}

}  // namespace hadal::kernels
