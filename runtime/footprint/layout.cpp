#include "footprint/layout.hpp"

#include <numeric>

namespace apollo::runtime {

bool stores_to(const std::vector<AccessRange> &accesses,
               const ByteRanges &bytes) {
  for (const AccessRange &access : accesses)
    if (access.use != Use::read && bytes.overlaps(access.bytes))
      return true;
  return false;
}

std::vector<std::size_t> find_groups(const Layout &layout) {
  std::vector<std::size_t> group(layout.origins.size());
  std::iota(group.begin(), group.end(), 0);
  const auto root_of = [&](std::size_t array) {
    while (group[array] != array)
      array = group[array] = group[group[array]];
    return array;
  };
  for (const auto &[one, other] : layout.related)
    if (layout.origins[one] != 0 && layout.origins[other] != 0)
      group[root_of(one)] = root_of(other);
  for (std::size_t array = 0; array < group.size(); ++array)
    group[array] = root_of(array);
  return group;
}

std::vector<ByteRange> merge_overlapping(std::vector<ByteRange> arrays) {
  sort_by_address(arrays);
  std::vector<ByteRange> merged;
  merged.reserve(arrays.size());
  for (const ByteRange array : arrays) {
    if (!merged.empty() && merged.back().overlaps(array))
      merged.back() = hull(merged.back(), array);
    else if (!array.empty())
      merged.push_back(array);
  }
  return merged;
}

} // namespace apollo::runtime
