#include "../cluster.hpp"

#include <gtest/gtest.h>

namespace amr {
namespace {

int times_covered(Index cell, const Boxes &boxes) {
  return static_cast<int>(
      std::count_if(boxes.begin(), boxes.end(), [&](Box box) {
        return !(box & Box{cell, cell + east + north}).empty();
      }));
}

std::vector<Index> cells_of(const Boxes &boxes) {
  std::vector<Index> cells;
  for (const Box box : boxes)
    for (int n = 0; n < box.size(); ++n)
      cells.push_back(box.cell(n));
  return cells;
}

TEST(Boxes, SubtractionLeavesEachOtherCellOnce) {
  const Box box{{-2, -2}, {10, 8}};
  const Boxes holes{{{0, 0}, {4, 4}},
                    {{2, 3}, {20, 5}},
                    {{-9, 7}, {0, 9}},
                    {{10, 0}, {12, 2}}};
  const Boxes rest = subtract(box, holes);
  for (const Index cell : cells_of({box.grown(1)}))
    EXPECT_EQ(times_covered(cell, rest),
              times_covered(cell, {box}) && !times_covered(cell, holes));
}

TEST(Boxes, ChoppingLeavesNoSlivers) {
  const Box box{{3, 5}, {20, 13}};
  const Boxes parts = chop(box, 8);
  ASSERT_EQ(parts.size(), 3U);
  for (const Box part : parts)
    EXPECT_TRUE(part.width() == 5 || part.width() == 6);
  for (const Index cell : cells_of({box.grown(1)}))
    EXPECT_EQ(times_covered(cell, parts), times_covered(cell, {box}));
}

TEST(Clustering, CutsAtHolesAndAtCorners) {
  EXPECT_TRUE(cluster({}, 0.8).empty());
  const Boxes apart{{{0, 0}, {3, 3}}, {{17, 1}, {30, 9}}};
  const Boxes letter_l{{{0, 0}, {20, 3}}, {{0, 3}, {3, 20}}};
  for (const Boxes &shape : {apart, letter_l}) {
    const Boxes boxes = cluster(cells_of(shape), 0.9);
    EXPECT_EQ(boxes.size(), 2U);
    EXPECT_EQ(cells_of(boxes).size(), cells_of(shape).size());
  }
}

TEST(Clustering, CoversAnArcWithEfficientDisjointBoxes) {
  std::vector<Index> arc;
  for (const Index cell : cells_of({{{0, 0}, {50, 50}}}))
    if (const int r2 = cell.x * cell.x + cell.y * cell.y;
        r2 > 1600 && r2 < 2000)
      arc.push_back(cell);
  const Boxes boxes = cluster(arc, 0.75);
  EXPECT_LT(boxes.size(), arc.size() / 10);
  for (const Index tag : arc)
    EXPECT_EQ(times_covered(tag, boxes), 1);
  for (const Index cell : cells_of(boxes))
    EXPECT_EQ(times_covered(cell, boxes), 1);
  for (const Box box : boxes) {
    int tagged = 0;
    for (const Index tag : arc)
      tagged += times_covered(tag, {box});
    EXPECT_GE(tagged, 0.75 * box.size());
  }
}

} // namespace
} // namespace amr
