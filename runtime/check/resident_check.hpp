// Under APOLLO_CHECK: catches host code that uses a Resident array behind the
// runtime's back.
//
// It needs no snapshot. The host device's memory can be read directly, so bytes
// that are current on both sides are compared. Bytes that are stale on the host
// are overwritten with a mark, which any store destroys and any load sees as a
// NaN. Bytes that are stale on the device are the host's to change.
#pragma once

#include "device/device.hpp"
#include "sections/range_tree.hpp"
#include "tuner/placement.hpp"

#include <cstdint>
#include <string>

namespace apollo::runtime {

struct CheckedKernel;

class ResidentCheck {
public:
  /// It follows `stale` as that changes.
  ResidentCheck(ByteRange bytes, const BySide<RangeTree> &stale)
      : bytes(bytes), stale(stale) {}

  // These end the program if they find a fault.
  void before_device_use(const DeviceBuffer &copy, const ByteRanges &used);
  void before_download(const DeviceBuffer &copy, const ByteRanges &lost) const;
  void before_host_changed(const ByteRanges &claimed) const;

  void note_written(Side side, const ByteRanges &written);
  void note_discarded(const ByteRanges &dead) { discarded.add(dead); }

private:
  [[noreturn]] void report(const std::string &fault, const char *finding,
                           std::uintptr_t address) const;

  ByteRange bytes;
  const BySide<RangeTree> &stale;
  RangeTree discarded;
  const CheckedKernel *last_on_device = nullptr;
};

} // namespace apollo::runtime
