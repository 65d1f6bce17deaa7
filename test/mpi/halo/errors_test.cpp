#include "mpi/halo/mesh.hpp"

#include <gtest/gtest.h>

#include <climits>

namespace apollo::test {
namespace {

bool is_last_rank() { return world_rank() == world_size() - 1; }
std::string last_rank() { return "rank " + std::to_string(world_size() - 1); }

template <class T = double>
std::string refusal(MPI_Comm comm, const mpi::HaloShape &shape) {
  const std::string message =
      error_of([&] { mpi::HaloExchange<T>(comm, shape); });
  const std::string start = "apollo::mpi: halo: ";
  return message.rfind(start, 0) == 0 ? message.substr(start.size()) : message;
}

/// The other ranks have 4 by 4 cells.
std::string refusal_of_last(const mpi::HaloShape &shape) {
  return refusal(Grid({0, 1}, {1, 0}).comm,
                 is_last_rank() ? shape : mpi::HaloShape{{4, 4}});
}

TEST(HaloErrors, NameTheRankWithImpossibleNumbers) {
  const std::string there = "on " + last_rank() + ", the ";
  EXPECT_EQ(refusal_of_last({{4}}), there + "number of extents is 1 for a "
                                            "communicator of 2 dimensions");
  EXPECT_EQ(refusal_of_last({{4, 4}, {1, 1, 1}}),
            there + "number of widths is 3 for a communicator of 2 dimensions");
  EXPECT_EQ(refusal_of_last({{4, 0}}), there + "extent along axis 1 is 0");
  EXPECT_EQ(refusal_of_last({{4, 4}, {-1}}),
            there + "width along axis 0 is -1");
  EXPECT_EQ(refusal_of_last({{4, 4}, {1}, 0}),
            there + "number of components is 0");
  for (const mpi::HaloShape &huge :
       {mpi::HaloShape{{INT64_MAX, 4}}, mpi::HaloShape{{INT_MAX, INT_MAX}},
        mpi::HaloShape{{4, 4}, {INT64_MAX}},
        mpi::HaloShape{{4, 4}, {1}, INT64_MAX}})
    EXPECT_EQ(refusal_of_last(huge),
              there + "array is too large to be addressed");
}

TEST(HaloErrors, RefuseABlockThinnerThanItsHalo) {
  EXPECT_EQ(refusal(Grid({0}, {1}).comm, {{is_last_rank() ? 1 : 2}, {2}}),
            "on " + last_rank() +
                ", the block is thinner than the halo along axis 0: its extent "
                "is 1 and the width 2");
  EXPECT_EQ(refusal(Grid({0, 1}, {1, 0}).comm, {{2, 1}, {2}}), "no error");
}

TEST(HaloErrors, ShowWhatDiffersBetweenRanks) {
  if (world_size() == 1)
    GTEST_SKIP() << "one rank cannot differ";
  const std::string there = " on " + last_rank();
  EXPECT_EQ(refusal_of_last({{4, 4}, {1, 2}}),
            "the width along axis 1 is 1 on rank 0 but 2" + there);
  EXPECT_EQ(refusal_of_last({{4, 4}, {1}, 3}),
            "the number of components is 1 on rank 0 but 3" + there);
  EXPECT_EQ(refusal_of_last({{4, 4}, {1}, 1, true}),
            "corners is false on rank 0 but true" + there);
  EXPECT_EQ(refusal_of_last({{4, 5}}),
            "on rank 0, the extent along axis 1 is 4, but it is 5" + there +
                ", the neighbour along axis 0");
  const Grid ring({0}, {1});
  EXPECT_EQ(is_last_rank() ? refusal<float>(ring.comm, {{4}})
                           : refusal<double>(ring.comm, {{4}}),
            "the size of an element is 8 on rank 0 but 4" + there);
}

TEST(HaloErrors, RefuseAFaceThatMpiCannotCount) {
  EXPECT_EQ(refusal(Grid({0, 1}, {0, 0}).comm, {{1, 1 << 28}}),
            world_size() == 1
                ? "no error"
                : "on rank 0, the face along axis 0 has 2147483648 bytes, and "
                  "MPI can count only to 2147483647");
}

TEST(HaloErrors, RefuseOtherCommunicators) {
  EXPECT_EQ(refusal(MPI_COMM_WORLD, {{4}}),
            "the communicator is not Cartesian; make one with MPI_Cart_create");
  EXPECT_EQ(refusal(Grid({0, 1, 1, 1}, {0, 0, 0, 0}).comm, {{4, 4, 4, 4}}),
            "the communicator has 4 dimensions, not one to three");
  EXPECT_EQ(refusal(MPI_COMM_NULL, {{4}}),
            "apollo::mpi: communicator: it is MPI_COMM_NULL");
}

TEST(HaloErrors, RefuseAnUnknownImplementation) {
  const Grid ring({0}, {1});
  EXPECT_NE(error_of([&] {
              mpi::HaloExchange<int>(ring.comm, {{4}}, "pigeon");
            }).find("pigeon"),
            std::string::npos);
}

TEST(HaloErrors, LeaveTheExchangeUsableAfterAWrongCall) {
  const Grid ring({0}, {1});
  const Mesh mesh(ring, {{2}, {1}});
  std::vector<int> array = mesh.before<int>(0);
  mpi::HaloExchange<int> halo(ring.comm, mesh.shape);
  EXPECT_EQ(error_of([&] { halo.wait(); }),
            "apollo::mpi: halo: wait() without a start()");
  EXPECT_EQ(error_of([&] { halo.exchange(nullptr); }),
            "apollo::mpi: halo: the array is null");
  halo.start(array.data());
  EXPECT_NE(error_of([&] { halo.exchange(array.data()); }).find("no wait()"),
            std::string::npos);
  mpi::HaloExchange<int> moved = std::move(halo);
  // NOLINTNEXTLINE(bugprone-use-after-move,clang-analyzer-cplusplus.Move)
  EXPECT_EQ(error_of([&] { halo.wait(); }),
            "apollo::mpi: halo: this HaloExchange has been moved from");
  moved.wait();
  EXPECT_EQ(array, mesh.after<int>(0));
}

} // namespace
} // namespace apollo::test
