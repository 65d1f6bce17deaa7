#include "device/cuda/device_memory.hpp"

#include "device/cuda/driver.hpp"
#include "device/loader/loaded_objects.hpp"

#include <sys/auxv.h>

#include <algorithm>
#include <array>
#include <functional>

namespace apollo::runtime::cuda {
namespace {

/// Not only among its symbols: a static libcudart asks the driver by name.
bool names_allocator(const link_map *object) {
  if (object == nullptr)
    return false;
  for (const ByteRange bytes : constant_segments_of(*object))
    for (const std::string_view name : {"cudaMalloc", "cuMemAlloc"})
      // A sanitizer would check memmem, and find the gaps between constants.
      if (std::search(to_pointer(bytes.begin), to_pointer(bytes.end),
                      name.begin(), name.end(),
                      std::equal_to<>()) != to_pointer(bytes.end))
        return true;
  return false;
}

} // namespace

std::optional<DeviceMemory> device_memory_around(std::uintptr_t address) {
  // CU_POINTER_ATTRIBUTE_MEMORY_TYPE, IS_MANAGED, DEVICE_ORDINAL,
  // RANGE_START_ADDR and RANGE_SIZE.
  constexpr std::array attributes{2, 8, 9, 11, 12};
  constexpr unsigned device_type = 2;
  unsigned type = 0;
  unsigned is_managed = 0;
  int ordinal = 0;
  Address begin = 0;
  std::size_t size = 0;
  std::array<void *, attributes.size()> values{&type, &is_managed, &ordinal,
                                               &begin, &size};
  if (address == 0 ||
      driver().cuPointerGetAttributes(attributes.size(), attributes.data(),
                                      values.data(), address) != success ||
      type != device_type || is_managed != 0 || size == 0)
    return std::nullopt;
  return DeviceMemory{ordinal, {begin, begin + size}};
}

bool may_allocate_device_memory(const void *code) {
  static const link_map *const program =
      object_around(to_pointer(getauxval(AT_ENTRY)));
  static const bool program_may = names_allocator(program);
  const link_map *object = object_around(code);
  return program_may || (object != program && names_allocator(object));
}

} // namespace apollo::runtime::cuda
