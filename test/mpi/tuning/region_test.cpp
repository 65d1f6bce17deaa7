#include "mpi/support/traffic.hpp"
#include "mpi/tuning/made_up.hpp"

#include <apollo/mpi/region.hpp>

#include <memory>

namespace apollo::mpi::detail {
namespace {

/// Each operation alone is best at "a", but "b" of the first and "c" of the
/// second save the last rank's computation more than they cost.
struct MadeUpStep {
  void run() {
    region->begin();
    const std::size_t one = first->call();
    const std::size_t other = second.call();
    if (is_last_rank())
      made_up_time += one == 1 && other == 2 ? 70e-6 : 100e-6;
    region->end();
  }

  std::string settle() {
    for (int steps = 0; steps < 32 || (steps < 1000 && !region->is_settled());
         ++steps)
      run();
    EXPECT_TRUE(region->is_settled());
    return first->settle() + second.settle();
  }

  std::optional<Region> region{MPI_COMM_WORLD};
  std::optional<MadeUpOperation> first{std::vector<double>{10, 12, 14}};
  MadeUpOperation second{{10, 12, 14}};
};

TEST(Region, FindsWhatPaysOnlyTogether) {
  MadeUpStep step;
  EXPECT_EQ(step.settle(), "bc");
  EXPECT_EQ(step.first->prepared, std::set<std::size_t>{1});
  EXPECT_EQ(step.second.call(), 2U) << "outside the region too";

  const long before = test::traffic().collectives;
  for (int steps = 0; steps < 20'000; ++steps)
    step.run();
  EXPECT_LT(test::traffic().collectives - before, 100);

  step.region.reset();
  EXPECT_EQ(step.second.call(), 0U);
  EXPECT_EQ(step.second.settle(), "a");
}

TEST(Region, TakesOverAnOperationThatReplacesAnother) {
  MadeUpStep step;
  step.settle();
  step.first.emplace(std::vector<double>{10, 12, 14});
  for (int steps = 0; steps < 200; ++steps)
    step.run();
  EXPECT_EQ(step.settle(), "bc");
}

TEST(Region, LeavesAForcedOperationAlone) {
  MadeUpStep step;
  Subject forced = made_up_subject(3);
  forced.forced = "b";
  step.first.emplace(std::vector<double>{10, 12, 14}, forced);
  EXPECT_EQ(step.settle(), "bc");
  EXPECT_EQ(step.first->ran.find_first_not_of('b'), std::string::npos);
}

TEST(Region, LeavesOperationsOnOtherRanksToThemselves) {
  if (test::world_size() == 1)
    GTEST_SKIP();
  MadeUpStep step;
  step.first.emplace(std::vector<double>{10, 12, 14}, made_up_subject(3),
                     std::set<std::size_t>{}, MPI_COMM_SELF);
  EXPECT_EQ(step.settle(), "aa");
}

TEST(Region, TakesOverWhatFirstRanInARegionOfOtherRanks) {
  MadeUpStep step;
  {
    Region alone(MPI_COMM_SELF);
    if (is_last_rank())
      alone.begin();
    step.second.call();
    if (is_last_rank())
      alone.end();
  }
  EXPECT_EQ(step.settle(), "bc");
}

TEST(Region, WorksWithReorderedRanks) {
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -test::world_rank(), &reversed);
  MadeUpStep step;
  step.first.emplace(std::vector<double>{10, 12, 14}, made_up_subject(3),
                     std::set<std::size_t>{}, reversed);
  MPI_Comm_free(&reversed);
  EXPECT_EQ(step.settle(), "bc");
}

TEST(Region, WaitsWhileRanksSeeDifferentOperationsInIt) {
  if (test::world_size() == 1)
    GTEST_SKIP();
  Region region(MPI_COMM_WORLD);
  MadeUpOperation operation({10, 12});
  for (int steps = 0; steps < 300; ++steps) {
    region.begin();
    if (is_last_rank())
      operation.call();
    region.end();
    if (!is_last_rank())
      operation.call();
  }
  EXPECT_FALSE(region.is_settled());
  EXPECT_EQ(operation.settle(), "a");
}

TEST(Region, RefusesCallsOutOfTurn) {
  Region region(MPI_COMM_WORLD);
  EXPECT_EQ(test::error_of([&] { region.end(); }),
            "apollo::mpi: region: end() without a begin()");
  region.begin();
  EXPECT_EQ(test::error_of([&] { region.begin(); }),
            "apollo::mpi: region: the last begin() has had no end()");
}

} // namespace
} // namespace apollo::mpi::detail
