// An operation whose alternatives take as long as a test says, by the clock
// that tuner_test.cpp puts in the place of MPI_Wtime.
#pragma once

#include "mpi/support/agreement.hpp"
#include "mpi/support/world.hpp"
#include "mpi/tuning/tuner.hpp"

#include <gtest/gtest.h>

#include <optional>
#include <set>

namespace apollo::mpi::detail {

inline double made_up_time = 0;

/// Its alternatives are named "a", "b" and so on. Its tag keeps it from
/// recalling what any other test has tuned.
inline Subject made_up_subject(std::size_t alternatives) {
  static int subjects = 0;
  Subject subject;
  subject.operation = "halo";
  subject.tag = std::to_string(++subjects);
  for (char name = 'a'; subject.alternatives.size() < alternatives; ++name)
    subject.alternatives.push_back({{name}, {{name}}});
  return subject;
}

struct MadeUpOperation {
  /// `microseconds` and `refused` are this rank's.
  MadeUpOperation(std::vector<double> microseconds, Subject subject,
                  std::set<std::size_t> refused = {},
                  MPI_Comm original = MPI_COMM_WORLD)
      : microseconds(std::move(microseconds)), refused(std::move(refused)),
        comm(original),
        tuner(comm, std::move(subject),
              {[this](std::size_t index) { return prepare(index); },
               [this](std::size_t index) { prepared.erase(index); }}) {}
  explicit MadeUpOperation(const std::vector<double> &microseconds)
      : MadeUpOperation(microseconds, made_up_subject(microseconds.size())) {}

  bool prepare(std::size_t index) {
    made_up_time += index == slow_to_prepare ? 1e-3 : 0;
    EXPECT_TRUE(prepared.insert(index).second);
    return refused.count(index) == 0;
  }

  std::size_t start() {
    const std::size_t index = tuner.begin();
    EXPECT_EQ(prepared.count(index), 1U);
    ran.push_back(static_cast<char>('a' + index));
    made_up_time += 1e-6 * microseconds[index];
    return index;
  }

  std::size_t call() {
    const std::size_t index = start();
    tuner.end();
    return index;
  }

  std::string settle() {
    for (int calls = 0; calls < 150 && !tuner.choice().is_settled; ++calls)
      call();
    EXPECT_TRUE(tuner.choice().is_settled);
    expect_agreement();
    return tuner.choice().implementation;
  }

  /// That all ranks have run the same alternative at every call.
  void expect_agreement() const {
    EXPECT_EQ(test::error_of(
                  [&] { require_same(comm.handle(), "test", "the run", ran); }),
              "no error");
  }

  std::vector<double> microseconds;
  std::set<std::size_t> refused;
  std::optional<std::size_t> slow_to_prepare;
  std::set<std::size_t> prepared;
  std::string ran;
  Communicator comm;
  Tuner tuner;
};

inline bool is_last_rank() {
  return test::world_rank() == test::world_size() - 1;
}

} // namespace apollo::mpi::detail
