#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>

namespace apollo::runtime {

/// The number of items if none is `wanted`.
template <class Items, class Item>
std::size_t index_of(const Items &items, const Item &wanted) {
  return std::find(std::begin(items), std::end(items), wanted) -
         std::begin(items);
}

} // namespace apollo::runtime
