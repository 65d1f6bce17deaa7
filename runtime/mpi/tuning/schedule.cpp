#include "mpi/tuning/schedule.hpp"

#include "tuning/statistics.hpp"

#include <cmath>
#include <utility>

namespace apollo::mpi::detail {
namespace {

thread_local double untimed_seconds = 0;

double timed_seconds() { return MPI_Wtime() - untimed_seconds; }

} // namespace

Untimed::Untimed() : start(timed_seconds()) {}

Untimed::~Untimed() { untimed_seconds = MPI_Wtime() - start; }

Schedule::Schedule(Communicator &comm, std::unique_ptr<Planner> planner,
                   Enter enter)
    : comm(comm), planner(std::move(planner)), enter(std::move(enter)) {
  share(this->planner ? this->planner->first() : Plan());
}

bool Schedule::begin_slowly() {
  if (calls_left == 0) {
    if (!next_visit())
      return false;
  } else {
    pauses.push_back(timed_seconds() - last_reading);
    if (current.is_synchronised)
      MPI_Barrier(comm.handle());
  }
  --calls_left;
  last_reading = timed_seconds();
  return true;
}

void Schedule::stop_clock() {
  const double now = timed_seconds();
  times.push_back((now - std::exchange(last_reading, now)) / work);
}

bool Schedule::next_visit() {
  const Untimed untimed;
  if (std::exchange(is_visiting, false))
    costs.push_back(cost_of_visit(times));
  times.clear();
  while (!current.visits.empty()) {
    if (costs.size() == current.visits.size()) {
      next_plan();
      continue;
    }
    const Visit &visit = current.visits[costs.size()];
    const double start = MPI_Wtime();
    is_visiting = enter(visit.combination, current);
    set_up += MPI_Wtime() - start;
    if (is_visiting) {
      calls_left = visit.calls;
      if (current.is_timed)
        MPI_Barrier(comm.handle());
      return true;
    }
    costs.push_back(HUGE_VAL);
  }
  return false;
}

void Schedule::next_plan() {
  std::vector<double> own = std::exchange(costs, {});
  const std::size_t visits = own.size();
  const double pause =
      pauses.empty() ? 0 : runtime::lower_median(std::exchange(pauses, {}));
  own.insert(own.end(), {work, pause, std::exchange(set_up, 0)});
  std::vector<double> most(own.size());
  MPI_Reduce(own.data(), most.data(), static_cast<int>(own.size()), MPI_DOUBLE,
             MPI_MAX, 0, comm.handle());
  Outcome outcome{most, most[visits], most[visits + 1], most[visits + 2]};
  outcome.costs.resize(visits);
  share(planner ? planner->next(outcome) : Plan());
}

void Schedule::share(const Plan &plan) {
  std::vector<std::uint64_t> words = encode(plan);
  broadcast_words(comm.handle(), words);
  current = decode_plan(words);
}

void broadcast_words(MPI_Comm comm, std::vector<std::uint64_t> &words) {
  int count = static_cast<int>(words.size());
  MPI_Bcast(&count, 1, MPI_INT, 0, comm);
  words.resize(count);
  MPI_Bcast(words.data(), count, MPI_UINT64_T, 0, comm);
}

} // namespace apollo::mpi::detail
