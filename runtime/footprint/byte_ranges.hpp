#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace apollo::runtime {

/// The addresses `[begin, end)`.
struct ByteRange {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;

  static ByteRange at(const void *pointer, std::size_t size) {
    const auto begin = reinterpret_cast<std::uintptr_t>(pointer);
    return {begin, begin + size};
  }

  std::size_t size() const { return end - begin; }
  bool empty() const { return begin >= end; }
  bool overlaps(ByteRange other) const {
    return !empty() && !other.empty() && begin < other.end && other.begin < end;
  }
  bool contains(ByteRange other) const {
    return begin <= other.begin && other.end <= end;
  }
  bool operator==(ByteRange other) const {
    return begin == other.begin && end == other.end;
  }
};

ByteRange intersect(ByteRange one, ByteRange other);
/// An empty operand is ignored.
ByteRange hull(ByteRange one, ByteRange other);

inline char *to_pointer(std::uintptr_t address) {
  return reinterpret_cast<char *>(address); // NOLINT(performance-no-int-to-ptr)
}

// An item in what follows is a ByteRange, or has one as its `bytes`.
inline ByteRange range_of(ByteRange range) { return range; }
template <class Item> ByteRange range_of(const Item &item) {
  return item.bytes;
}

template <class Item> void sort_by_address(std::vector<Item> &items) {
  std::sort(items.begin(), items.end(), [](const Item &one, const Item &other) {
    return range_of(one).begin < range_of(other).begin;
  });
}

/// The items are sorted and do not overlap.
template <class Items>
auto first_ending_after(Items &items, std::uintptr_t address) {
  return std::partition_point(
      items.begin(), items.end(),
      [&](const auto &item) { return range_of(item).end <= address; });
}

/// Likewise. Null if no item holds all of `bytes`, or if that is empty.
template <class Items> auto *find_containing(Items &items, ByteRange bytes) {
  const auto at = first_ending_after(items, bytes.begin);
  return !bytes.empty() && at != items.end() && range_of(*at).contains(bytes)
             ? &*at
             : nullptr;
}

/// A set of addresses, as sorted ranges that neither overlap nor touch.
class ByteRanges {
public:
  ByteRanges() = default;
  explicit ByteRanges(ByteRange range) { add(range); }
  explicit ByteRanges(std::vector<ByteRange> parts);

  void add(ByteRange range);
  void add(const ByteRanges &other);
  ByteRanges operator-(const ByteRanges &other) const;
  ByteRanges operator&(const ByteRanges &other) const;
  bool overlaps(ByteRange range) const;
  bool overlaps(const ByteRanges &other) const;
  bool empty() const { return begin() == end(); }
  /// The number of addresses.
  std::size_t size() const;

  const ByteRange *begin() const {
    return ranges.empty() ? &only : ranges.data();
  }
  const ByteRange *end() const {
    return begin() + (only.empty() ? ranges.size() : 1);
  }

private:
  /// Most sets are one range, which needs no allocation. It is empty once
  /// `ranges` is in use.
  ByteRange only;
  std::vector<ByteRange> ranges;
};

template <class Item> ByteRanges union_of(const std::vector<Item> &items) {
  ByteRanges all;
  for (const Item &item : items)
    all.add(range_of(item));
  return all;
}

} // namespace apollo::runtime
