#include "footprint/range_tree.hpp"

#include <algorithm>

namespace apollo::runtime {

void RangeTree::add(ByteRange range) {
  if (range.empty())
    return;
  auto at = begin_by_end.lower_bound(range.begin);
  for (; at != begin_by_end.end() && at->second <= range.end;
       at = begin_by_end.erase(at)) {
    range.begin = std::min(range.begin, at->second);
    if (at->first >= range.end) {
      at->second = range.begin;
      return;
    }
  }
  begin_by_end.emplace_hint(at, range.end, range.begin);
}

void RangeTree::add(const ByteRanges &ranges) {
  for (const ByteRange range : ranges)
    add(range);
}

void RangeTree::remove(const ByteRanges &ranges) {
  for (const ByteRange range : ranges)
    for (auto at = begin_by_end.upper_bound(range.begin);
         at != begin_by_end.end() && at->second < range.end;
         at = begin_by_end.erase(at)) {
      if (at->second < range.begin)
        begin_by_end.emplace_hint(at, range.begin, at->second);
      if (at->first > range.end) {
        at->second = range.end;
        break;
      }
    }
}

ByteRanges RangeTree::operator&(const ByteRanges &ranges) const {
  ByteRanges common;
  for (const ByteRange range : ranges)
    for (auto at = begin_by_end.upper_bound(range.begin);
         at != begin_by_end.end() && at->second < range.end; ++at)
      common.add(intersect(range, {at->second, at->first}));
  return common;
}

bool RangeTree::overlaps(ByteRange range) const {
  const auto at = begin_by_end.upper_bound(range.begin);
  return at != begin_by_end.end() && range.overlaps({at->second, at->first});
}

bool RangeTree::overlaps(const ByteRanges &ranges) const {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](ByteRange range) { return overlaps(range); });
}

} // namespace apollo::runtime
