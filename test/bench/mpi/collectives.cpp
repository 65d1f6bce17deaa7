// Each settled collective against the MPI library's own. It fails on a wrong
// result, never on a time.
//
//   mpirun -n 2 apollo-bench-collectives [--quick] [OPERATION...]
//
// --quick only checks results.
#include "bench/mpi/collectives_problems.hpp"
#include "bench/mpi/halo_common.hpp"
#include "bench/paired.hpp"

#include <cstdio>
#include <map>

namespace apollo::bench {
namespace {

constexpr int most_calls_to_settle = 10000;
constexpr Goal within_five_percent{1.05, 0.05};

struct Effort {
  double seconds = 1e-3; ///< For one timing.
  int rounds = 201;
  int size_factor = 2;
};

/// Seconds for one call on the slowest rank, after one that is not timed.
template <class Call> Arm arm_of(Problem &problem, int calls, Call call) {
  return [&problem, calls, call] {
    problem.clear();
    call();
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int i = 0; i < calls; ++i)
      call();
    double seconds = (MPI_Wtime() - start) / calls;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX,
                  MPI_COMM_WORLD);
    problem.check();
    return seconds;
  };
}

template <class Kind>
Verdict measure(const std::string &name, int bytes, const Effort &effort) {
  Kind problem(bytes);
  const auto tuned = [&] { problem.run_tuned(); };
  const auto own = [&] { problem.run_library(); };
  int calls_to_settle = 0;
  arm_of(problem, 1, [&] {
    for (; !problem.plan.choice().is_settled &&
           calls_to_settle < most_calls_to_settle;
         ++calls_to_settle)
      tuned();
    tuned();
  })();

  const Series trials = interleave({arm_of(problem, 4, own)}, 3).front();
  const int calls = 1 + static_cast<int>(effort.seconds / median(trials));
  const auto times =
      interleave({arm_of(problem, calls, tuned), arm_of(problem, calls, own),
                  arm_of(problem, calls, own)},
                 effort.rounds);

  const Estimate ratio = estimate(ratios(times[0], times[1]));
  const double control = median(ratios(times[2], times[1]));
  const Verdict verdict =
      judge(ratio, control - 1, effort.rounds, within_five_percent);
  if (problem.rank == 0 && effort.rounds >= fewest_rounds)
    std::printf("%-10s %5d %5d %10.2f  %-18s %7.2f  %-10s %s\n", name.c_str(),
                bytes / 1024, calls_to_settle, 1e6 * median(times[1]),
                text_of(ratio).c_str(), control, text_of(verdict),
                problem.plan.choice().implementation.c_str());
  return verdict;
}

void measure_all(std::vector<std::string> names, const Effort &effort) {
  const std::map<std::string, decltype(&measure<BcastProblem>)> operations{
      {"allgatherv", measure<AllgathervProblem>},
      {"allreduce", measure<AllreduceProblem>},
      {"alltoall", measure<AlltoallProblem>},
      {"alltoallv", measure<AlltoallvProblem>},
      {"bcast", measure<BcastProblem>},
      {"reduce", measure<ReduceProblem>}};
  for (const std::string &name : names)
    if (operations.count(name) == 0)
      throw std::runtime_error("'" + name +
                               "' is neither --quick nor an operation");
  if (names.empty())
    for (const auto &operation : operations)
      names.push_back(operation.first);

  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  const bool prints = rank == 0 && effort.rounds >= fewest_rounds;
  if (prints)
    std::printf(
        "operation    KiB calls library/us  tuned / library    control  "
        "<= 1.05    chosen\n");
  std::map<Verdict, int> verdicts;
  for (const std::string &name : names)
    for (int bytes = 1 << 10; bytes <= 1 << 20; bytes *= effort.size_factor)
      ++verdicts[operations.at(name)(name, bytes, effort)];
  if (prints)
    std::printf("%d met, %d missed, %d unresolved\n", verdicts[Verdict::met],
                verdicts[Verdict::missed], verdicts[Verdict::unresolved]);
}

} // namespace
} // namespace apollo::bench

int main(int argc, char **argv) try {
  MPI_Init(&argc, &argv);
  apollo::bench::Effort effort;
  std::vector<std::string> names;
  for (const std::string &argument :
       std::vector<std::string>(argv + 1, argv + argc))
    if (argument == "--quick")
      effort = {0, 1, 32};
    else
      names.push_back(argument);
  apollo::bench::measure_all(names, effort);
  MPI_Finalize();
} catch (const std::exception &failure) {
  std::fprintf(stderr, "error: %s\n", failure.what());
  MPI_Abort(MPI_COMM_WORLD, 1);
}
