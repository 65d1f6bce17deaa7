#include "mpi/halo/fault_injection.hpp"
#include "mpi/halo/mesh.hpp"
#include "mpi/support/traffic.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

namespace apollo::test {
namespace {

using mpi::HaloExchange;
using Word = std::uint64_t;

const std::string shared_memory = "shared-aao-hand";

/// Another rank is late each time.
void skew(int step) {
  if (step % world_size() == world_rank())
    usleep(200);
}

/// Odd and even ranks go through their arrays at different rates.
template <class T>
void expect_right_halos(HaloExchange<T> &halo, const Mesh &mesh, int steps) {
  std::array<std::vector<T>, 2> arrays;
  for (int step = 0; step < steps; ++step) {
    std::vector<T> &array = arrays[(step >> (world_rank() % 2)) % 2];
    const std::vector<T> values = mesh.before<T>(step);
    array.assign(values.begin(), values.end());
    ASSERT_EQ(array.size(), halo.size());
    skew(step);
    if (step % 4 < 2) {
      halo.exchange(array.data());
    } else {
      halo.start(array.data());
      skew(step + 1);
      halo.wait();
    }
    EXPECT_TRUE(have_same_bytes(array, mesh.after<T>(step)))
        << halo.choice().implementation << " at step " << step;
  }
}

template <class T>
void expect_all_right(const Grid &grid, const mpi::HaloShape &smallest) {
  const Mesh mesh(grid, smallest);
  for (const std::string &name : mpi::halo_implementations()) {
    HaloExchange<T> halo(grid.comm, mesh.shape, name);
    expect_right_halos(halo, mesh, 5);
    EXPECT_EQ(halo.choice().implementation, name);
  }
}

TEST(Implementations, IncludeTheTwentyOfAdcl) {
  const auto listed = mpi::halo_implementations();
  EXPECT_EQ(std::set(listed.begin(), listed.end()).size(), 31U);
  const auto is_new = [](const std::string &name) {
    return name.find("-hand") != std::string::npos ||
           name.rfind("persistent", 0) == 0 || name.rfind("neighbor", 0) == 0;
  };
  EXPECT_EQ(listed.size() - std::count_if(listed.begin(), listed.end(), is_new),
            20U);
}

// Too long to be sent eagerly, so a wrong order of blocking calls would hang.
TEST(EveryImplementation, RingWithLongMessages) {
  expect_all_right<Word>({{0}, {1}}, {{1}, {1}, 3000});
}

TEST(EveryImplementation, OpenLineOfBytes) {
  expect_all_right<char>({{0}, {0}}, {{3}, {3}});
}

TEST(EveryImplementation, TorusWithCorners) {
  expect_all_right<float>({{0, 0}, {1, 1}}, {{3, 4}, {2, 1}, 3, true});
}

TEST(EveryImplementation, PeriodicBoxWithCorners) {
  expect_all_right<double>({{0, 0, 0}, {1, 1, 1}},
                           {{2, 3, 2}, {1, 2, 1}, 1, true});
}

TEST(EveryImplementation, OpenBoxOfFaces) {
  expect_all_right<std::array<char, 3>>({{0, 0, 0}, {0, 0, 0}},
                                        {{2, 3, 4}, {1, 1, 2}, 2});
}

TEST(EveryImplementation, PartlyPeriodicBoxWithCorners) {
  expect_all_right<short>({{1, 0, 0}, {1, 1, 0}},
                          {{2, 2, 3}, {2, 1, 1}, 1, true});
}

TEST(EveryImplementation, NoHaloAlongSomeAxes) {
  expect_all_right<float>({{0, 0, 1}, {1, 1, 1}},
                          {{3, 2, 4}, {2, 0, 0}, 1, true});
}

TEST(EveryImplementation, IsInFlightBesideAnother) {
  const Grid grid({0, 0}, {1, 1});
  const Mesh mesh(grid, {{3, 2}, {1, 1}, 1, true});
  const auto names = mpi::halo_implementations();
  std::vector<HaloExchange<Word>> halos;
  std::vector<std::vector<Word>> arrays;
  for (const std::string &name : names) {
    halos.emplace_back(grid.comm, mesh.shape, name);
    arrays.push_back(mesh.before<Word>(static_cast<int>(arrays.size())));
  }
  for (std::size_t i = 0; i < halos.size(); ++i)
    halos[i].start(arrays[i].data());
  for (std::size_t i = halos.size(); i-- > 0;) {
    halos[i].wait();
    EXPECT_EQ(arrays[i], mesh.after<Word>(static_cast<int>(i))) << names[i];
  }
}

TEST(CopiedRows, HaveAnySize) {
  const Grid grid({1, 0}, {1, 1});
  for (const int size : {1, 2, 3, 4, 8, 12, 16, 24, 32, 40}) {
    const Mesh mesh(grid, {{3, 2}, {1, 1}, size});
    HaloExchange<char> halo(grid.comm, mesh.shape, "isend_irecv-aao-hand");
    expect_right_halos(halo, mesh, 1);
  }
}

TEST(PersistentRequests, ServeMoreArraysThanTheyRemember) {
  const Grid grid({0}, {1});
  const Mesh mesh(grid, {{2}, {1}});
  HaloExchange<Word> halo(grid.comm, mesh.shape, "persistent-aao-datatype");
  std::vector<std::vector<Word>> arrays(20, std::vector<Word>(halo.size()));
  for (int step = 0; step < 40; ++step) {
    std::vector<Word> &array = arrays[step % arrays.size()];
    std::copy_n(mesh.before<Word>(step).begin(), array.size(), array.begin());
    halo.exchange(array.data());
    EXPECT_EQ(array, mesh.after<Word>(step));
  }
}

TEST(SharedMemory, SendsMessagesOnlyToOtherNodes) {
  const Grid ring({0}, {1});
  const Mesh line(ring, {{2}, {1}});
  const Grid grid({0, 0, 0}, {1, 0, 1});
  const Mesh box(grid, {{2, 3, 2}, {1, 1, 1}, 300, true});
  for (const int ranks_on_node : {1, 2, 3, 8}) {
    const ScopedLimits scoped({false, false, ranks_on_node});
    HaloExchange<Word> halo(grid.comm, box.shape, shared_memory);
    expect_right_halos(halo, box, 4);

    halo = HaloExchange<Word>(ring.comm, line.shape, shared_memory);
    const Traffic before = traffic();
    expect_right_halos(halo, line, 2);
    int elsewhere = 0;
    for (const int step : {1, world_size() - 1})
      elsewhere += (world_rank() + step) % world_size() / ranks_on_node !=
                   world_rank() / ranks_on_node;
    EXPECT_EQ(traffic().sends - before.sends, 2 * elsewhere);
    EXPECT_EQ(traffic().collectives, before.collectives);
  }
}

TEST(SharedMemory, SurvivesNeighboursThatRunAhead) {
  const Grid grid({0}, {0});
  const Mesh mesh(grid, {{1}, {1}, 20});
  HaloExchange<Word> halo(grid.comm, mesh.shape, shared_memory);
  for (int step = 0; step < 300; ++step) {
    std::vector<Word> array = mesh.before<Word>(step);
    halo.exchange(array.data());
    ASSERT_EQ(array, mesh.after<Word>(step));
  }
}

// A synchronous send ends only once its receiver has been inside MPI.
TEST(SharedMemory, LetsTheApplicationsMessagesProgress) {
  const Grid grid({0}, {1});
  const Mesh mesh(grid, {{2}, {1}});
  HaloExchange<Word> halo(grid.comm, mesh.shape, shared_memory);
  std::vector<Word> array = mesh.before<Word>(0);
  MPI_Request request = MPI_REQUEST_NULL;
  int token = world_rank();
  if (world_rank() == 0 && world_size() > 1)
    MPI_Irecv(&token, 1, MPI_INT, 1, 0, grid.comm, &request);
  if (world_rank() == 1) {
    usleep(5000);
    MPI_Ssend(&token, 1, MPI_INT, 0, 0, grid.comm);
  }
  halo.exchange(array.data());
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(array, mesh.after<Word>(0));
}

bool all_ranks_have(const std::string &text) {
  std::array<char, 64> first{};
  text.copy(first.data(), first.size() - 1);
  MPI_Bcast(first.data(), first.size(), MPI_CHAR, 0, MPI_COMM_WORLD);
  return text == first.data();
}

std::string settle(HaloExchange<Word> &halo, const Mesh &mesh) {
  for (int step = 0; step < 2000 && !halo.choice().is_settled; ++step) {
    std::vector<Word> array = mesh.before<Word>(step);
    halo.exchange(array.data());
    EXPECT_EQ(array, mesh.after<Word>(step));
  }
  EXPECT_TRUE(halo.choice().is_settled);
  EXPECT_TRUE(all_ranks_have(halo.choice().implementation));
  return halo.choice().implementation;
}

TEST(TunedHalo, IsRightWhileItSearchesAndLeavesNoWindow) {
  const Grid grid({0, 0}, {1, 0});
  const Mesh mesh(grid, {{4, 3}, {1, 2}, 2, true});
  const int windows = open_windows();
  {
    HaloExchange<Word> halo(grid.comm, mesh.shape);
    expect_right_halos(halo, mesh, 40);
    settle(halo, mesh);
  }
  EXPECT_EQ(open_windows(), windows);
}

TEST(TunedHalo, TakesNoMessageOfTheApplications) {
  const Grid grid({0}, {1});
  const Mesh mesh(grid, {{2}, {1}, 3});
  int received = -1;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, grid.comm,
            &request);
  HaloExchange<Word> halo(grid.comm, mesh.shape);
  expect_right_halos(halo, mesh, 20);
  const int own = world_rank();
  MPI_Send(&own, 1, MPI_INT, own, 0, grid.comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  EXPECT_EQ(received, own);
}

TEST(TunedHalo, LeavesOutWhatOneNodeCannotProvide) {
  if (world_size() == 1)
    GTEST_SKIP() << "one rank needs no window";
  const Grid grid({0}, {1});
  const Mesh mesh(grid, {{5}, {2}, 7});
  const ScopedLimits scoped({true, world_rank() < 2, 2});
  const int windows = open_windows();
  HaloExchange<Word> halo(grid.comm, mesh.shape);
  const std::string winner = settle(halo, mesh);
  for (const std::string primitive : {"shared", "fence_put", "post_get"}) {
    EXPECT_NE(winner.rfind(primitive, 0), 0U);
    const std::string name =
        primitive == "shared" ? shared_memory : primitive + "-aao-datatype";
    EXPECT_NE(error_of([&] {
                HaloExchange<Word>(grid.comm, mesh.shape, name);
              }).find(name),
              std::string::npos);
  }
  EXPECT_EQ(open_windows(), windows);
}

/// The search must do without them.
void expect_left_out(const Mesh &mesh, const Grid &grid,
                     const std::set<std::string> &names) {
  const int windows = open_windows();
  for (const std::string &name : names)
    EXPECT_EQ(
        error_of([&] { HaloExchange<Word>(grid.comm, mesh.shape, name); }),
        "apollo::mpi: halo: " + name + " is not available");
  EXPECT_EQ(open_windows(), windows);
  HaloExchange<Word> halo(grid.comm, mesh.shape);
  EXPECT_EQ(names.count(settle(halo, mesh)), 0U);
}

TEST(TunedHalo, LeavesOutWhatNeedsAnotherCommunicator) {
  if (world_size() == 1 || world_size() > 3)
    GTEST_SKIP() << "one rank needs none, and many add nothing";
  const Grid grid({0}, {1});
  ResourceLimits limits;
  limits.refuses_communicators = true;
  const ScopedLimits scoped(limits);
  expect_left_out({grid, {{2}, {1}, 11}}, grid,
                  {"neighbor-aao-datatype", shared_memory});
}

#ifdef MPICH_VERSION
TEST(TunedHalo, SettlesWhenMpichHasNoCommunicatorLeft) {
  if (world_size() != 2)
    GTEST_SKIP() << "it takes 2,000 collectives";
  const Grid grid({0}, {1});
  const Mesh mesh(grid, {{2}, {1}, 13});
  HaloExchange<Word> halo(grid.comm, mesh.shape);
  MPI_Comm_set_errhandler(grid.comm, MPI_ERRORS_RETURN);
  std::vector<MPI_Comm> taken;
  for (MPI_Comm comm = MPI_COMM_NULL;
       MPI_Comm_dup(grid.comm, &comm) == MPI_SUCCESS;)
    taken.push_back(comm);
  EXPECT_NE(settle(halo, mesh), shared_memory);
  for (MPI_Comm &comm : taken)
    MPI_Comm_free(&comm);
}
#endif

TEST(TunedHalo, LeavesOutWhatOneRankHasNoMemoryFor) {
  if (world_size() == 1 || world_size() > 3)
    GTEST_SKIP() << "one rank needs none, and many add nothing";
  const Grid grid({0}, {1});
  constexpr int components = 2000;
  // Rank 0's array has three cells, and the buffers for packing have four.
  ResourceLimits limits;
  if (world_rank() == 0)
    limits.largest_new = sizeof(Word) * 3 * components;
  const ScopedLimits scoped(limits);
  expect_left_out({grid, {{1}, {1}, components}}, grid,
                  {"isend_irecv-aao-hand", "neighbor-aao-hand", shared_memory});
}

/// Each rank's block is one cell, which holds its rank in the world.
void expect_halos_from_own_pair(HaloExchange<int> &halo, int steps) {
  for (int step = 0; step < steps; ++step) {
    const int own = (100 * step) + world_rank();
    std::array array{-1, own, -1};
    halo.exchange(array.data());
    EXPECT_EQ(array, (std::array{own ^ 1, own, own ^ 1}))
        << halo.choice().implementation;
  }
}

TEST(TunedHalo, KeepsDisjointCommunicatorsApart) {
  if (world_size() != 4)
    GTEST_SKIP() << "it takes two pairs of ranks";
  MPI_Comm pair = MPI_COMM_NULL;
  MPI_Comm ring = MPI_COMM_NULL;
  const int ranks = 2;
  const int is_periodic = 1;
  MPI_Comm_split(MPI_COMM_WORLD, world_rank() / 2, 0, &pair);
  MPI_Cart_create(pair, 1, &ranks, &is_periodic, 0, &ring);
  for (const std::string &name : {std::string(), shared_memory}) {
    HaloExchange<int> halo(ring, {{1}}, name);
    expect_halos_from_own_pair(halo, 160);
  }
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
  EXPECT_EQ(error_of([&] {
              HaloExchange<int>(ring, {{1}}, "post_put-aao-datatype");
            }),
            "apollo::mpi: halo: post_put-aao-datatype is not available");
#endif
  MPI_Comm_free(&ring);
  MPI_Comm_free(&pair);
}

TEST(HaloLifetime, EndsAnExchangeInFlight) {
  const Grid grid({0}, {1});
  const Mesh mesh(grid, {{2}, {1}});
  std::vector<Word> array = mesh.before<Word>(0);
  HaloExchange<Word>(grid.comm, mesh.shape).start(array.data());
  EXPECT_EQ(array, mesh.after<Word>(0));
}

TEST(HaloLifetime, AnExceptionNeitherBlocksRanksNorLeaksWindows) {
  const Grid grid({0}, {1});
  const Mesh mesh(grid, {{2}, {1}});
  const auto step = [&](bool throws) {
    std::vector<Word> array = mesh.before<Word>(0);
    error_of([&] {
      HaloExchange<Word> halo(grid.comm, mesh.shape, "post_put-aao-datatype");
      halo.start(array.data());
      if (throws)
        throw mpi::Error("the step has failed");
      halo.wait();
    });
    EXPECT_EQ(array, mesh.after<Word>(0));
    // As the ranks of an application would, to agree on a retry.
    MPI_Barrier(MPI_COMM_WORLD);
  };
  const int windows = open_windows();
  for (const bool throws : {world_rank() == 0, true, world_rank() != 0}) {
    step(throws);
    EXPECT_LE(open_windows(), windows + 1);
  }
  step(false);
  EXPECT_EQ(open_windows(), windows);
}

TEST(HaloLifetime, OutlastsItsCommunicatorAndMpi) {
  static std::vector<HaloExchange<Word>> halos;
  const Mesh mesh({{0}, {1}}, {{2}, {1}});
  for (const char *name : {"shared-aao-hand", "post_put-pair-datatype",
                           "neighbor-aao-hand", "persistent-aao-datatype"}) {
    halos.emplace_back(Grid({0}, {1}).comm, mesh.shape, name);
    expect_right_halos(halos.back(), mesh, 1);
  }
  // This one is left for MPI_Finalize as well.
  error_of([&] {
    const HaloExchange<Word> halo(Grid({0}, {1}).comm, mesh.shape,
                                  "post_put-aao-datatype");
    if (world_rank() == 0)
      throw mpi::Error("the run has failed");
  });
}

} // namespace
} // namespace apollo::test
