#include "mpi/collectives/executor.hpp"

#include "mpi/support/unwinding.hpp"

namespace apollo::mpi::detail::collectives {

Executor::Executor(std::unique_ptr<Operation> given, const std::string &forced)
    : operation(std::move(given)) {
  for (const Algorithm &algorithm : operation->algorithms(forced))
    entries.push_back({algorithm.build, {}});
}

Executor::~Executor() {
  if (!is_in_flight())
    return;
  const UnwindingDeadline deadline(operation->name);
  wait();
}

void Executor::build_schedule(Entry &entry, bool is_in_place) {
  std::unique_ptr<Schedule> &kept = entry.schedules[is_in_place ? 1 : 0];
  const BufferLayout &layout = operation->layout;
  if (kept != nullptr ||
      (is_in_place ? layout.in_place_error : layout.separate_error) != nullptr)
    return;
  auto schedule =
      std::make_unique<Schedule>(comm.rank(), comm.size(), is_in_place);
  entry.build(*schedule);
  schedule->wait();
  runner.reserve_for(*schedule);
  kept = std::move(schedule);
}

void Executor::prepare(std::size_t algorithm, bool is_in_place) {
  Entry &entry = entries[algorithm];
  // Scratch memory must stay where it is during a call.
  if (!entry.build || is_in_flight())
    return;
  build_schedule(entry, is_in_place);
  // One rank may change to the other kind of call without the others knowing.
  if (!operation->needs_copy_in_place)
    build_schedule(entry, !is_in_place);
}

const Schedule *Executor::schedule_of(std::size_t algorithm, bool is_in_place) {
  const Entry &entry = entries[algorithm];
  const Schedule *schedule = entry.schedules[is_in_place ? 1 : 0].get();
  return schedule != nullptr || !entry.build
             ? schedule
             : agree_on_schedule(algorithm, is_in_place);
}

/// After a reshape, or when another tuner has released the algorithm, all ranks
/// lack the schedule. If one has no memory for it, all take the first other
/// one.
[[gnu::noinline]] const Schedule *
Executor::agree_on_schedule(std::size_t algorithm, bool is_in_place) {
  for (std::size_t next = 0; next <= entries.size(); ++next) {
    const std::size_t candidate = next == 0 ? algorithm : next - 1;
    Entry &entry = entries[candidate];
    const auto &schedule = entry.schedules[is_in_place ? 1 : 0];
    if (schedule != nullptr || !entry.build)
      return schedule.get();
    if (entry.is_refused)
      continue;
    if (has_memory_everywhere(comm.handle(),
                              [&] { prepare(candidate, is_in_place); }))
      return schedule.get();
    entry.is_refused = true;
    release(candidate);
  }
  fail_for_memory(operation->name);
}

void Executor::release(std::size_t algorithm) {
  if (is_in_flight())
    return;
  entries[algorithm].schedules = {};
  std::size_t needed = 0;
  for (const Entry &entry : entries)
    for (const auto &schedule : entry.schedules)
      if (schedule != nullptr)
        needed = std::max(needed, schedule->scratch_size());
  runner.shrink_to(needed);
}

void Executor::drop_schedules() {
  for (Entry &entry : entries)
    entry = {std::move(entry.build), {}};
}

void Executor::run(std::size_t algorithm, Buffers buffers) {
  const Schedule *schedule = schedule_of(algorithm, buffers.is_in_place());
  if (schedule == nullptr)
    return operation->call_library(buffers.send, buffers.receive, nullptr);
  runner.load(*schedule, buffers.send, buffers.receive);
  runner.finish();
}

void Executor::start(std::size_t algorithm, const Buffers &given) {
  const Schedule *schedule = schedule_of(algorithm, given.is_in_place());
  const Buffers buffers = staging.begin(*operation, given);
  has_started = true;
  if (schedule == nullptr)
    return operation->call_library(buffers.send, buffers.receive,
                                   &library_request);
  runner.load(*schedule, buffers.send, buffers.receive);
  runner.run_until_wait();
}

void Executor::wait() {
  if (library_request != MPI_REQUEST_NULL)
    MPI_Wait(&library_request, MPI_STATUS_IGNORE);
  else
    runner.finish();
  has_started = false;
  staging.end(*operation);
}

} // namespace apollo::mpi::detail::collectives
