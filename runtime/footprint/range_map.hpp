#pragma once

#include "footprint/byte_ranges.hpp"

#include <map>

namespace apollo::runtime {

/// Items that do not overlap, by their first address.
template <class Item> using RangeMap = std::map<std::uintptr_t, Item>;

template <class Iterator> struct Subrange {
  Iterator begin() const { return first; }
  Iterator end() const { return last; }
  bool empty() const { return first == last; }

  Iterator first;
  Iterator last;
};

template <class Item> auto overlapping(RangeMap<Item> &items, ByteRange bytes) {
  auto first = items.upper_bound(bytes.begin);
  auto last = first;
  if (first != items.begin() &&
      range_of(std::prev(first)->second).overlaps(bytes))
    --first;
  while (last != items.end() && last->first < bytes.end)
    ++last;
  return Subrange<decltype(first)>{first, last};
}

} // namespace apollo::runtime
