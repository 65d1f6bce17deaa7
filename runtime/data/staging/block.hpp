// The device copy of arrays that overlap in host memory, for one launch.
#pragma once

#include "data/launch_data.hpp"
#include "device/device.hpp"
#include "footprint/byte_ranges.hpp"

#include <optional>
#include <vector>

namespace apollo::runtime {

/// What a launch does with some bytes of the host's.
struct ByteUses {
  explicit ByteUses(const std::vector<AccessRange> &accesses);

  /// Without those that are on the device already, and stay there.
  ByteUses operator-(const ByteRanges &persistent) const;

  /// What must be sent. That includes `with_gaps`, to tell what has changed.
  ByteRanges needed;
  ByteRanges written;
  /// What is written, but maybe not in every byte.
  ByteRanges with_gaps;
  /// What surely lies within its array.
  ByteRanges certain;
};

class StagedBlock {
public:
  /// `allocations` and `accesses` are those that overlap `host`.
  StagedBlock(ByteRange host, std::vector<DeviceAllocation> allocations,
              const std::vector<AccessRange> &accesses);

  /// If not, one allocation holds all of it, and the kernel works there.
  bool needs_buffer() const { return !is_in_allocation; }
  void place_at(std::uintptr_t buffer) { place.device_begin = buffer; }

  std::uintptr_t device_address(std::uintptr_t host) const {
    return place.address_of(host);
  }
  ByteRange on_device(ByteRange host) const {
    return {device_address(host.begin), device_address(host.end)};
  }
  /// What a map clause must name to reach the device copy of `host`.
  std::optional<std::uintptr_t> clause_address(std::uintptr_t host) const;

  /// Of the bytes whose current copy is the host's.
  const ByteUses &staged() const { return from_host; }
  bool is_persistent(ByteRange part) const { return persistent.overlaps(part); }
  bool writes_persistent() const { return persistent.overlaps(all.written); }
  /// Adds the copies from its allocations to its buffer, and those back.
  void copy_persistent(Copies &before_kernel, Copies &after_kernel) const;

  const ByteRange bytes;

private:
  std::vector<DeviceAllocation> allocations;
  DeviceAllocation place;
  bool is_in_allocation = false;
  ByteRanges persistent;
  ByteUses all;
  ByteUses from_host;
};

} // namespace apollo::runtime
