#include "footprint/byte_ranges.hpp"

#include "support/containers.hpp"

#include <utility>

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

ByteRanges::ByteRanges(std::vector<ByteRange> parts) {
  // In order, each lands at the end.
  sort_by_address(parts);
  for (const ByteRange part : parts)
    add(part);
}

void ByteRanges::add(const ByteRanges &other) {
  for (const ByteRange range : other)
    add(range);
}

void ByteRanges::add(ByteRange range) {
  if (range.empty())
    return;
  if (ranges.empty()) {
    if (only.empty() || (only.begin <= range.end && range.begin <= only.end)) {
      only = hull(only, range);
      return;
    }
    ranges.reserve(4);
    ranges.push_back(std::exchange(only, {}));
  }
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
  for (ByteRange rest : *this) {
    for (const auto *hole = first_ending_after(other, rest.begin);
         hole != other.end() && hole->begin < rest.end; ++hole) {
      result.add({rest.begin, hole->begin});
      rest.begin = hole->end;
    }
    result.add(rest);
  }
  return result;
}

ByteRanges ByteRanges::operator&(const ByteRanges &other) const {
  ByteRanges result;
  for (const ByteRange range : *this)
    for (const auto *part = first_ending_after(other, range.begin);
         part != other.end() && part->begin < range.end; ++part)
      result.add(intersect(range, *part));
  return result;
}

bool ByteRanges::overlaps(ByteRange range) const {
  const auto *found = first_ending_after(*this, range.begin);
  return found != end() && found->overlaps(range);
}

bool ByteRanges::overlaps(const ByteRanges &other) const {
  return any_of(other, [&](ByteRange range) { return overlaps(range); });
}

std::size_t ByteRanges::size() const {
  std::size_t total = 0;
  for (const ByteRange range : *this)
    total += range.size();
  return total;
}

} // namespace apollo::runtime
