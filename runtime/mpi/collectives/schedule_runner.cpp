#include "mpi/collectives/schedule_runner.hpp"

#include "mpi/collectives/reduce_op.hpp"

#include <cstring>
#include <new>

namespace apollo::mpi::detail::collectives {
namespace {

/// A plan has its communicator to itself, and MPI keeps messages in order.
constexpr int only_tag = 0;

} // namespace

bool ScratchMemory::resize(std::size_t bytes) {
  constexpr std::size_t alignment = Schedule::scratch_alignment;
  void *fresh = std::aligned_alloc(alignment, (bytes | (alignment - 1)) + 1);
  if (fresh == nullptr)
    return false;
  memory.reset(fresh);
  capacity = bytes;
  return true;
}

void ScheduleRunner::reserve_for(const Schedule &schedule) {
  if (schedule.max_pending() > requests.size())
    requests.resize(schedule.max_pending());
  if (schedule.scratch_size() > scratch.size() &&
      !scratch.resize(schedule.scratch_size()))
    throw std::bad_alloc();
}

void ScheduleRunner::shrink_to(std::size_t size) {
  if (size < scratch.size())
    scratch.resize(size);
}

void ScheduleRunner::load(const Schedule &schedule, const void *send,
                          void *receive) {
  buffers = {send, receive, scratch.data()};
  next = schedule.steps().data();
  end = next + schedule.steps().size();
}

void ScheduleRunner::run_until_wait() {
  for (; next != end && next->action != Action::wait; ++next)
    perform(*next);
}

void ScheduleRunner::finish() {
  for (; next != end; ++next) {
    // The last message before a wait needs no request: the others have begun.
    const bool is_message =
        next->action == Action::send || next->action == Action::receive;
    if (is_message && next[1].action == Action::wait)
      perform_blocking(*next);
    else
      perform(*next);
  }
}

void ScheduleRunner::perform_blocking(const Step &step) const {
  const auto &[action, peer, source, target] = step;
  if (action == Action::send)
    MPI_Send(address(source), source.count, source.type->handle(), peer,
             only_tag, comm);
  else
    MPI_Recv(address(target), target.count, target.type->handle(), peer,
             only_tag, comm, MPI_STATUS_IGNORE);
}

void ScheduleRunner::perform(const Step &step) {
  const auto &[action, peer, source, target] = step;
  switch (action) {
  case Action::send:
    MPI_Isend(address(source), source.count, source.type->handle(), peer,
              only_tag, comm, &requests[pending++]);
    break;
  case Action::send_synchronously:
    MPI_Issend(address(source), source.count, source.type->handle(), peer,
               only_tag, comm, &requests[pending++]);
    break;
  case Action::receive:
    MPI_Irecv(address(target), target.count, target.type->handle(), peer,
              only_tag, comm, &requests[pending++]);
    break;
  case Action::wait:
    for (int i = 0; i < pending; ++i)
      MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    pending = 0;
    break;
  case Action::combine:
    op->apply(address(source), address(target), target.count);
    break;
  case Action::copy_bytes: {
    const ByteRange data = target.type->data_range(target.count);
    std::memmove(displaced(address(target), data.begin),
                 displaced(address(source), data.begin), data.size());
    break;
  }
  case Action::copy_elements:
    MPI_Sendrecv(address(source), source.count, source.type->handle(), rank,
                 only_tag, address(target), target.count, target.type->handle(),
                 rank, only_tag, comm, MPI_STATUS_IGNORE);
    break;
  }
}

} // namespace apollo::mpi::detail::collectives
