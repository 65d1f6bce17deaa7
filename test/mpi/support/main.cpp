// Runs every test on every rank. A failure on any rank fails the program, and
// a fatal one ends the job, as the others may be waiting for that rank.
#include "mpi/support/world.hpp"

#include <gtest/gtest.h>

#include <cstdio>

namespace {

class FailurePrinter : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo &test) override {
    name = std::string(test.test_suite_name()) + "." + test.name();
  }

  void OnTestPartResult(const testing::TestPartResult &result) override {
    if (!result.failed())
      return;
    std::fprintf(stderr, "%s:%d: %s failed on rank %d\n%s\n",
                 result.file_name() != nullptr ? result.file_name() : "",
                 result.line_number(), name.c_str(), apollo::test::world_rank(),
                 result.message());
    if (result.fatally_failed())
      MPI_Abort(MPI_COMM_WORLD, 1);
  }

  std::string name;
};

} // namespace

int main(int argc, char **argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  testing::InitGoogleTest(&argc, argv);
  auto &listeners = testing::UnitTest::GetInstance()->listeners();
  if (apollo::test::world_rank() != 0)
    delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new FailurePrinter);

  int status = RUN_ALL_TESTS();
  MPI_Allreduce(MPI_IN_PLACE, &status, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  MPI_Finalize();
  return status;
}
