// Shares pixels among the streams of one or more devices, a tile at a time and on demand, so that a
// faster device takes more and no image needs to fit in a device's memory.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

#include "kernels/gpu/device.hpp"
#include "kernels/gpu/tile_runner.hpp"

namespace hadal::kernels {

class GpuScheduler {
 public:
  // Copies the job's tables to each device. `most_pixels` bounds the buffers of a small job.
  GpuScheduler(Devices devices, const AnyJob& job, TileContents contents, int64_t most_pixels);

  // The pixels that it takes to keep every stream busy.
  [[nodiscard]] int64_t pixels_in_flight() const;
  // The sum of all launches' times so far.
  [[nodiscard]] double kernel_seconds() const;

  // Blocks until the samples are in host memory or `stop` is set. Several threads may call at once.
  // After one DeviceError, every call throws it.
  void run(const Pixels& pixels, const Samples& samples, const std::atomic<bool>& stop);

 private:
  void add_device(Device& device, AnyJob job, TileContents contents, int64_t most_pixels);
  TileRunner* borrow_runner();
  void return_runner(TileRunner* runner, std::exception_ptr failure);

  Devices devices_;
  std::vector<Memory> tables_;
  std::vector<std::unique_ptr<TileRunner>> runners_;
  std::mutex mutex_;
  std::condition_variable runner_returned_;
  std::vector<TileRunner*> idle_;
  std::exception_ptr failure_;
};

}  // namespace hadal::kernels
