// The hook through which APOLLO_CHECK watches Resident arrays.
#pragma once

#include "data/residency/placement.hpp"
#include "device/device.hpp"
#include "footprint/range_tree.hpp"

#include <memory>

namespace apollo::runtime {

/// What a launch does to one array.
struct ArrayUse {
  ByteRanges needed; ///< Read, or written with gaps.
  ByteRanges written;
};

/// Lives as long as its array.
class ArrayObserver {
public:
  virtual ~ArrayObserver() = default;

  virtual void before_device_use(const DeviceBuffer &copy,
                                 const ArrayUse &use) = 0;
  virtual void before_download(const DeviceBuffer &copy,
                               const ByteRanges &lost) const = 0;
  virtual void before_host_changed(const ByteRanges &claimed) const = 0;
  virtual void note_written(Side side, const ByteRanges &written) = 0;
  virtual void note_discarded(const ByteRanges &dead) = 0;
};

/// Set before `main`, if at all. The observer may follow `stale` as it changes.
inline std::unique_ptr<ArrayObserver> (*observe_array)(
    ByteRange bytes, const BySide<RangeTree> &stale);

} // namespace apollo::runtime
