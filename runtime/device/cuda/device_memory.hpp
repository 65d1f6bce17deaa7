// Recognises the memory that an application has from CUDA itself.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <optional>

namespace apollo::runtime::cuda {

struct DeviceMemory {
  int ordinal;
  ByteRange bytes;
};

/// Asks the driver, which needs no context for that.
std::optional<DeviceMemory> device_memory_around(std::uintptr_t address);

/// Whether the program, or the library with that code, names one of CUDA's
/// allocators. Other libraries do not count, as most builds of MPI would.
bool may_allocate_device_memory(const void *code);

} // namespace apollo::runtime::cuda
