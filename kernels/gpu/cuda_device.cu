// The only code that needs a GPU to run: device.hpp, passed straight to the CUDA runtime.
#include <cuda_runtime.h>

#include <string>
#include <utility>
#include <variant>

#include "kernels/core/choose_kernel.hpp"
#include "kernels/gpu/device.hpp"

namespace hadal::kernels {

// Asking for only one resident block keeps ptxas from spilling a register to gain another.
template <class Kernel>
__global__ void __launch_bounds__(kBlockThreads, 1)
    escape_time(const __grid_constant__ Kernel kernel, const __grid_constant__ Launch launch) {
  run_thread(kernel, launch, static_cast<int32_t>(blockIdx.x * kBlockThreads + threadIdx.x));
}

__global__ void __launch_bounds__(kBlockThreads)
    plain_escape_time(const __grid_constant__ PlainLaunch launch) {
  run_plain_thread(launch, static_cast<int32_t>(blockIdx.x * kBlockThreads + threadIdx.x));
}

namespace {

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  // Cleared, or the next launch on this thread would report it as its own.
  cudaGetLastError();
  const std::string message =
      std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status);
  if (status == cudaErrorMemoryAllocation) throw DeviceOutOfMemory(message);
  throw DeviceError(message);
}

// The current device belongs to the calling thread, and any thread may make any call here.
void select_device(int ordinal) { check(cudaSetDevice(ordinal), "selecting a device"); }

// A destructor has nobody to tell, and the results have been checked by then.
template <class Handle, class Create, class Destroy>
std::shared_ptr<Handle> own(int ordinal, const char* doing, Create create, Destroy destroy) {
  select_device(ordinal);
  Handle* handle = nullptr;
  check(create(&handle), doing);
  return {handle, [=](Handle* owned) {
            if (cudaSetDevice(ordinal) != cudaSuccess || destroy(owned) != cudaSuccess)
              cudaGetLastError();
          }};
}

std::shared_ptr<CUevent_st> create_event(int ordinal) {
  return own<CUevent_st>(
      ordinal, "creating an event", [](cudaEvent_t* event) { return cudaEventCreate(event); },
      cudaEventDestroy);
}

class CudaStream final : public Stream {
 public:
  explicit CudaStream(int ordinal)
      : ordinal_(ordinal),
        stream_(own<CUstream_st>(
            ordinal, "creating a stream",
            [](cudaStream_t* stream) {
              return cudaStreamCreateWithFlags(stream, cudaStreamNonBlocking);
            },
            cudaStreamDestroy)),
        launch_start_(create_event(ordinal)),
        launch_end_(create_event(ordinal)) {}

  void upload(void* to_device, const void* from, size_t bytes) override {
    check(cudaMemcpyAsync(to_device, from, bytes, cudaMemcpyHostToDevice, current()),
          "copying to the device");
  }

  void download(void* to_pinned, const void* from_device, size_t bytes) override {
    check(cudaMemcpyAsync(to_pinned, from_device, bytes, cudaMemcpyDeviceToHost, current()),
          "copying from the device");
  }

  void zero(void* on_device, size_t bytes) override {
    check(cudaMemsetAsync(on_device, 0, bytes, current()), "clearing memory");
  }

  void launch(const AnyJob& job, const Launch& launch) override {
    std::visit([&](const auto& typed) { launch_job(typed, launch); }, job);
  }

  void launch(const PlainLaunch& launch) override {
    launch_grid(plain_escape_time, launch.pixels.count, launch);
  }

  double wait() override {
    check(cudaStreamSynchronize(current()), "running a kernel");
    if (!std::exchange(launched_, false)) return 0;
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, launch_start_.get(), launch_end_.get()),
          "timing a kernel");
    return milliseconds / 1e3;
  }

 private:
  cudaStream_t current() {
    select_device(ordinal_);
    return stream_.get();
  }

  template <class Number>
  void launch_job(const Job<Number>& job, const Launch& launch) {
    with_kernel<OneLane<Number>>(job, launch.samples.wants_distance(), [&](auto kernel) {
      launch_grid(escape_time<decltype(kernel)>, launch.threads, kernel, launch);
    });
  }

  template <class... Args>
  void launch_grid(void (*kernel)(Args...), int32_t threads, const Args&... args) {
    check(cudaEventRecord(launch_start_.get(), current()), "timing a kernel");
    kernel<<<divided_up(threads, kBlockThreads), kBlockThreads, 0, stream_.get()>>>(args...);
    check(cudaGetLastError(), "launching a kernel");
    check(cudaEventRecord(launch_end_.get(), stream_.get()), "timing a kernel");
    launched_ = true;
  }

  int ordinal_;
  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<CUevent_st> launch_start_;
  std::shared_ptr<CUevent_st> launch_end_;
  bool launched_ = false;
};

DeviceInfo describe(int ordinal) {
  cudaDeviceProp properties = {};
  check(cudaGetDeviceProperties(&properties, ordinal), "describing a device");
  const auto attribute = [&](cudaDeviceAttr which) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, which, ordinal), "describing a device");
    return value;
  };
  DeviceInfo info;
  info.name = properties.name;
  info.architecture = 10 * properties.major + properties.minor;
  info.memory_bytes = properties.totalGlobalMem;
  // From the programming guide's table of arithmetic throughput.
  const int float_units = info.architecture <= 80 ? 64 : 128;
  info.float_rate =
      1e3 * attribute(cudaDevAttrClockRate) * properties.multiProcessorCount * float_units;
  info.double_slowdown = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio);
  info.resident_threads = properties.multiProcessorCount * properties.maxThreadsPerMultiProcessor;
  // One tile computes while others drain their slowest pixels, cross the bus and are unpacked.
  info.streams = 4;
  // Twice what the largest devices hold in flight.
  info.tile_pixels = 1 << 19;
  return info;
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(int ordinal) : ordinal_(ordinal), info_(describe(ordinal)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }

  Memory allocate(size_t bytes) override {
    return own<void>(
        ordinal_, "allocating device memory",
        [&](void** block) { return cudaMalloc(block, bytes); }, cudaFree);
  }

  Memory allocate_pinned(size_t bytes) override {
    return own<void>(
        ordinal_, "allocating pinned memory",
        [&](void** block) { return cudaMallocHost(block, bytes); }, cudaFreeHost);
  }

  std::unique_ptr<Stream> open_stream() override { return std::make_unique<CudaStream>(ordinal_); }

 private:
  int ordinal_;
  DeviceInfo info_;
};

std::string version_text(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

}  // namespace

Devices cuda_devices() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "looking for the driver");
  if (driver == 0) throw DeviceError("no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw DeviceError("the NVIDIA driver is too old: it supports CUDA " + version_text(driver) +
                      " and this build needs " + version_text(CUDART_VERSION / 1000 * 1000));
  }
  if (status == cudaErrorNoDevice) throw DeviceError("the NVIDIA driver found no GPU");
  check(status, "counting devices");
  Devices devices;
  for (int ordinal = 0; ordinal < count; ++ordinal)
    devices.push_back(std::make_shared<CudaDevice>(ordinal));
  return devices;
}

}  // namespace hadal::kernels
