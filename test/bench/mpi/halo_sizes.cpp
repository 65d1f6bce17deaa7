// A job that goes through 26 sizes of block, with history from seven others,
// against the best fixed implementation for each. Making and destroying the
// exchanges is part of the time. It fails on a wrong halo, never on a time.
//
//   apollo-bench-halo-sizes [--quick] mpirun -n 2
//
// A process remembers what it has tuned, so each round is a job of its own.
#include "bench/mpi/halo_common.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

namespace apollo::bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

enum SizesArm : std::uint8_t { best_arm, control_arm, tuned_arm, arm_count };

struct SizeTask {
  int edge;
  std::string best; ///< Or "?", for a job to find out.
};

double time_whole_life(HaloProblem &problem, const std::string &name,
                       int calls) {
  return problem.time([&](double *array) {
    auto halo = problem.exchange(name);
    for (int call = 0; call < calls; ++call)
      halo.exchange(array);
  });
}

/// One job. It takes its result's file, its round and the calls for each size,
/// and then the tasks. The result has each arm's seconds and each best name.
void work(const Words &words) {
  std::mt19937 random(std::stoi(words[1]));
  const int calls = std::stoi(words[2]);
  std::array<double, arm_count> seconds{};
  std::array order{best_arm, control_arm, tuned_arm};
  std::string names;
  for (std::size_t i = 3; i + 1 < words.size(); i += 2) {
    const int edge = std::stoi(words[i]);
    HaloProblem problem({edge, edge, edge}, 0, true);
    std::string best = words[i + 1];
    if (best == "?")
      best = rank_implementations(problem, 1 + (calls / 50), 7).front().second;
    names += " " + best;
    // So that no arm pays for the array's pages, or for starting part of MPI.
    time_whole_life(problem, best, 1);
    std::shuffle(order.begin(), order.end(), random);
    for (const SizesArm arm : order)
      seconds[arm] +=
          time_whole_life(problem, arm == tuned_arm ? "" : best, calls);
  }
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    std::ofstream(words[0]) << seconds[best_arm] << ' ' << seconds[control_arm]
                            << ' ' << seconds[tuned_arm] << names << '\n';
}

class HaloJobs {
public:
  HaloJobs(Words launcher, int calls)
      : launcher(std::move(launcher)), calls(calls) {
    std::string name = fs::temp_directory_path() / "apollo-halo-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw std::runtime_error("cannot make " + name);
    folder = name;
    setenv("APOLLO_DIR", history().c_str(), 1);
  }
  HaloJobs(const HaloJobs &) = delete;
  HaloJobs &operator=(const HaloJobs &) = delete;
  ~HaloJobs() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  /// Returns each arm's seconds, and fills in the best names.
  std::array<double, arm_count> run(std::vector<SizeTask> &tasks,
                                    bool has_history) {
    fs::remove_all(history());
    if (has_history)
      fs::copy(folder / "kept", history(), fs::copy_options::recursive);
    Words command = launcher;
    command.insert(command.end(), {fs::read_symlink("/proc/self/exe"), "--work",
                                   folder / "result", std::to_string(++jobs),
                                   std::to_string(calls)});
    for (const SizeTask &task : tasks)
      command.insert(command.end(), {std::to_string(task.edge), task.best});
    launch(command);

    std::ifstream result(folder / "result");
    std::array<double, arm_count> seconds{};
    for (double &total : seconds)
      result >> total;
    for (SizeTask &task : tasks)
      result >> task.best;
    if (!result)
      throw std::runtime_error("the job left no result");
    return seconds;
  }

  /// What the last job has learnt is the history of later ones.
  void keep_history() {
    fs::create_directories(history());
    fs::rename(history(), folder / "kept");
  }

private:
  fs::path history() const { return folder / "history"; }

  static void launch(Words &command) {
    std::vector<char *> arguments;
    for (std::string &word : command)
      arguments.push_back(word.data());
    arguments.push_back(nullptr);
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(),
                     environ) != 0 ||
        waitpid(child, &status, 0) != child || status != 0)
      throw std::runtime_error(command.front() + " failed");
  }

  Words launcher;
  int calls;
  int jobs = 0;
  fs::path folder;
};

std::vector<SizeTask> tasks_from(int edge, int step, int count) {
  std::vector<SizeTask> tasks(count);
  for (int i = 0; i < count; ++i)
    tasks[i] = {edge + (i * step), "?"};
  return tasks;
}

void compare_jobs(const Words &launcher, bool is_quick) {
  const int rounds = is_quick ? 1 : 31;
  const int calls = is_quick ? 200 : 500;
  HaloJobs jobs(launcher, calls);
  auto others = tasks_from(33, 8, is_quick ? 1 : 7);
  jobs.run(others, false);
  jobs.keep_history();
  auto tasks = tasks_from(32, 2, is_quick ? 2 : 26);
  jobs.run(tasks, false);

  std::printf("%zu sizes from %d^3 to %d^3, %d exchanges each\n"
              "history  best, ms  tuned, ms  tuned / best       control\n",
              tasks.size(), tasks.front().edge, tasks.back().edge, calls);
  for (const bool has_history : {true, false}) {
    std::array<Series, arm_count> times;
    for (int round = 0; round < rounds; ++round) {
      const auto seconds = jobs.run(tasks, has_history);
      for (std::size_t arm = 0; arm < arm_count; ++arm)
        times[arm].push_back(seconds[arm]);
    }
    const Estimate over_best =
        estimate(ratios(times[tuned_arm], times[best_arm]));
    const double control = median(ratios(times[control_arm], times[best_arm]));
    std::printf("%-7s %9.1f %10.1f  %-18s %7.2f",
                has_history ? "others" : "none", 1e3 * median(times[best_arm]),
                1e3 * median(times[tuned_arm]), text_of(over_best).c_str(),
                control);
    if (has_history)
      std::printf("  at most 1.10: %s",
                  text_of(judge(over_best, control - 1, rounds, {1.1, 0.1})));
    std::printf("\n");
  }
}

} // namespace
} // namespace apollo::bench

int main(int argc, char **argv) try {
  using namespace apollo::bench;
  const Words words(argv + 1, argv + argc);
  if (words.size() > 4 && words[0] == "--work") {
    MPI_Init(&argc, &argv);
    work({words.begin() + 1, words.end()});
    MPI_Finalize();
    return 0;
  }
  const bool is_quick = !words.empty() && words[0] == "--quick";
  const Words launcher(words.begin() + (is_quick ? 1 : 0), words.end());
  if (launcher.empty())
    throw std::runtime_error("name a launcher, such as: mpirun -n 2");
  compare_jobs(launcher, is_quick);
} catch (const std::exception &failure) {
  std::fprintf(stderr, "error: %s\n", failure.what());
  return 1;
}
