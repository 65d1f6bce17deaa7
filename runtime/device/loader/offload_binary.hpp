// The device code that a program or a shared library registers with
// libomptarget.
#pragma once

#include "device/loader/binary_descriptor.hpp"
#include "device/loader/loaded_objects.hpp"

#include <cstdint>
#include <map>
#include <vector>

namespace apollo::runtime {

class OffloadBinary {
public:
  /// One of the loadable parts of what `object` passed to __tgt_register_lib.
  OffloadBinary(const link_map &object, const BinaryDescriptor &part);

  /// Whether the application's own code uses devices: it has a target region,
  /// a variable or a data directive, or calls a device routine.
  bool has_own_offloading() const;
  /// OpenMP's `interop` hands out the driver's own handles.
  bool uses_interop() const;

  /// The host knows a target region by an address that stands for it.
  bool lists_kernel(const void *region) const {
    return kernels.count(region) != 0;
  }
  bool has_kernel(std::size_t image, const void *listed_region) const {
    return kernels.at(listed_region)[image];
  }

  /// The program or library that holds it.
  const link_map &object;
  /// One for each target.
  std::vector<ByteRange> images;
  /// The `declare target` variables, which are present on every device.
  std::vector<ByteRange> variables;

private:
  template <class Entry> void read_entries(const BinaryDescriptor &part);

  /// For each region, which of the images define it.
  std::map<const void *, std::vector<bool>> kernels;
  bool has_own_kernels = false;
};

std::vector<const OffloadBinary *> binaries_with_kernel(const void *region);

/// Remembers the binary, which stays loaded for good.
const OffloadBinary &add_offload_binary(const void *descriptor,
                                        const BinaryDescriptor &part);

/// Whether the program or library with that code has registered one.
bool has_offload_binary(const void *code);

/// Whether the compiler's pass for some device refused this kernel, whose host
/// code is at `code`. Only that pass sees the kernel as the device does, and it
/// can only leave a mark in its image.
bool is_refused_by_device_pass(const void *code, std::uint64_t kernel);

} // namespace apollo::runtime
