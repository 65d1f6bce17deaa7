// Finds the lowest and highest byte that an access touches in one launch.
//
// Interval arithmetic bounds the offset over a box of iterations. For a plain
// subscript the first or last iteration attains that bound, or else a corner
// of the box, and it is exact at once.
// Otherwise the box is bisected until some iteration that passes the guards
// attains it.
#pragma once

#include "footprint/evaluator.hpp"

#include <optional>

namespace apollo::runtime {

struct Extent {
  Wide first;
  Wide end;
  /// The kernel is sure to touch both ends. If not, they are safe bounds that
  /// may lie outside the array.
  bool is_exact;
  /// The kernel stores to every byte in between.
  bool is_filled;
};

/// Nothing if no iteration makes the access.
std::optional<Extent> find_extent(const Description &description,
                                  Evaluator &evaluator, const Access &access,
                                  Interval indices);

/// The extents of one launch. They are offsets, so the next launch can use them
/// again for any arrays, if its indices and sizes are the same.
struct AllExtents {
  Interval indices;
  /// The inputs that the accesses' terms name, with their values.
  std::vector<std::pair<std::size_t, std::uint64_t>> inputs;
  std::vector<std::optional<Extent>> by_access;
};

/// Any thread may call it, once the description is whole.
std::shared_ptr<const AllExtents>
find_all_extents(const Description &description,
                 const std::vector<std::uint64_t> &inputs, Interval indices);

} // namespace apollo::runtime
