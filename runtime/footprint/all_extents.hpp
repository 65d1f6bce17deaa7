// The closed-form extents of one launch. They are offsets, so the next launch
// can use them again for any arrays, if its indices and sizes are the same.
#pragma once

#include "footprint/extent.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace apollo::runtime {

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
