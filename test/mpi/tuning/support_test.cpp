#include "mpi/support/agreement.hpp"
#include "mpi/support/communicator.hpp"
#include "mpi/support/unwinding.hpp"
#include "mpi/support/world.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

namespace apollo::mpi::detail {
namespace {

using test::error_of;
using test::world_rank;
using test::world_size;

TEST(Agreement, AFaultOnOneRankReachesAll) {
  const int last = world_size() - 1;
  EXPECT_EQ(error_of([&] {
              raise_any_error(MPI_COMM_WORLD, "halo",
                              world_rank() == last ? "the width is -1" : "");
            }),
            "apollo::mpi: halo: on rank " + std::to_string(last) +
                ", the width is -1");
  EXPECT_EQ(error_of([] { raise_any_error(MPI_COMM_WORLD, "halo", ""); }),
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

TEST(PrivateCommunicator, ItsMessagesMatchNobodyElses) {
  const Communicator one(MPI_COMM_WORLD);
  const Communicator other(MPI_COMM_WORLD);
  const std::vector<MPI_Comm> comms{one.handle(), other.handle(),
                                    MPI_COMM_WORLD};
  const int sent[] = {0, 1, 2};
  MPI_Request requests[3];
  for (const int i : sent)
    MPI_Isend(&sent[i], 1, MPI_INT, world_rank(), 0, comms[i], &requests[i]);
  for (const int i : {2, 1, 0}) {
    int received = -1;
    MPI_Recv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comms[i],
             MPI_STATUS_IGNORE);
    EXPECT_EQ(received, i);
  }
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
}

TEST(PrivateCommunicator, OutlivesTheOriginal) {
  MPI_Comm original = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &original);
  const Communicator ours(original);
  MPI_Comm_free(&original);
  EXPECT_EQ(holds_everywhere(ours.handle(), ours.rank() == 0),
            ours.size() == 1);
}

TEST(PrivateCommunicator, RefusesANullOne) {
  EXPECT_EQ(error_of([] { const Communicator null(MPI_COMM_NULL); }),
            "apollo::mpi: communicator: it is MPI_COMM_NULL");
}

struct HangsWhenDestroyed {
  ~HangsWhenDestroyed() {
    const UnwindingDeadline deadline("halo", std::chrono::seconds(0));
    pause();
  }
};

TEST(Agreement, ACallThatFailsOnOneRankHasFailedOnAll) {
  const int status = world_rank() == 0 ? MPI_ERR_WIN : MPI_SUCCESS;
  EXPECT_FALSE(succeeded_everywhere(MPI_COMM_WORLD, status, "make a window"));
  EXPECT_TRUE(
      succeeded_everywhere(MPI_COMM_WORLD, MPI_SUCCESS, "make a window"));
}

// It ends the job, so CMakeLists.txt runs it by itself.
TEST(Agreement, DISABLED_RanksThatStayInAFailedCallEndTheJob) {
  if (world_rank() != 0)
    pause();
  succeeded_everywhere(MPI_COMM_WORLD, MPI_ERR_WIN, "make a window",
                       std::chrono::seconds(0));
}

TEST(UnwindingDeadline, EndsAWaitDuringAnException) {
  if (world_size() > 1)
    GTEST_SKIP() << "it forks";
  EXPECT_EXIT(error_of([] {
                const HangsWhenDestroyed operation;
                raise_here("test", "a fault");
              }),
              testing::ExitedWithCode(1),
              "an exception was thrown between start.. and wait.. of halo");
}

} // namespace
} // namespace apollo::mpi::detail
