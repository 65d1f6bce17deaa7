// Tells whose code an address is. Nothing here allocates.
#pragma once

#include <cstdint>

namespace apollo::strict {

struct Module {
  const char *path = nullptr; ///< Empty for the program, null if unknown.
  std::uintptr_t offset = 0;  ///< Of the address, as the file has it.
};

Module module_of(const void *code);

bool is_device_code(const void *code);

/// The C, C++, OpenMP and MPI libraries use their own heap blocks while kernels
/// run, and the device's memory is among those.
bool is_system_code(const void *code);

} // namespace apollo::strict
