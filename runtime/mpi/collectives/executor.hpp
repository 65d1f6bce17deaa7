// Runs an operation by any of its algorithms, and keeps their schedules.
#pragma once

#include "mpi/collectives/result_staging.hpp"

namespace apollo::mpi::detail::collectives {

/// An algorithm is known by its place in the operation's list.
class Executor {
public:
  Executor(std::unique_ptr<Operation> given, const std::string &forced);
  /// Completes a call that is in flight, as MPI is using the scratch memory.
  ~Executor();

  const std::unique_ptr<Operation> operation;
  bool is_in_flight() const { return has_started; }

  /// All ranks call these three together, and release an algorithm that one has
  /// no memory for. Only the first may throw std::bad_alloc.
  void prepare(std::size_t algorithm, bool is_in_place);
  void release(std::size_t algorithm);
  /// For when the operation's counts have changed.
  void drop_schedules();

  void run(std::size_t algorithm, Buffers buffers);
  void start(std::size_t algorithm, const Buffers &given);
  void wait();

private:
  struct Entry {
    ScheduleBuilder build;
    /// With separate buffers, and in place.
    std::array<std::unique_ptr<Schedule>, 2> schedules;
    /// Whether some rank had no memory for it during a call.
    bool is_refused = false;
  };

  /// Null for the library's algorithm.
  const Schedule *schedule_of(std::size_t algorithm, bool is_in_place);
  const Schedule *agree_on_schedule(std::size_t algorithm, bool is_in_place);
  void build_schedule(Entry &entry, bool is_in_place);

  const Communicator &comm = *operation->communicator;
  std::vector<Entry> entries;
  ScheduleRunner runner{comm, operation->reduce_op};
  ResultStaging staging;
  bool has_started = false;
  MPI_Request library_request = MPI_REQUEST_NULL;
};

} // namespace apollo::mpi::detail::collectives
