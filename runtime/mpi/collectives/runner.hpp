// Runs programs, one at a time, and holds the memory that they need.
#pragma once

#include "mpi/collectives/program.hpp"
#include "mpi/support/communicator.hpp"

#include <array>
#include <cstdlib>
#include <memory>

namespace apollo::mpi::detail::collectives {

/// MPI_BOTTOM is null, to which C++ allows nothing to be added.
inline void *displaced(const void *buffer, MPI_Aint bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void *>(reinterpret_cast<std::uintptr_t>(buffer) +
                                  bytes);
}

class Combiner;

class Runner {
public:
  Runner(const Communicator &comm, const Combiner *combiner)
      : comm(comm.handle()), rank(comm.rank()), combiner(combiner) {}

  /// Needed before a program runs. Throws std::bad_alloc.
  void make_room(const Program &program);
  /// Gives scratch memory back, if there is more than this.
  void shrink_to(std::size_t size);

  void load(const Program &program, const void *send, void *receive);
  /// Runs up to the first step that would wait for another rank.
  void run_ahead();
  void finish();

private:
  struct Free {
    void operator()(void *memory) const { std::free(memory); }
  };

  bool allocate(std::size_t size);
  void *address(const Block &block) const {
    return displaced(buffers[static_cast<int>(block.buffer)], block.offset);
  }
  void perform(const Step &step);
  void transfer(const Step &step) const;

  MPI_Comm comm;
  int rank;
  const Combiner *combiner;
  std::unique_ptr<void, Free> scratch;
  std::size_t scratch_size = 0;
  std::vector<MPI_Request> requests;
  int pending = 0;
  std::array<const void *, 3> buffers{};
  const Step *next = nullptr;
  const Step *end = nullptr;
};

} // namespace apollo::mpi::detail::collectives
