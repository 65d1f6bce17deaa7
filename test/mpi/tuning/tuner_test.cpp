#include "mpi/support/traffic.hpp"
#include "mpi/tuning/made_up.hpp"
#include "mpi/tuning/policy.hpp"

#include <cmath>
#include <random>

extern "C" double MPI_Wtime() { return apollo::mpi::detail::made_up_time; }

namespace apollo::mpi::detail {
namespace {

using Costs = std::vector<double>;

TEST(Tuner, TheSlowestRankDecides) {
  MadeUpOperation operation(is_last_rank() ? Costs{30, 90, 20, 10}
                                           : Costs{30, 5, 20, 25});
  EXPECT_EQ(operation.settle(), test::world_size() == 1 ? "d" : "c");
}

TEST(Tuner, RanksAgreeWhateverTheirClocksSay) {
  std::mt19937 random(test::world_rank());
  MadeUpOperation operation(Costs(20));
  for (int call = 0; call < 5000; ++call) {
    for (double &cost : operation.microseconds)
      cost = static_cast<double>(random() % 100);
    operation.call();
  }
  operation.expect_agreement();
}

TEST(Tuner, WhatOneRankCannotProvideIsLeftOutOnAll) {
  MadeUpOperation operation({30, 10, 20}, made_up_subject(3),
                            is_last_rank() ? std::set<std::size_t>{1}
                                           : std::set<std::size_t>{});
  EXPECT_EQ(operation.settle(), "c");
  EXPECT_EQ(operation.ran.find('b'), std::string::npos);
  EXPECT_EQ(operation.prepared, std::set<std::size_t>{2});
}

TEST(Tuner, WhatHasAnInfiniteGuessRunsOnlyIfForced) {
  Subject subject = made_up_subject(3);
  subject.alternatives[1].guess = HUGE_VAL;
  MadeUpOperation tuned({30, 10, 20}, subject);
  for (int call = 0; call < 10'000; ++call)
    tuned.call();
  EXPECT_EQ(tuned.settle(), "c");
  EXPECT_EQ(tuned.ran.find('b'), std::string::npos);
  subject.forced = "b";
  EXPECT_EQ(MadeUpOperation({30, 10, 20}, subject).call(), 1U);
}

TEST(Tuner, SaysSoIfNothingIsAvailable) {
  MadeUpOperation operation({30, 10}, made_up_subject(2), {0, 1});
  for (int call = 0; call < 2; ++call)
    EXPECT_EQ(test::error_of([&] { operation.call(); }),
              "apollo::mpi: halo: no implementation is available");
}

TEST(Tuner, SetUpIsNoCostOfItsOwnOrOfAnOpenCall) {
  MadeUpOperation operation({30, 10, 20});
  operation.slow_to_prepare = 1;
  EXPECT_EQ(operation.settle(), "b");

  MadeUpOperation outer({30, 10, 20});
  while (!outer.tuner.choice().is_settled) {
    const std::size_t running = outer.start();
    Subject subject = made_up_subject(1);
    MadeUpOperation inner({1}, subject);
    if (running == 1)
      inner.slow_to_prepare = 0;
    inner.call();
    outer.tuner.end();
  }
  EXPECT_EQ(outer.settle(), "b");
}

TEST(Tuner, ComputationBetweenStartAndWaitCounts) {
  // The one that starts fastest makes no progress behind the computation.
  MadeUpOperation operation({1, 5});
  while (!operation.tuner.choice().is_settled) {
    made_up_time += operation.start() == 0 ? 130e-6 : 100e-6;
    operation.tuner.end();
  }
  EXPECT_EQ(operation.settle(), "b");
}

TEST(Tuner, SettledCallsSendNothingButRareChecks) {
  MadeUpOperation operation({30, 10, 11, 12});
  operation.settle();
  const auto traffic_of = [&](int calls) {
    const test::Traffic before = test::traffic();
    for (int call = 0; call < calls; ++call)
      operation.call();
    return test::traffic().collectives - before.collectives +
           test::traffic().sends - before.sends;
  };
  EXPECT_EQ(traffic_of(1999), 0);
  const long checking = traffic_of(100'000);
  EXPECT_GT(checking, 0);
  EXPECT_LT(checking, 200);
  EXPECT_EQ(operation.settle(), "b");
}

TEST(Tuner, DriftOnOneRankMovesAll) {
  MadeUpOperation operation({10, 30, 30, 30, 40});
  EXPECT_EQ(operation.settle(), "a");
  if (is_last_rank())
    operation.microseconds = {100, 90, 90, 90, 40};
  for (int call = 0; call < 3000; ++call)
    operation.call();
  EXPECT_EQ(operation.settle(), "e");
}

TEST(Tuner, RecallsByTheLargestRanksSize) {
  Subject subject = made_up_subject(3);
  const auto with_size = [&](double on_last, double elsewhere) {
    subject.sizes = {is_last_rank() ? on_last : elsewhere};
    return subject;
  };
  MadeUpOperation({30, 10, 20}, with_size(4096, 8)).settle();
  MadeUpOperation again({30, 10, 20}, with_size(4096, 1000));
  EXPECT_TRUE(again.tuner.choice().is_settled);
  EXPECT_EQ(again.call(), 1U);
  MadeUpOperation larger({30, 20, 10}, with_size(8192, 8));
  EXPECT_EQ(larger.settle(), "c");

  // What was recalled may be refused this time.
  MadeUpOperation refusing({30, 10, 20}, with_size(4096, 8), {1});
  refusing.call();
  EXPECT_EQ(refusing.settle(), "c");
}

std::string error_of_forcing(const std::string &name) {
  Subject subject = made_up_subject(3);
  subject.forced = name;
  return test::error_of([&] {
    MadeUpOperation operation({10, 20, 30}, subject,
                              {is_last_rank() ? 1U : 99U});
    EXPECT_EQ(operation.settle(), name);
    for (int call = 0; call < 3000; ++call)
      operation.call();
    EXPECT_EQ(operation.ran, std::string(3000, name[0]));
  });
}

TEST(Tuner, Forcing) {
  EXPECT_EQ(error_of_forcing("c"), "no error");
  EXPECT_EQ(error_of_forcing("b"), "apollo::mpi: halo: b is not available");
  EXPECT_EQ(error_of_forcing("z"), "apollo::mpi: halo: there is no "
                                   "implementation z; expected one of a, b, c");
  if (test::world_size() > 1) {
    EXPECT_EQ(error_of_forcing(test::world_rank() == 1 ? "" : "a"),
              "apollo::mpi: halo: the implementation is \"a\" on rank 0 but "
              "\"\" on rank 1");
  }
}

TEST(Tuner, ReadsTheVariableThatForces) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(parse_forced(" Halo = a-b,,ring, hallo=c,bcast=chain_8k"),
            (std::map<std::string, std::string>{{"halo", "a-b"},
                                                {"bcast", "chain_8k"}}));
  const std::string warnings = testing::internal::GetCapturedStderr();
  EXPECT_NE(warnings.find("ignoring ring in APOLLO_MPI"), std::string::npos);
  EXPECT_NE(warnings.find("ignoring hallo=c in APOLLO_MPI"), std::string::npos);
}

// environment_test.py runs this with other settings on each rank.
TEST(Tuner, DISABLED_PrintsItsChoice) {
  static MadeUpOperation outlives_mpi({30, 10, 20}, [] {
    Subject subject = made_up_subject(3);
    subject.label = "made up";
    return subject;
  }());
  const bool began_settled = outlives_mpi.tuner.choice().is_settled;
  for (int call = 0; call < 200; ++call)
    outlives_mpi.call();
  const std::string winner = outlives_mpi.settle();
  if (is_last_rank())
    std::printf("choice: %s %s\n", began_settled ? "given" : "found",
                winner.c_str());
}

} // namespace
} // namespace apollo::mpi::detail
