// Gives the pointers that a kernel loads from memory their device values, for
// as long as it runs.
#pragma once

#include "data/staging/staging.hpp"

#include <cstdint>
#include <vector>

namespace apollo::runtime {

struct Relocation {
  ByteRange on_device() const { return block->on_device(bytes); }

  // These take a copy of the slot.
  void set(char *copy);
  /// Unless the kernel has stored a new value.
  void put_back(char *copy) const;

  const StagedBlock *block;
  ByteRange bytes; ///< Of its slot, on the host.
  std::uintptr_t value;
  std::uintptr_t old_value = 0;
};

struct Relocations {
  /// Slots in the closure, at `body`, are changed at once in its copy.
  Relocations(const Layout &layout, const Staging &staging, const void *body,
              std::vector<char> &closure);

  /// Those in what the launch sends to the device.
  std::vector<Relocation> staged;
  /// Those in data that lives there.
  std::vector<Relocation> persistent;
};

/// Sets pointers in the device's memory, and puts them back when it ends.
class RelocatedOnDevice {
public:
  RelocatedOnDevice(const Device &device, std::vector<Relocation> pointers);
  RelocatedOnDevice(const RelocatedOnDevice &) = delete;
  RelocatedOnDevice &operator=(const RelocatedOnDevice &) = delete;
  ~RelocatedOnDevice();

private:
  template <class Edit> void edit_slots(Edit edit);

  Device device;
  std::vector<Relocation> pointers;
};

} // namespace apollo::runtime
