#include "data/residency/read_ahead.hpp"
#include "heap/free_pages.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace apollo::runtime {
namespace {

TEST(FreePages, JoinsNeighboursAndFindsTheShortestRun) {
  heap::FreePages free;
  free.add({10, 20});
  free.add({30, 35});
  free.add({40, 50});
  EXPECT_EQ(free.find(5), 30U);
  EXPECT_EQ(free.find(11), std::nullopt);
  free.add({35, 40});
  EXPECT_EQ(free.find(11), 30U);
  free.remove({32, 34});
  EXPECT_EQ(free.find(11), 34U);
  EXPECT_TRUE(free.contains({30, 32}));
  EXPECT_FALSE(free.contains({30, 33}));
}

/// The sizes of the pieces that serve a pass, in pages.
std::vector<std::size_t> pieces_for(int step, int touches) {
  ReadAhead ahead;
  std::vector<std::size_t> sizes;
  ByteRange latest;
  for (int touch = 0; touch < touches; ++touch) {
    const std::uintptr_t page = 1000 + (touch * step);
    if (latest.overlaps({page, page + 1}))
      continue;
    latest = ahead.piece_at({page, page + 1});
    sizes.push_back(latest.size());
  }
  return sizes;
}

TEST(ReadAhead, DoublesInEitherDirection) {
  const std::vector<std::size_t> doubling{1, 1, 2, 4, 8, 16};
  EXPECT_EQ(pieces_for(1, 32), doubling);
  EXPECT_EQ(pieces_for(-1, 32), doubling);
}

TEST(ReadAhead, TakesOnlyThePagesOfAColumn) {
  EXPECT_EQ(pieces_for(2, 20), std::vector<std::size_t>(20, 1));
}

} // namespace
} // namespace apollo::runtime
