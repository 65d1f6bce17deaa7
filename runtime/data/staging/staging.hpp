// Gives the data of one launch its place on a device.
#pragma once

#include "data/staging/block.hpp"

#include <apollo/detail/device_launch.hpp>

#include <optional>
#include <vector>

namespace apollo::runtime {

class Staging {
public:
  /// `whole` names the arrays that need device memory for more than is touched.
  Staging(const Device &device, const LaunchData &layout,
          const std::vector<AccessRange> &whole,
          const std::vector<DeviceAllocation> &allocations);

  /// For each array.
  const std::vector<detail::Section> &sections() const { return by_array; }
  /// Where the device has a byte of the given array.
  std::uintptr_t address_of(std::size_t array, std::uintptr_t host) const {
    return host + by_array[array].device_origin - origins[array];
  }
  /// Null if the launch does not touch these bytes.
  const StagedBlock *block_around(ByteRange bytes) const {
    return find_containing(all_blocks, bytes);
  }

  /// In the order of their addresses on the host.
  const std::vector<StagedBlock> &blocks() const { return all_blocks; }

private:
  void allocate(const Device &device, std::size_t alignment);

  const std::vector<std::uintptr_t> &origins;
  /// One allocation holds all blocks that are not on the device already.
  std::optional<DeviceBuffer> arena;
  std::vector<StagedBlock> all_blocks;
  std::vector<detail::Section> by_array;
};

} // namespace apollo::runtime
