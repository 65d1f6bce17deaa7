// The device copy of arrays that overlap in host memory, for one launch.
#pragma once

#include "device/device.hpp"
#include "launch/launch_data.hpp"
#include "sections/byte_ranges.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace apollo::runtime {

class Block {
public:
  /// `lodgings` are those that overlap `host`.
  Block(const Device &device, ByteRange host, std::vector<Lodging> lodgings);

  ByteRange bytes() const { return whole; }
  /// If not, one lodging holds all of it, and the kernel works there.
  bool needs_room() const { return !home; }
  /// Brings what the touches need to the memory at `room`.
  void fill(std::uintptr_t room, const std::vector<Touch> &touches);

  std::uintptr_t device_address(std::uintptr_t host) const {
    return home.value_or(place).address_of(host);
  }
  /// What a map clause must name to reach the device copy of `host`.
  std::optional<std::uintptr_t> clause_address(std::uintptr_t host) const;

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
  template <class Copy>
  void for_each_lodged(const ByteRanges &ranges, Copy copy) const;

  Device device;
  ByteRange whole;
  std::vector<Lodging> lodgings;
  std::optional<Lodging> home;
  Lodging place{};
  ByteRanges lodged;
  ByteRanges written;
  ByteRanges filled;
  std::vector<Snapshot> snapshots;
};

} // namespace apollo::runtime
