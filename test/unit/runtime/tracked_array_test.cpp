#include "data/residency/tracked_array.hpp"

#include <gtest/gtest.h>

namespace apollo::runtime {
namespace {

constexpr ByteRange array_bytes{4096, 4096 + 800000};

TEST(TrackedArray, ANewDiscardedArrayHasItsHomeWhereItIsFirstWritten) {
  TransferModel costs;
  const ArrayUse all{ByteRanges(array_bytes), ByteRanges(array_bytes)};
  for (const Side first : {Side::host, Side::device}) {
    TrackedArray array(array_bytes, ArrayKind::resident, costs);
    array.discard(all.written);
    EXPECT_EQ(array.transfer_cost(all).seconds[first], 0);

    array.note_written(first, all.written);
    EXPECT_EQ(array.transfer_cost(all).affinity->home(), first);
    EXPECT_GT(array.transfer_cost(all).seconds[other(first)], 0);

    array.discard(all.written);
    array.note_written(other(first), all.written);
    EXPECT_EQ(array.transfer_cost(all).affinity->home(), first);
  }
}

TEST(TrackedArray, AnArrayWithValuesKeepsItsHomeWhenWrittenElsewhere) {
  TransferModel costs;
  const ByteRanges part(ByteRange{4096, 8192});
  TrackedArray array(array_bytes, ArrayKind::resident, costs);
  array.discard(part);
  array.note_written(Side::device, part);
  EXPECT_EQ(array.transfer_cost({}).affinity->home(), Side::host);
}

} // namespace
} // namespace apollo::runtime
