// One job runs through all the tests. Function sets on a simulated clock stand
// in for kernels, whose selectors they share.
#include "mpi/support/world.hpp"
#include "session/job_interface.hpp"
#include "store/files.hpp"
#include "store/history_file.hpp"
#include "store/machine.hpp"
#include "store/sample_files.hpp"

#include <apollo/function_set.hpp>
#include <apollo/mpi/job.hpp>

#include <gtest/gtest.h>
#include <omp.h>

#include <cstdlib>
#include <filesystem>

namespace apollo::test {
namespace {

namespace fs = std::filesystem;

double simulated_time = 0;

/// Each call returns the alternative that ran. All take a millisecond or more,
/// and the first, which leads at the start, is not the best.
class Race {
public:
  explicit Race(const char *name, int best = 2, const char *version = "",
                TuningMethod method = TuningMethod::online)
      : set(name, method, version) {
    for (int i = 0; i < 3; ++i)
      set.add("way" + std::to_string(i), [=] {
        simulated_time += i == best ? 1e-3 : 3e-3;
        return i;
      });
    set.set_clock([] { return simulated_time; });
  }

  int call(std::size_t size) { return set.call(size); }
  void learn(std::size_t size) {
    for (int i = 0; i < 200; ++i)
      call(size);
  }

private:
  FunctionSet<int()> set;
};

/// It has another thread count than all the others.
bool is_odd_one() { return world_rank() == world_size() - 1; }

std::string machine_with(int threads) { return runtime::machine_key(threads); }

class JobTest : public testing::Test {
protected:
  static void SetUpTestSuite() {
    folder = fs::absolute("job-of-" + std::to_string(world_size()));
    if (world_rank() == 0) {
      fs::remove_all(folder);
      runtime::HistoryStore store(folder, machine_with(2), {});
      store.remember({"stored", ""}, {{"", {1}}, "old", {{"old", 1, 1}}});
      store.save();
    }
    // Only rank 0's folder counts, and a launcher may not pass it on at all.
    if (world_rank() < 2)
      setenv("APOLLO_DIR", (world_rank() == 0 ? folder : unused()).c_str(), 1);

    omp_set_num_threads(2);
    early = std::make_unique<Race>("early");
    if (!is_odd_one())
      early->call(1);
    job = std::make_unique<mpi::Job>();
    omp_set_num_threads(is_odd_one() ? 3 : 2);
  }

  static fs::path unused() { return folder / "unused"; }

  static runtime::RecordIndex history_for(int threads) {
    return runtime::HistoryStore(folder, machine_with(threads), {}).stored();
  }

  static inline fs::path folder;
  // These outlive MPI_Finalize.
  static inline std::unique_ptr<mpi::Job> job;
  static inline std::unique_ptr<Race> early;
};

TEST_F(JobTest, RanksGetTheStoredHistoryOfTheirMachineFromRankZero) {
  const std::size_t records =
      detail::load_history({"stored", ""}).records().size();
  EXPECT_EQ(records, is_odd_one() ? 0U : 1U);
}

TEST_F(JobTest, ANewcomerStartsFromWhatAnotherLearnt) {
  for (const auto method : {TuningMethod::online, TuningMethod::brute_force}) {
    Race race("newcomer", 2, "", method);
    if (world_rank() == 1)
      race.learn(1000);
    job->share();
    EXPECT_EQ(race.call(1000), is_odd_one() ? 0 : 2);
  }
}

TEST_F(JobTest, SoDoesANewSizeOfWhatRanBeforeTheJob) {
  if (world_rank() == 1)
    early->learn(1'000'000);
  job->share();
  EXPECT_EQ(early->call(1'000'000), is_odd_one() ? 0 : 2);
}

TEST_F(JobTest, ARankThatHasBegunGoesStraightToTheWinner) {
  Race race("begun");
  if (world_rank() == 0)
    race.learn(1000);
  else
    race.call(1000);
  job->share();
  std::array<int, 3> runs{};
  for (int i = 0; i < 12; ++i)
    ++runs.at(race.call(1000));
  EXPECT_EQ(runs[1] == 0, !is_odd_one());
  EXPECT_EQ(race.call(1000), 2);
}

TEST_F(JobTest, OtherBodiesAndThreadCountsDoNotInterfere) {
  if (is_odd_one())
    Race("unlike", 1).learn(1000);
  else if (world_rank() == 0)
    Race("unlike", 2).learn(1000);
  else
    Race("unlike", 1, "another body").learn(1000);
  job->share();
  EXPECT_EQ(Race("unlike").call(1000), is_odd_one() ? 1 : 2);
  EXPECT_EQ(Race("unlike", 2, "another body").call(1000), is_odd_one() ? 0 : 1);
}

TEST_F(JobTest, RankZeroAloneSavesWhatAllFoundAndCountsItOnce) {
  const std::string tag = "rank " + std::to_string(world_rank());
  detail::remember_record({"operation", ""}, {{"all", {}}, "a", {{"a", 1, 1}}});
  detail::remember_record({"operation", ""}, {{tag, {}}, "b", {{"b", 1, 1}}});
  Race(tag.c_str()).call(1);
  job->share();
  if (world_rank() == 0) {
    EXPECT_EQ(history_for(2).size(), 1U);
  }
  job->save();
  job->save();
  if (world_rank() != 0)
    return;

  for (const auto &[threads, ranks] :
       {std::pair{2, world_size() - 1}, {3, 1}}) {
    const runtime::History history =
        runtime::HistoryStore(folder, machine_with(threads), {})
            .load({"operation", ""});
    ASSERT_EQ(history.records().size(), ranks + 1U);
    EXPECT_EQ(history.find({"all", {}})->timings.at(0).measurements,
              static_cast<unsigned>(ranks));
  }
  EXPECT_FALSE(fs::exists(unused()));

  const auto files = runtime::find_sample_files(folder);
  ASSERT_EQ(files.size(), 1U);
  const runtime::SampleTable table = runtime::read_samples(files);
  EXPECT_EQ(table.runs().size(), 2U);
  int rows_of_ranks = 0;
  for (const runtime::Sample &sample : table.samples())
    rows_of_ranks +=
        table.subjects()[sample.subject].func.rfind("rank ", 0) == 0 ? 1 : 0;
  EXPECT_EQ(rows_of_ranks, world_size());
}

TEST_F(JobTest, MistakesAreErrorsOnAllRanks) {
  EXPECT_EQ(error_of([] { world_rank() == 1 ? job->save() : job->share(); }),
            "apollo::mpi: job: the call is share() on rank 0 but save() on "
            "rank 1");
  EXPECT_EQ(error_of([] { const mpi::Job other(MPI_COMM_SELF); }),
            "apollo::mpi: job: on rank 0, the process is in a job of other "
            "ranks");
  EXPECT_EQ(error_of([] { mpi::Job().share(); }), "no error");
}

} // namespace
} // namespace apollo::test
