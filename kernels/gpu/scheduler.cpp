#include "kernels/gpu/scheduler.hpp"

#include <algorithm>
#include <thread>
#include <utility>
#include <variant>

namespace hadal::kernels {
namespace {

// A device that cannot hold tiles of one block is of no use.
constexpr int32_t kSmallestTile = kBlockThreads;

// A grid's tile ends on a whole row of warps where it can.
int32_t tile_size(const Pixels& pixels, int32_t remaining, int32_t capacity) {
  const int64_t warp_row = pixels.list == nullptr ? int64_t{pixels.width} * kWarpRows : 1;
  return std::min(remaining, warp_row <= capacity
                                 ? static_cast<int32_t>(capacity - capacity % warp_row)
                                 : capacity);
}

}  // namespace

GpuScheduler::GpuScheduler(Devices devices, const AnyJob& job, TileContents contents,
                           int64_t most_pixels)
    : devices_(std::move(devices)) {
  for (const auto& device : devices_) add_device(*device, job, contents, most_pixels);
  for (const auto& runner : runners_) idle_.push_back(runner.get());
}

void GpuScheduler::add_device(Device& device, AnyJob job, TileContents contents,
                              int64_t most_pixels) {
  const auto stream = device.open_stream();
  const auto move_to_device = [&]<class Row>(Table<Row>& table) {
    if (table.size == 0) return;
    const size_t bytes = table.size * sizeof(Row);
    void* copy = tables_.emplace_back(device.allocate(bytes)).get();
    stream->upload(copy, table.rows, bytes);
    table.rows = static_cast<const Row*>(copy);
  };
  std::visit([&](auto& typed) { typed.for_each_table(move_to_device); }, job);
  stream->wait();

  const DeviceInfo& info = device.info();
  const int64_t share = most_pixels / (static_cast<int64_t>(devices_.size()) * info.streams) + 1;
  auto capacity = static_cast<int32_t>(
      std::min<int64_t>(std::max<int64_t>(share, kSmallestTile), info.tile_pixels));
  for (int opened = 0; opened < info.streams;) {
    try {
      runners_.push_back(std::make_unique<TileRunner>(device, job, contents, capacity));
      ++opened;
    } catch (const DeviceOutOfMemory&) {
      if (opened > 0) return;
      if (capacity <= kSmallestTile) throw;
      capacity /= 2;
    }
  }
}

int64_t GpuScheduler::pixels_in_flight() const {
  int64_t pixels = 0;
  for (const auto& runner : runners_) pixels += runner->capacity();
  return pixels;
}

double GpuScheduler::kernel_seconds() const {
  double seconds = 0;
  for (const auto& runner : runners_) seconds += runner->kernel_seconds();
  return seconds;
}

void GpuScheduler::run(const Pixels& pixels, const Samples& samples,
                       const std::atomic<bool>& stop) {
  {
    // A tile takes a millisecond or more, against 20 microseconds to start a thread for it.
    std::vector<std::jthread> tiles;
    for (int32_t first = 0; first < pixels.count && !stop;) {
      TileRunner* runner = borrow_runner();
      if (runner == nullptr) break;
      const int32_t size = tile_size(pixels, pixels.count - first, runner->capacity());
      tiles.emplace_back([&, runner, first, size] {
        std::exception_ptr failure;
        try {
          runner->run(pixels.slice(first, size), samples.from(first), stop);
        } catch (...) {
          failure = std::current_exception();
        }
        return_runner(runner, failure);
      });
      first += size;
    }
  }
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

TileRunner* GpuScheduler::borrow_runner() {
  std::unique_lock lock(mutex_);
  runner_returned_.wait(lock, [&] { return !idle_.empty() || failure_; });
  if (failure_) return nullptr;
  TileRunner* runner = idle_.front();
  idle_.erase(idle_.begin());
  return runner;
}

void GpuScheduler::return_runner(TileRunner* runner, std::exception_ptr failure) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(runner);
  if (!failure_) failure_ = std::move(failure);
  runner_returned_.notify_all();
}

}  // namespace hadal::kernels
