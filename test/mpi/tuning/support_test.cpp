#include "mpi/support/agreement.hpp"
#include "mpi/support/communicator.hpp"
#include "mpi/support/world.hpp"

#include <gtest/gtest.h>

namespace apollo::mpi::detail {
namespace {

using test::error_of;
using test::world_rank;
using test::world_size;

TEST(Agreement, AFaultOnOneRankReachesAll) {
  const int last = world_size() - 1;
  EXPECT_EQ(error_of([&] {
              raise_any_fault(MPI_COMM_WORLD, "halo",
                              world_rank() == last ? "the width is -1" : "");
            }),
            "apollo::mpi: halo: on rank " + std::to_string(last) +
                ", the width is -1");
  EXPECT_EQ(error_of([] { raise_any_fault(MPI_COMM_WORLD, "halo", ""); }),
            "no error");
}

TEST(Agreement, NamesTheFirstValueThatDiffers) {
  EXPECT_EQ(error_of([] {
              require_same(MPI_COMM_WORLD, "bcast",
                           {{"the root", INT64_MIN},
                            {"the count", 4 - world_rank()},
                            {"the size", world_rank()}});
            }),
            world_size() == 1 ? "no error"
                              : "apollo::mpi: bcast: the count is 4 on rank 0 "
                                "but 3 on rank 1");
}

TEST(PrivateCommunicator, IsCachedAndApartFromTheApplications) {
  Communicator &ours = Communicator::of(MPI_COMM_WORLD);
  Communicator::of(MPI_COMM_SELF);
  EXPECT_EQ(&ours, &Communicator::of(MPI_COMM_WORLD));
  int relation = MPI_UNEQUAL;
  MPI_Comm_compare(ours.handle(), MPI_COMM_WORLD, &relation);
  EXPECT_EQ(relation, MPI_CONGRUENT);
}

struct Witness {
  explicit Witness(Communicator &comm) : comm(comm) {}
  ~Witness() { MPI_Comm_size(comm.handle(), size_at_end); }

  Communicator &comm;
  int *size_at_end = nullptr;
};

TEST(PrivateCommunicator, GoesWithTheOriginalWhoseHandleIsReused) {
  for (const int colour : {0, world_rank(), 0}) {
    MPI_Comm original = MPI_COMM_NULL;
    MPI_Comm_split(MPI_COMM_WORLD, colour, 0, &original);
    int size = 0;
    MPI_Comm_size(original, &size);
    int size_at_end = 0;
    Communicator::of(original).attached<Witness>().size_at_end = &size_at_end;
    EXPECT_EQ(Communicator::of(original).size(), size);
    MPI_Comm_free(&original);
    EXPECT_EQ(size_at_end, size);
  }
}

TEST(PrivateCommunicator, RefusesANullOne) {
  EXPECT_EQ(error_of([] { Communicator::of(MPI_COMM_NULL); }),
            "apollo::mpi: communicator: it is MPI_COMM_NULL");
}

} // namespace
} // namespace apollo::mpi::detail
