// Runs schedules, one at a time, and holds the memory that they need.
#pragma once

#include "mpi/collectives/schedule.hpp"
#include "mpi/support/communicator.hpp"

#include <array>
#include <cstdlib>
#include <memory>

namespace apollo::mpi::detail::collectives {

/// Aligned as a schedule's scratch memory has to be.
class ScratchMemory {
public:
  /// Does not keep the contents. False, with no change, if there is no memory.
  bool resize(std::size_t bytes);
  void *data() const { return memory.get(); }
  std::size_t size() const { return capacity; }

private:
  std::unique_ptr<void, void (*)(void *)> memory{nullptr, std::free};
  std::size_t capacity = 0;
};

class ReduceOp;

class ScheduleRunner {
public:
  ScheduleRunner(const Communicator &comm, const ReduceOp *op)
      : comm(comm.handle()), rank(comm.rank()), op(op) {}

  /// Needed before a schedule runs. Throws std::bad_alloc.
  void reserve_for(const Schedule &schedule);
  /// Gives scratch memory back, if there is more than this.
  void shrink_to(std::size_t size);

  void load(const Schedule &schedule, const void *send, void *receive);
  /// Runs up to the first step that would wait for another rank.
  void run_until_wait();
  void finish();

private:
  void *address(const Block &block) const {
    return displaced(buffers[static_cast<int>(block.buffer)], block.offset);
  }
  void perform(const Step &step);
  void perform_blocking(const Step &step) const;

  MPI_Comm comm;
  int rank;
  const ReduceOp *op;
  ScratchMemory scratch;
  std::vector<MPI_Request> requests;
  int pending = 0;
  std::array<const void *, 3> buffers{};
  const Step *next = nullptr;
  const Step *end = nullptr;
};

} // namespace apollo::mpi::detail::collectives
