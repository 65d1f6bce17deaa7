// Gives the pointers that a kernel loads from mapped memory their device
// values, for as long as it runs.
#pragma once

#include "device/staging.hpp"

#include <cstdint>
#include <vector>

namespace apollo::runtime {

class Relocations {
public:
  /// Slots in the closure, at `body`, are changed in the copy `closure`.
  Relocations(const Device &device, const Layout &layout,
              const Staging &staging, const void *body,
              std::vector<char> &closure);
  Relocations(const Relocations &) = delete;
  Relocations &operator=(const Relocations &) = delete;
  /// Puts back the old values, where the kernel has not stored new ones.
  ~Relocations();

private:
  struct Change {
    std::uintptr_t slot; ///< On the device.
    std::uintptr_t value;
    std::uintptr_t old_value;
    const Block *block;
  };

  template <class Edit> void edit_slots(Edit edit);

  Device device;
  std::vector<Change> changes;
};

} // namespace apollo::runtime
