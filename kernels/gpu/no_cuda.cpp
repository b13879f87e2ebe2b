// Takes the place of cuda_device.cu in a build without the CUDA Toolkit.
#include "kernels/gpu/device.hpp"

namespace hadal::kernels {

Devices cuda_devices() { throw DeviceError("this copy of Hadal was built without CUDA"); }

}  // namespace hadal::kernels
