#include "mpi/collectives/runner.hpp"

#include "mpi/collectives/combiner.hpp"

#include <cstring>
#include <new>

namespace apollo::mpi::detail::collectives {
namespace {

/// A plan has its communicator to itself, and MPI keeps messages in order.
constexpr int only_tag = 0;

} // namespace

bool Runner::allocate(std::size_t size) {
  constexpr std::size_t alignment = Program::scratch_alignment;
  void *memory = std::aligned_alloc(alignment, (size | (alignment - 1)) + 1);
  if (memory == nullptr)
    return false;
  scratch.reset(memory);
  scratch_size = size;
  return true;
}

void Runner::make_room(const Program &program) {
  if (program.most_pending() > requests.size())
    requests.resize(program.most_pending());
  if (program.scratch_size() > scratch_size &&
      !allocate(program.scratch_size()))
    throw std::bad_alloc();
}

void Runner::shrink_to(std::size_t size) {
  if (size < scratch_size)
    allocate(size);
}

void Runner::load(const Program &program, const void *send, void *receive) {
  buffers = {send, receive, scratch.get()};
  next = program.steps().data();
  end = next + program.steps().size();
}

void Runner::run_ahead() {
  for (; next != end && next->action != Action::wait; ++next)
    perform(*next);
}

void Runner::finish() {
  for (; next != end; ++next) {
    // The last message before a wait needs no request: the others have begun.
    const bool is_message =
        next->action == Action::send || next->action == Action::receive;
    if (is_message && next[1].action == Action::wait)
      transfer(*next);
    else
      perform(*next);
  }
}

void Runner::transfer(const Step &step) const {
  const auto &[action, peer, source, target] = step;
  if (action == Action::send)
    MPI_Send(address(source), source.count, source.type->handle(), peer,
             only_tag, comm);
  else
    MPI_Recv(address(target), target.count, target.type->handle(), peer,
             only_tag, comm, MPI_STATUS_IGNORE);
}

void Runner::perform(const Step &step) {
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
    combiner->apply(address(source), address(target), target.count);
    break;
  case Action::copy_bytes: {
    const Span data = target.type->data_span(target.count);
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
