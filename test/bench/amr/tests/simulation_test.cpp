#include "../regrid.hpp"
#include "../verify.hpp"

#include <gtest/gtest.h>

namespace amr {
namespace {

std::string path_of_deck(const std::string &name) {
  const std::string self = __FILE__;
  return self.substr(0, self.rfind('/')) + "/../decks/" + name + ".deck";
}

struct FinishedRun {
  FinishedRun(const std::string &name,
              const std::vector<std::string> &overrides)
      : deck(read_deck(path_of_deck(name), overrides)),
        mesh(make_mesh(deck, alone)), record(simulate(mesh, deck)),
        verdict(verify(mesh, record, deck)) {}

  Ranks alone;
  Deck deck;
  Mesh mesh;
  Record record;
  Verdict verdict;
};

/// Disjoint patches of legal sizes, a coarse cell inside the coarser level.
void expect_proper_level(const Mesh &mesh, int l, const Deck &deck) {
  const Boxes boxes = mesh.levels[l].boxes();
  ASSERT_FALSE(boxes.empty());
  for (const Box box : boxes) {
    EXPECT_GE(std::min(box.width(), box.height()), deck.smallest_patch);
    EXPECT_LE(std::max(box.width(), box.height()), deck.largest_patch);
    int shared = 0;
    for (const Box other : boxes)
      shared += (box & other & deck.domain(l)).size();
    EXPECT_EQ(shared, box.size());
    const Box needed = box.coarsened().grown(1) & deck.domain(l - 1);
    EXPECT_TRUE(subtract(needed, mesh.levels[l - 1].boxes()).empty());
  }
}

class EachDeck : public testing::TestWithParam<const char *> {};

TEST_P(EachDeck, RefinementComesNearTheFineMeshWithFewerCells) {
  const FinishedRun coarse(GetParam(), {"cells=24", "height=1", "levels=1"});
  const FinishedRun refined(GetParam(), {"cells=24", "height=1", "levels=3"});
  const FinishedRun fine(GetParam(), {"cells=96", "height=1", "levels=1"});
  EXPECT_EQ(refined.verdict.fault, "");
  const double gap = coarse.verdict.density_error - fine.verdict.density_error;
  EXPECT_GT(gap, 0.4 * coarse.verdict.density_error);
  EXPECT_NEAR(refined.verdict.density_error, fine.verdict.density_error,
              0.05 * gap);
  EXPECT_LT(refined.record.cell_updates, fine.record.cell_updates);
}

TEST_P(EachDeck, ManySmallPatchesNestAndConserve) {
  const FinishedRun run(GetParam(),
                        {"cells=16", "levels=4", "smallest_patch=4",
                         "largest_patch=12", "regrid_interval=3",
                         "tag_buffer=1", "efficiency=0.9", "max_steps=200"});
  EXPECT_LT(run.verdict.imbalance, 1e-13);
  for (int l = 1; l < run.mesh.depth(); ++l)
    expect_proper_level(run.mesh, l, run.deck);
}

TEST_P(EachDeck, TheAnswerDoesNotDependOnHowLevelsAreCut) {
  const FinishedRun whole(GetParam(), {"cells=32", "max_steps=100"});
  const FinishedRun cut(GetParam(),
                        {"cells=32", "max_steps=100", "largest_patch=8"});
  EXPECT_GT(cut.record.patch_sizes.total(),
            2 * whole.record.patch_sizes.total());
  EXPECT_EQ(cut.mesh.time, whole.mesh.time);
  EXPECT_NEAR(cut.verdict.checksum / whole.verdict.checksum, 1, 1e-13);
}

INSTANTIATE_TEST_SUITE_P(Simulation, EachDeck,
                         testing::Values("sod", "sedov", "noh"),
                         [](const auto &info) { return info.param; });

TEST(Verification, NoticesAWrongState) {
  FinishedRun run("sod", {"cells=64", "levels=1"});
  const ConservedView state = run.mesh.levels[0].patches[0].state.view();
  const auto fault_after_adding = [&](Index cell, Conserved change) {
    state.store(cell, state[cell] + change);
    return verify(run.mesh, run.record, run.deck).fault;
  };
  EXPECT_EQ(run.verdict.fault, "");
  EXPECT_EQ(fault_after_adding({0, 0}, {0, 0, 0, 1e-6}),
            "mass or energy was not conserved");
  fault_after_adding({0, 0}, {8, 0, 0, -1e-6});
  EXPECT_EQ(
      fault_after_adding({1, 0}, {-8, 0, 0, 0}).rfind("the density is off", 0),
      0U);
  EXPECT_EQ(fault_after_adding({2, 0}, {0, std::nan(""), 0, 0}),
            "the state is not finite");
}

} // namespace
} // namespace amr
