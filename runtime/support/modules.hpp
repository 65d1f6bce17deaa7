// Tells whose code an address is. Nothing here allocates.
#pragma once

#include <cstdint>

namespace apollo::runtime {

struct Module {
  const char *path = nullptr; ///< Empty for the program, null if unknown.
  std::uintptr_t offset = 0;  ///< Of the address, as the file has it.
  bool is_code = false;
};

Module module_of(const void *code);

bool is_device_code(const void *code);

/// The C, C++, OpenMP and MPI libraries, drivers and Apollo's runtime use their
/// own heap blocks while kernels run. The host device's memory is among those.
bool is_system_code(const void *code);

} // namespace apollo::runtime
