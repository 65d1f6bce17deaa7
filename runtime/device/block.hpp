// The device copy of arrays that overlap in host memory, for one launch.
#pragma once

#include "device/device.hpp"
#include "device/launch_data.hpp"
#include "sections/byte_ranges.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace apollo::runtime {

class Block {
public:
  /// Brings to the device what the touches within `host` need.
  Block(const Device &device, ByteRange host, const std::vector<Touch> &touches,
        const std::vector<ByteRange> &mapped);

  /// What a map clause must name to reach the device copy of `host`.
  std::uintptr_t clause_address(std::uintptr_t host) const {
    return buffer ? buffer->address_of(host) : host;
  }
  std::uintptr_t device_address(std::uintptr_t host) const;
  bool contains(ByteRange bytes) const { return whole.contains(bytes); }

  /// Puts what the kernel wrote where the current copy lives.
  void copy_back() const;

private:
  // Left uninitialised, so that a large buffer costs nothing until it is used.
  using Bytes = std::unique_ptr<char[]>;

  struct Snapshot {
    ByteRange range;
    Bytes bytes;
  };

  void take_snapshots(const ByteRanges &ranges, const ByteRanges &certain);
  std::vector<ByteRange> mapped_parts(const ByteRanges &ranges) const;

  Device device;
  ByteRange whole;
  std::vector<ByteRange> mappings;
  ByteRanges in_mappings;
  ByteRanges written;
  ByteRanges filled;
  std::vector<Snapshot> snapshots;
  /// Absent if one mapping of the application's holds the whole block.
  std::optional<DeviceBuffer> buffer;
};

} // namespace apollo::runtime
