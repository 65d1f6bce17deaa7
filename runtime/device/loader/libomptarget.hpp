// libomptarget's device memory routines. They are looked up at run time, so a
// program that does not offload loads neither it nor the LLVM that it needs.
#pragma once

#include <cstddef>
#include <cstdint>

namespace apollo::runtime {

/// libomptarget's own definition, not our wrapper. Null if it is not loaded.
void *find_in_libomptarget(const char *name);

struct Libomptarget {
  /// It would otherwise load them in the first launch.
  void load_images(int device) const {
    update(nullptr, device, 0, nullptr, nullptr, nullptr, nullptr, nullptr,
           nullptr);
  }

  /// It stays initialised until as many binaries have been unregistered.
  void (*start)();
  void (*update)(void *location, std::int64_t device, std::int32_t count,
                 void *bases, void *pointers, void *sizes, void *types,
                 void *names, void *mappers);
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
