// The NVIDIA GPUs of this machine, and which of the program's images they can
// run. libomptarget is shown only what it can use without ending the program.
#pragma once

#include "device/cuda/gpu.hpp"
#include "device/loader/offload_binary.hpp"

#include <functional>
#include <optional>
#include <string>

namespace apollo::runtime::cuda {

/// Calls `registration`, which hands the binary to libomptarget, unless no
/// device could run it. Returns whether it did.
bool register_binary(const OffloadBinary &binary,
                     const std::function<void()> &registration);

/// Whether the driver has started, and shows any.
bool has_gpus();

struct Allocation {
  /// libomptarget's number. Negative if the program cannot use that GPU.
  int device;
  ByteRange bytes;
};

/// Nothing unless the address is in memory of the application's that only a GPU
/// can reach. The host can reach managed and pinned memory.
std::optional<Allocation> allocation_around(std::uintptr_t address);

/// Null unless libomptarget's device of that number is an NVIDIA GPU.
Gpu *gpu_of_device(int device);

/// Why the first binary that no GPU could run was not registered. Null if there
/// was none.
const std::string *why_no_gpu();

/// Opens the device if it is a GPU, and loads all images. Throws NoDevice
/// unless the kernel whose host code is at `code` can then be launched there.
void prepare_launch(int device, const void *code);

} // namespace apollo::runtime::cuda
