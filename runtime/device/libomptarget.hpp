// libomptarget's device memory routines. They are looked up at run time, so a
// program that does not offload loads neither it nor the LLVM that it needs.
#pragma once

#include <cstddef>

namespace apollo::runtime {

/// libomptarget's own definition, not our wrapper. Null if it is not loaded.
void *find_in_libomptarget(const char *name);

struct Libomptarget {
  int (*device_count)();
  int (*host_device)();
  void *(*allocate)(std::size_t size, int device);
  void (*free)(void *pointer, int device);
  int (*copy)(void *to, const void *from, std::size_t size,
              std::size_t to_offset, std::size_t from_offset, int to_device,
              int from_device);
  int (*is_present)(const void *host, int device);
  void *(*mapped_pointer)(const void *host, int device);
  int (*associate)(const void *host, const void *pointer, std::size_t size,
                   std::size_t offset, int device);
  int (*disassociate)(const void *host, int device);
};

/// Null while it is not loaded.
const Libomptarget *libomptarget();

bool has_devices();

} // namespace apollo::runtime
