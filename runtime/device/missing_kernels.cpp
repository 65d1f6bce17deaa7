#include "device/missing_kernels.hpp"

#include "device/cuda/node.hpp"
#include "device/loader/device_image.hpp"
#include "device/loader/libomptarget.hpp"
#include "device/loader/offload_binary.hpp"
#include "support/messages.hpp"

#include <omp.h>

#include <string>

namespace apollo::runtime {
namespace {

/// Those that the device may have loaded.
std::vector<std::size_t> images_for(const cuda::Gpu *gpu,
                                    const OffloadBinary &binary) {
  std::vector<std::size_t> found;
  if (gpu == nullptr) {
    for (std::size_t i = 0; i < binary.images.size(); ++i)
      if (!cuda_architecture_of(binary.images[i]))
        found.push_back(i);
  } else if (const auto chosen = gpu->choose_image(binary.images)) {
    found.push_back(*chosen);
  }
  return found;
}

} // namespace

bool skips_missing_kernel(int device, const void *region) {
  if (device < 0)
    device = omp_get_default_device();
  const cuda::Gpu *gpu = cuda::gpu_of_device(device);
  bool is_defined = false;
  bool is_missing = false;
  // Several may have an inline kernel, and libomptarget takes any one.
  for (const OffloadBinary *binary : binaries_with_kernel(region))
    for (const std::size_t image : images_for(gpu, *binary))
      (binary->has_kernel(image, region) ? is_defined : is_missing) = true;
  if (is_defined && !is_missing)
    return false;

  if (launch_failure != nullptr) {
    launch_failure->store(true);
    return true;
  }
  if (is_missing && has_devices() &&
      device < libomptarget()->omp_get_num_devices())
    fail("a target region has no code for device " + std::to_string(device) +
         "; build all of the program for the same offload target");
  return false;
}

} // namespace apollo::runtime
