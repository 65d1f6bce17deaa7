#include "mpi/tuning/schedule.hpp"

#include "mpi/support/agreement.hpp"
#include "session/job_interface.hpp"
#include "tuning/statistics.hpp"

#include <array>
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
    const double start = MPI_Wtime();
    is_visiting = enter(current.visits[costs.size()], current);
    set_up += MPI_Wtime() - start;
    if (is_visiting) {
      calls_left = current.calls;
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
  const Plan next = planner ? planner->next(outcome) : Plan();
  // So what is learnt early is saved by a later check.
  if (planner && !next.is_timed)
    apollo::detail::save_history_if_due();
  share(next);
}

void Schedule::share(const Plan &plan) {
  const auto [calls, is_timed, is_synchronised, is_settled, visits, kept,
              operations] =
      broadcast_value(comm.handle(),
                      std::array<std::uint64_t, 7>{
                          plan.calls, plan.is_timed, plan.is_synchronised,
                          plan.is_settled, plan.visits.size(), plan.kept.size(),
                          plan.kept.empty() ? 0 : plan.kept.front().size()});
  std::vector<std::uint64_t> all;
  for (const auto *list : {&plan.visits, &plan.kept})
    for (const Combination &combination : *list)
      all.insert(all.end(), combination.begin(), combination.end());
  all.resize((visits + kept) * operations);
  MPI_Bcast(all.data(), static_cast<int>(all.size()), MPI_UINT64_T, 0,
            comm.handle());

  current = {
      {}, calls, {}, is_timed != 0, is_synchronised != 0, is_settled != 0};
  for (std::size_t i = 0; i < visits + kept; ++i)
    (i < visits ? current.visits : current.kept)
        .emplace_back(all.data() + (i * operations),
                      all.data() + ((i + 1) * operations));
}

runtime::Batch Schedule::shortlist() const {
  return broadcast_items(comm.handle(),
                         planner ? planner->shortlist() : runtime::Batch());
}

} // namespace apollo::mpi::detail
