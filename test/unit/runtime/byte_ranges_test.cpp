#include "footprint/byte_ranges.hpp"
#include "footprint/layout.hpp"
#include "footprint/range_map.hpp"
#include "footprint/range_tree.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <limits>
#include <random>

namespace apollo::runtime {
namespace {

constexpr std::uintptr_t addresses = 48;
using Bits = std::bitset<addresses>;

Bits bits_of(ByteRange range) {
  Bits bits;
  for (auto address = range.begin; address < range.end; ++address)
    bits.set(address);
  return bits;
}

/// Also checks that the ranges are sorted, apart and not empty.
Bits bits_of(const ByteRanges &ranges) {
  Bits bits;
  std::uintptr_t earliest = 0;
  for (const ByteRange range : ranges) {
    EXPECT_FALSE(range.empty());
    EXPECT_GE(range.begin, earliest);
    earliest = range.end + 1;
    bits |= bits_of(range);
  }
  return bits;
}

/// With the empty ones, and those that end before they begin.
std::vector<ByteRange> all_ranges_below(std::uintptr_t limit) {
  std::vector<ByteRange> ranges;
  for (std::uintptr_t begin = 0; begin < limit; ++begin)
    for (std::uintptr_t end = 0; end < limit; ++end)
      ranges.push_back({begin, end});
  return ranges;
}

struct Modelled {
  ByteRanges ranges;
  Bits bits;
};

Modelled random_set(std::mt19937 &random) {
  Modelled set;
  for (auto count = random() % 10; count > 0; --count) {
    const std::uintptr_t begin = random() % addresses;
    const ByteRange range{begin, std::min(addresses, begin + (random() % 9))};
    set.ranges.add(range);
    set.bits |= bits_of(range);
  }
  return set;
}

TEST(ByteRange, OverlapAndIntersectionMatchABitset) {
  for (const ByteRange one : all_ranges_below(7)) {
    for (const ByteRange other : all_ranges_below(7)) {
      const Bits common = bits_of(one) & bits_of(other);
      ASSERT_EQ(one.overlaps(other), common.any())
          << one.begin << '-' << one.end << ", " << other.begin << '-'
          << other.end;
      ASSERT_EQ(bits_of(intersect(one, other)), common);
    }
  }
}

TEST(ByteRange, ContainsItsParts) {
  for (const ByteRange whole : all_ranges_below(7))
    for (const ByteRange part : all_ranges_below(7))
      if (!part.empty())
        ASSERT_EQ(whole.contains(part),
                  (bits_of(part) & ~bits_of(whole)).none());
}

TEST(ByteRange, HullSpansTheGapAndIgnoresEmptyRanges) {
  EXPECT_EQ(hull({8, 9}, {2, 4}), (ByteRange{2, 9}));
  EXPECT_EQ(hull({}, {2, 4}), (ByteRange{2, 4}));
  EXPECT_EQ(hull({2, 4}, {9, 9}), (ByteRange{2, 4}));
}

TEST(ByteRanges, SetOperationsMatchABitset) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const Modelled one = random_set(random);
    const Modelled other = random_set(random);
    ASSERT_EQ(bits_of(one.ranges), one.bits);
    ASSERT_EQ(bits_of(one.ranges - other.ranges), one.bits & ~other.bits);
    ASSERT_EQ(bits_of(one.ranges & other.ranges), one.bits & other.bits);
  }
}

TEST(ByteRanges, OverlapMatchesABitset) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 50; ++trial) {
    const Modelled set = random_set(random);
    for (const ByteRange range : all_ranges_below(addresses))
      ASSERT_EQ(set.ranges.overlaps(range), (set.bits & bits_of(range)).any())
          << set.bits << ", " << range.begin << '-' << range.end;
  }
}

TEST(ByteRanges, SearchesMatchALinearScan) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 50; ++trial) {
    const ByteRanges set = random_set(random).ranges;
    RangeMap<ByteRange> map;
    for (const ByteRange range : set)
      map[range.begin] = range;
    for (const ByteRange asked : all_ranges_below(addresses)) {
      std::vector<ByteRange> met;
      const ByteRange *around = nullptr;
      for (const ByteRange &range : set) {
        if (range.overlaps(asked))
          met.push_back(range);
        if (range.overlaps(asked) && range.contains(asked))
          around = &range;
      }
      std::vector<ByteRange> found;
      for (const auto &[begin, range] : overlapping(map, asked))
        found.push_back(range);
      ASSERT_EQ(found, met);
      ASSERT_EQ(find_containing(set, asked), around);
    }
  }
}

TEST(Layout, ArraysThatOverlapMergeButThoseThatTouchDoNot) {
  EXPECT_EQ(merge_overlapping({{8, 12}, {}, {2, 6}, {4, 8}, {3, 4}}),
            (std::vector<ByteRange>{{2, 8}, {8, 12}}));
}

TEST(Layout, RelationsAreTransitiveButNotThroughANullPointer) {
  const auto group = find_groups(
      {{8, 16, 24, 0, 32}, {}, {}, {{0, 1}, {2, 1}, {2, 3}, {3, 4}}});
  EXPECT_EQ(group[0], group[2]);
  EXPECT_NE(group[2], group[4]);
}

TEST(RangeTree, ChangesAsABitsetDoes) {
  std::mt19937 random(3);
  RangeTree tree;
  Bits bits;
  for (int trial = 0; trial < 5000; ++trial) {
    const Modelled change = random_set(random);
    if (random() % 2 == 0) {
      tree.add(change.ranges);
      bits |= change.bits;
    } else {
      tree.remove(change.ranges);
      bits &= ~change.bits;
    }
    const Modelled asked = random_set(random);
    ASSERT_EQ(bits_of(tree & ByteRanges(ByteRange{0, addresses})), bits);
    ASSERT_EQ(bits_of(tree & asked.ranges), bits & asked.bits);
    ASSERT_EQ(tree.overlaps(asked.ranges), (bits & asked.bits).any());
  }
}

TEST(ByteRanges, ReachesBothEndsOfTheAddressSpace) {
  constexpr auto top = std::numeric_limits<std::uintptr_t>::max();
  ByteRanges all;
  all.add({top - 8, top});
  all.add({0, top - 8});
  ByteRanges middle;
  middle.add({1, top - 1});

  const ByteRanges ends = all - middle;
  EXPECT_EQ(std::vector(ends.begin(), ends.end()),
            (std::vector<ByteRange>{{0, 1}, {top - 1, top}}));
}

} // namespace
} // namespace apollo::runtime
