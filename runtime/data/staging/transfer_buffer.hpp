// Gathers sections of device memory in one buffer on the host, so that
// neighbours share a copy.
#pragma once

#include "footprint/byte_ranges.hpp"
#include "footprint/copies.hpp"

#include <vector>

namespace apollo::runtime {

/// To copy this much takes about as long as to start a copy.
inline constexpr std::size_t small_section = std::size_t{16} << 10U;

class TransferBuffer {
public:
  TransferBuffer() = default;
  /// The sections are device addresses, and do not overlap. What lies between
  /// two small ones may be copied too.
  TransferBuffer(std::vector<ByteRange> sections, Copy::Direction direction);

  std::size_t size() const { return total; }
  /// Gives it `size()` bytes.
  void place(char *memory);
  /// Where it has these bytes of the device's. Null if it lacks some.
  char *find(ByteRange bytes) const;
  void add_copies(Copies &copies) const;

private:
  struct Run {
    ByteRange bytes;
    std::size_t offset;
  };

  Copy::Direction direction = Copy::Direction::to_device;
  std::vector<Run> runs;
  std::vector<ByteRange> gaps;
  std::size_t total = 0;
  char *base = nullptr;
};

} // namespace apollo::runtime
