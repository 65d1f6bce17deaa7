// A set of addresses that changes a little at a time. Unlike with ByteRanges,
// an operation costs only as much as the ranges that it meets.
#pragma once

#include "footprint/byte_ranges.hpp"

#include <map>

namespace apollo::runtime {

class RangeTree {
public:
  void add(ByteRange range);
  void add(const ByteRanges &ranges);
  void remove(const ByteRanges &ranges);

  ByteRanges operator&(const ByteRanges &ranges) const;
  bool overlaps(ByteRange range) const;
  bool overlaps(const ByteRanges &ranges) const;

private:
  /// They neither overlap nor touch.
  std::map<std::uintptr_t, std::uintptr_t> begin_by_end;
};

} // namespace apollo::runtime
