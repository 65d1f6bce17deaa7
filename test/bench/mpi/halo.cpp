// The settled halo exchange against the best fixed implementation, and against
// Isend and Irecv with subarray types. It fails on a wrong halo, never on a
// time.
//
//   mpirun -n 2 apollo-bench-halo [--quick] [--all]
//
// --quick only checks results. --all also lists every implementation's time.
#include "bench/mpi/halo_common.hpp"

#include <set>

namespace apollo::bench {
namespace {

constexpr int most_calls_to_settle = 150;
constexpr double wanted_gain = 1.5;

struct HaloEffort {
  int calls = 100; ///< In one timing.
  int rounds = 201;
  int trial_rounds = 7;
  int copies = 25;
  bool lists_all = false;
  bool prints = false;
};

/// As an application would write it.
class HandWrittenExchange {
public:
  explicit HandWrittenExchange(const HaloProblem &problem) : problem(problem) {
    const int extent = problem.extents[problem.axis];
    inner = {layer(1), layer(extent)};
    outer = {layer(0), layer(extent + 1)};
  }
  HandWrittenExchange(const HandWrittenExchange &) = delete;
  HandWrittenExchange &operator=(const HandWrittenExchange &) = delete;
  ~HandWrittenExchange() {
    for (const int side : {0, 1}) {
      MPI_Type_free(&inner[side]);
      MPI_Type_free(&outer[side]);
    }
  }

  void exchange(double *array) const {
    std::array<MPI_Request, 4> requests{};
    for (const int side : {0, 1})
      MPI_Irecv(array, 1, outer[side], problem.neighbours[side], side,
                problem.comm, &requests[side]);
    for (const int side : {0, 1})
      MPI_Isend(array, 1, inner[side], problem.neighbours[side], 1 - side,
                problem.comm, &requests[2 + side]);
    MPI_Waitall(requests.size(), requests.data(), MPI_STATUSES_IGNORE);
  }

private:
  MPI_Datatype layer(int index) const {
    Extents sizes = problem.extents;
    Extents part = problem.extents;
    Extents starts{1, 1, 1};
    for (int &size : sizes)
      size += 2;
    part[problem.axis] = 1;
    starts[problem.axis] = index;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_create_subarray(3, sizes.data(), part.data(), starts.data(),
                             MPI_ORDER_C, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
  }

  const HaloProblem &problem;
  std::array<MPI_Datatype, 2> inner{};
  std::array<MPI_Datatype, 2> outer{};
};

/// Equal exchanges that take turns, round by round. Where the buffers of one
/// happen to lie can change its time by a tenth.
class SettledCopies {
public:
  SettledCopies(HaloProblem &problem, const HaloEffort &effort,
                const std::string &name)
      : problem(problem), calls(effort.calls) {
    for (int i = 0; i < effort.copies; ++i)
      settle(copies.emplace_back(problem.exchange(name)));
  }

  double operator()() {
    return arm_of(problem, calls, copies[turn++ % copies.size()])();
  }
  std::string name() const { return copies.front().choice().implementation; }

  int calls_to_settle = 0;

private:
  void settle(mpi::HaloExchange<double> &halo) {
    int count = 0;
    problem.time([&](double *array) {
      do
        halo.exchange(array);
      while (++count < 100 * most_calls_to_settle && !halo.choice().is_settled);
    });
    calls_to_settle = std::max(calls_to_settle, count);
  }

