// Under APOLLO_CHECK: catches host code that uses a Resident array behind the
// runtime's back.
//
// It needs no snapshot. The host device's memory can be read directly, so bytes
// that are current on both sides are compared. Bytes that are stale on the host
// are overwritten with a mark, which any store destroys and any load sees as a
// NaN. Bytes that are stale on the device are the host's to change.
#pragma once

#include "data/residency/array_observer.hpp"

namespace apollo::runtime {

/// The observer ends the program if it finds a fault.
std::unique_ptr<ArrayObserver> check_resident(ByteRange bytes,
                                              const BySide<RangeTree> &stale);

} // namespace apollo::runtime
