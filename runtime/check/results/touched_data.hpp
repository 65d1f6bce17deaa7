// All that one launch touches, as typed arrays, at the application's addresses.
#pragma once

#include "check/results/elements.hpp"
#include "data/launch_data.hpp"
#include "data/residency/placement.hpp"

#include <stdexcept>
#include <string>
#include <vector>

namespace apollo::runtime {

/// The launch goes ahead unchecked, and the summary gives this reason.
struct CannotCheck : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct TouchedArray : TypedArray {
  /// Whole objects and elements, from which optimised code may load ahead.
  ByteRanges needed;
  ByteRanges written;
};

/// Its arrays are numbered as those of a Layout.
class TouchedData {
public:
  /// `source` has the values of data that the application mapped. Throws
  /// CannotCheck.
  TouchedData(const Description &description, const ResultInfo &info,
              const Launch &launch, Side source);

  /// Reads the current values. Changes none, and never faults.
  void read(char *into, ByteRange bytes) const;
  /// Such as `mesh->x`, or `rows[3]` for a pointer that was loaded.
  std::string name_of(std::size_t array) const;
  /// The bytes that the launch is sure to store to, if those are all that it
  /// may store to. Throws CannotCheck.
  ByteRanges surely_written(std::size_t array) const;

  const Description &description;
  const ResultInfo &info;
  const Launch launch;
  LaunchData data;
  std::vector<TouchedArray> arrays;
  /// Of every pointer that leads to an array.
  std::vector<Slot> slots;
  /// A subscript is loaded from bytes that the launch may change.
  bool may_change_subscripts = false;

private:
  void find_extents();
  void find_bytes();
  std::int64_t index_at(std::int64_t position) const;

  Side source;
  IrregularExtents inspected;
};

} // namespace apollo::runtime