  HaloProblem &problem;
  int calls;
  std::vector<mpi::HaloExchange<double>> copies;
  std::size_t turn = 0;
};

/// By round, over the problems so far.
struct HaloTotals {
  Series log_gains;
  Series log_controls;
  int problems = 0;
  int most_calls = 0;
};

void measure(HaloProblem &&problem, const HaloEffort &effort,
             HaloTotals &totals) {
  SettledCopies tuned(problem, effort, "");
  const int calls = tuned.calls_to_settle;
  const auto ranking = rank_implementations(problem, 1 + (effort.calls / 2),
                                            effort.trial_rounds);
  SettledCopies best(problem, effort, ranking.front().second);
  SettledCopies best_again(problem, effort, best.name());
  const HandWrittenExchange by_hand(problem);
  const auto times =
      interleave({std::ref(tuned), std::ref(best), std::ref(best_again),
                  arm_of(problem, effort.calls, by_hand)},
                 effort.rounds);

  const Series controls = ratios(times[2], times[1]);
  const Series gains = ratios(times[3], times[0]);
  for (int round = 0; round < effort.rounds; ++round) {
    totals.log_gains[round] += std::log(gains[round]);
    totals.log_controls[round] += std::log(controls[round]);
  }
  ++totals.problems;
  totals.most_calls = std::max(totals.most_calls, calls);
  if (!effort.prints)
    return;

  const Estimate over_best = estimate(ratios(times[0], times[1]));
  const Extents &n = problem.extents;
  std::printf("%dx%dx%d %4d %5d %8.2f  %-18s %-10s %7.2f  %-21s %s, %s\n", n[0],
              n[1], n[2], problem.axis, calls, 1e6 * median(times[0]),
              text_of(over_best).c_str(),
              text_of(judge(over_best, median(controls) - 1, effort.rounds,
                            {1.05, 0.05})),
              median(controls), text_of(estimate(gains)).c_str(),
              tuned.name().c_str(), best.name().c_str());
  if (effort.lists_all)
    for (const auto &[seconds, name] : ranking)
      std::printf("%28.2f  %s\n", 1e6 * seconds, name.c_str());
}

void measure_all(bool is_periodic, const HaloEffort &effort) {
  if (effort.prints)
    std::printf("%s\nblock    axis calls   us/call  %-29s control  %-21s %s\n",
                is_periodic ? "\nPeriodic: two faces for each rank"
                            : "Open: one face for each rank",
                "tuned / best", "by hand / tuned", "tuned, best");
  HaloTotals totals{Series(effort.rounds), Series(effort.rounds)};
  for (const Extents extents :
       {Extents{32, 32, 32}, Extents{64, 32, 32}, Extents{64, 64, 32}})
    for (const int axis : {0, 1, 2})
      measure({extents, axis, is_periodic}, effort, totals);
  if (!effort.prints)
    return;

  const auto mean_of = [&](Series logs) {
    for (double &value : logs)
      value = std::exp(value / totals.problems);
    return estimate(logs);
  };
  const Estimate gain = mean_of(totals.log_gains);
  const Estimate share{1 / gain.median, 1 / gain.high, 1 / gain.low};
  std::printf("by hand / tuned, geometric mean: %s; at least %.1f: %s\n",
              text_of(gain).c_str(), wanted_gain,
              text_of(judge(share, mean_of(totals.log_controls).median - 1,
                            effort.rounds, {1 / wanted_gain, 0.1})));
  std::printf("most calls to settle: %d; at most %d: %s\n", totals.most_calls,
              most_calls_to_settle,
              totals.most_calls <= most_calls_to_settle ? "met" : "missed");
}

HaloEffort effort_of(std::set<std::string> flags) {
  HaloEffort effort;
  if (flags.erase("--quick") != 0)
    effort = {1, 1, 1, 1};
  effort.lists_all = flags.erase("--all") != 0;
  if (!flags.empty())
    throw std::runtime_error("'" + *flags.begin() +
                             "' is neither --quick nor --all");
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  effort.prints = rank == 0;
  return effort;
}

} // namespace
} // namespace apollo::bench

int main(int argc, char **argv) try {
  MPI_Init(&argc, &argv);
  const auto effort = apollo::bench::effort_of({argv + 1, argv + argc});
  for (const bool is_periodic : {false, true})
    apollo::bench::measure_all(is_periodic, effort);
  MPI_Finalize();
} catch (const std::exception &failure) {
  std::fprintf(stderr, "error: %s\n", failure.what());
  MPI_Abort(MPI_COMM_WORLD, 1);
}
