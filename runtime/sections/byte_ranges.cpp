#include "sections/byte_ranges.hpp"

#include <algorithm>

namespace apollo::runtime {

ByteRange intersect(ByteRange one, ByteRange other) {
  return one.overlaps(other) ? ByteRange{std::max(one.begin, other.begin),
                                         std::min(one.end, other.end)}
                             : ByteRange{};
}

ByteRange hull(ByteRange one, ByteRange other) {
  if (one.empty() || other.empty())
    return one.empty() ? other : one;
  return {std::min(one.begin, other.begin), std::max(one.end, other.end)};
}

void ByteRanges::add(ByteRange range) {
  if (range.empty())
    return;
  const auto first =
      std::partition_point(ranges.begin(), ranges.end(), [&](ByteRange known) {
        return known.end < range.begin;
      });
  auto last = first;
  for (; last != ranges.end() && last->begin <= range.end; ++last)
    range = hull(range, *last);
  ranges.insert(ranges.erase(first, last), range);
}

ByteRanges ByteRanges::operator-(const ByteRanges &other) const {
  ByteRanges result;
  for (ByteRange rest : ranges) {
    for (const ByteRange hole : other.ranges) {
      if (!rest.overlaps(hole))
        continue;
      result.add({rest.begin, hole.begin});
      rest.begin = hole.end;
    }
    result.add(rest);
  }
  return result;
}

ByteRanges ByteRanges::operator&(const ByteRanges &other) const {
  return *this - (*this - other);
}

bool ByteRanges::overlaps(ByteRange range) const {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](ByteRange known) { return known.overlaps(range); });
}

} // namespace apollo::runtime
