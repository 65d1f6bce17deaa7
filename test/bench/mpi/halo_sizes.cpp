// A job that goes through 26 sizes of block, with history from seven others,
// against the best fixed implementation for each. Making and destroying the
// exchanges is part of the time. It fails on a wrong halo, never on a time.
//
//   apollo-bench-halo-sizes [--quick] mpirun -n 2
//
// A process remembers what it has tuned, so each timing is a job of its own.
#include "bench/mpi/halo_common.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <iterator>

namespace apollo::bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// In a task, these stand for an implementation's name.
const std::string tune_it = "tuned";
const std::string find_best = "best";

/// `tasks` has an edge and then a name for each size. Writes the total seconds
/// and then the implementation of each.
void work(const fs::path &result, int calls, const Words &tasks) {
  double seconds = 0;
  std::string names;
  for (std::size_t i = 0; i + 1 < tasks.size(); i += 2) {
    const int edge = std::stoi(tasks[i]);
    HaloProblem problem({edge, edge, edge}, 0, true);
    std::string name = tasks[i + 1];
    if (name == find_best)
      name = rank_implementations(problem, 1 + (calls / 50), 7).front().second;
    seconds += problem.time([&](double *array) {
      auto halo = problem.exchange(name == tune_it ? "" : name);
      for (int call = 0; call < calls; ++call)
        halo.exchange(array);
      name = halo.choice().implementation;
    });
    names += " " + name;
  }
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    std::ofstream(result) << seconds << names << '\n';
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

  /// Runs one name for each edge, or one for all, and puts in their place what
  /// ran. Returns the seconds.
  double run(const std::vector<int> &edges, Words &names, bool has_history) {
    fs::remove_all(history());
    if (has_history)
      fs::copy(folder / "kept", history(), fs::copy_options::recursive);
    Words command = launcher;
    command.insert(command.end(), {fs::read_symlink("/proc/self/exe"), "--work",
                                   folder / "result", std::to_string(calls)});
    for (std::size_t i = 0; i < edges.size(); ++i)
      command.insert(command.end(),
                     {std::to_string(edges[i]), names[i % names.size()]});
    launch(command);
    std::ifstream result(folder / "result");
    double seconds = 0;
    if (!(result >> seconds))
      throw std::runtime_error("the job left no result");
    names.assign(std::istream_iterator<std::string>(result), {});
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
  fs::path folder;
};

std::vector<int> edges_from(int first, int step, int count) {
  std::vector<int> edges(count);
  for (int i = 0; i < count; ++i)
    edges[i] = first + (i * step);
  return edges;
}

void compare_jobs(const Words &launcher, bool is_quick) {
  const int rounds = is_quick ? 1 : 31;
  const int calls = is_quick ? 200 : 500;
  const std::vector<int> edges = edges_from(32, 2, is_quick ? 2 : 26);
  HaloJobs jobs(launcher, calls);
  Words trained{tune_it};
  jobs.run(edges_from(33, 8, is_quick ? 1 : 7), trained, false);
  jobs.keep_history();
  Words best{find_best};
  jobs.run(edges, best, false);

  const auto arm = [&](const Words &given, bool has_history) -> Arm {
    return [&, given, has_history] {
      Words names = given;
      return jobs.run(edges, names, has_history);
    };
  };
  const auto times = interleave({arm(best, false), arm(best, false),
                                 arm({tune_it}, true), arm({tune_it}, false)},
                                rounds);
  std::printf("%zu sizes from %d^3 to %d^3, %d exchanges each\n%-22s %7s  %s\n",
              edges.size(), edges.front(), edges.back(), calls, "", "ms",
              "over the best");
  const Words labels{"best for each size", "the same again",
                     "tuned, with history", "tuned, with none"};
  for (std::size_t i = 0; i < labels.size(); ++i)
    std::printf("%-22s %7.1f  %s\n", labels[i].c_str(), 1e3 * median(times[i]),
                text_of(estimate(ratios(times[i], times[0]))).c_str());
  std::printf("with history, at most 1.10: %s\n",
              text_of(judge(estimate(ratios(times[2], times[0])),
                            median(ratios(times[1], times[0])) - 1, rounds,
                            {1.1, 0.1})));
}

} // namespace
} // namespace apollo::bench

int main(int argc, char **argv) try {
  using namespace apollo::bench;
  const Words words(argv + 1, argv + argc);
  if (words.size() > 3 && words[0] == "--work") {
    MPI_Init(&argc, &argv);
    work(words[1], std::stoi(words[2]), {words.begin() + 3, words.end()});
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
