// One stream of one device, with the buffers for one tile at a time.
#pragma once

#include <atomic>
#include <memory>

#include "kernels/gpu/device.hpp"

namespace hadal::kernels {

// Which of the optional values the tiles will be asked for.
struct TileContents {
  bool phase = false;
  bool distance = false;
};

// How many rounds keep a launch of this many threads within its time.
int32_t rounds_per_launch(const DeviceInfo& device, const AnyJob& job, int32_t threads);

class TileRunner {
 public:
  // The job's tables must be on the device already.
  TileRunner(Device& device, const AnyJob& job, TileContents contents, int32_t capacity);

  [[nodiscard]] int32_t capacity() const { return capacity_; }
  [[nodiscard]] double kernel_seconds() const { return kernel_seconds_; }

  // Computes at most capacity() pixels, or returns early once `stop` is set.
  void run(const Pixels& pixels, const Samples& samples, const std::atomic<bool>& stop);

 private:
  void launch_until_done(const Pixels& pixels, const Samples& on_device,
                         const std::atomic<bool>& stop);

  const DeviceInfo& device_;
  AnyJob job_;
  TileContents contents_;
  int32_t capacity_;
  Memory saved_;
  Memory points_;
  // Two lists of survivors, which launches read and write in turn, and then the counter.
  Memory survivors_;
  Memory results_;
  Memory pinned_results_;
  Memory pinned_count_;
  std::unique_ptr<Stream> stream_;
  double kernel_seconds_ = 0;
};

}  // namespace hadal::kernels
